"""What the instruction files hold, each by its own name."""

from __future__ import annotations

from hardwon.core.text import counted
from hardwon.learn.rules.keys import rule_keys
from hardwon.store.index.entries import count_synced
from hardwon.store.index.reader import Index
from hardwon.store.workspace import Workspace


def instructions_in_words(workspace: Workspace) -> str:
    files = counted(workspace.index.summary["files"], "instruction file")
    rules = counted(len(rule_keys(workspace)), "rule")
    return f"{files}, with {rules} in {sections_and_skills(workspace.index)}"


def sections_and_skills(index: Index) -> str:
    """Such as: 29 sections and 2 skills"""
    sections, skills = count_synced(index)
    said = counted(sections, "section")
    return f"{said} and {counted(skills, 'skill')}" if skills else said
