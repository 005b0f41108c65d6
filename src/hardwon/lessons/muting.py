"""Muting: the hook stops telling a section, or one rule of it, and its file stays as it is."""

from __future__ import annotations

import re

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.text import shorten
from hardwon.gate.person import pass_gate
from hardwon.lessons.catalogue import find_lesson
from hardwon.store.config import read_config, set_config
from hardwon.store.setup import ensure_config
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.rules import rule_key
from hardwon.sync.instructions.statements import statements
from hardwon.sync.muted import BETWEEN_FILE_AND_RULE
from hardwon.sync.run import refresh

_SETTING = "deliver.muted"
_MOST_SHOWN = 5


def muted(workspace: Workspace) -> list[str]:
    return read_config(workspace.layout)["deliver.muted"]


def mute(workspace: Workspace, actor: Actor, id: str, words: str | None) -> list[str]:
    """With `words`, only the section's rule that has them. Returns the entries that are new."""
    section = _section(workspace, id)
    entry = section.id if words is None else _entry(section, _rule_with(section, words))
    before = muted(workspace)
    pass_gate(workspace.layout, actor, f"mute {section.id}", [])
    if entry in before:
        return []
    _save(workspace, [*before, entry])
    return [entry]


def unmute(workspace: Workspace, actor: Actor, named: str, words: str | None) -> list[str]:
    """`named` is a section, with all its rules unless `words` picks some; or an entry as it is listed.

    Returns the entries that went.
    """
    before = muted(workspace)
    try:
        section = _section(workspace, named)
    except HardwonError:  # An entry outlives its section.
        found = [entry for entry in before if entry == named]
    else:
        found = [entry for entry in before if _silences(workspace, entry, section)]
    found = [
        entry for entry in found if words is None or _has(entry.partition(BETWEEN_FILE_AND_RULE)[2], words)
    ]
    if not found:
        raise NotFoundError(
            f"Nothing of that kind is muted in {shorten(named, 80)}.", "`hardwon mute` lists what is."
        )
    pass_gate(workspace.layout, actor, f"unmute {shorten(named, 80)}", [])
    _save(workspace, [entry for entry in before if entry not in found])
    return found


def _section(workspace: Workspace, id: str) -> Lesson:
    entry = find_lesson(workspace, id)
    if entry.status != "synced" or entry.lesson.kind == "skill":
        raise RefusedError(
            f"{entry.lesson.id} is no section of an instruction file that the hook tells.",
            "`hardwon preview` shows the ids of those. A lesson is taken out of force with `hardwon review`.",
        )
    return entry.lesson


def _rule_with(section: Lesson, words: str) -> str:
    rules = list(dict.fromkeys(each.text for each in statements(section.text) if _has(each.text, words)))
    exact = [rule for rule in rules if rule_key(rule) == rule_key(words)]
    if len(exact or rules) == 1:
        return (exact or rules)[0]
    if not rules:
        raise NotFoundError(
            f"No rule of {section.id} has the words `{shorten(words, 80)}`.",
            f"See `hardwon show {section.id}`.",
        )
    shown = "; ".join(f'"{shorten(rule, 80)}"' for rule in rules[:_MOST_SHOWN])
    raise HardwonError(f"Several rules of {section.id} have those words: {shown}.", "Give more of one.")


def _has(rule: str, words: str) -> bool:
    def plain(text: str) -> str:
        return " ".join(re.findall(r"\w+", text.casefold()))

    return plain(words) in plain(rule)


def _entry(section: Lesson, rule: str) -> str:
    return f"{section.source_path}{BETWEEN_FILE_AND_RULE}{rule}"


def _silences(workspace: Workspace, entry: str, section: Lesson) -> bool:
    """Also through a copy in another file."""
    if rule := entry.partition(BETWEEN_FILE_AND_RULE)[2]:
        return rule_key(rule) in {rule_key(each.text) for each in statements(section.text)}
    twins = {item.id: item.twin for item in workspace.index.all_items()}
    return twins.get(entry) == twins[section.id]


def _save(workspace: Workspace, entries: list[str]) -> None:
    ensure_config(workspace.layout)
    set_config(workspace.layout, _SETTING, entries)
    refresh(workspace)
