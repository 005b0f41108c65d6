"""Finds a repository's transcripts in the clients' own folders, also those from before hardwon was there."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hardwon.agents.event import text_at
from hardwon.agents.settings.switches import home
from hardwon.agents.transcripts.passage import Source, records

_FIRST_RECORDS = 50  # One of them names the folder in which the client was started.
_MOST_CODEX_FILES = 2000  # It keeps all repositories' in one place, so each must be opened.


def transcripts_of(root: str) -> list[Source]:
    """Of Claude Code and Codex, with their subagents', where they were started at or below `root`."""
    return [*_of_claude_code(root), *_of_codex(root)]


def _of_claude_code(root: str) -> Iterator[Source]:
    projects = Path(home("CLAUDE_CONFIG_DIR", "~/.claude"), "projects")
    name = re.sub(r"[^A-Za-z0-9]", "-", root)[:200]
    for path in projects.glob(f"{name}*/*.jsonl"):  # The name is ambiguous: `app-old` begins as `app` does.
        if _is_within(root, _first_text(path, "cwd")):
            yield Source("claude-code", str(path), path.stem, None)
            for child in path.with_suffix("").glob("subagents/agent-*.jsonl"):
                yield Source("claude-code", str(child), path.stem, child.stem.removeprefix("agent-"))


def _of_codex(root: str) -> Iterator[Source]:
    sessions = Path(home("CODEX_HOME", "~/.codex"), "sessions")
    for path in sorted(sessions.glob("*/*/*/rollout-*.jsonl"), reverse=True)[:_MOST_CODEX_FILES]:
        if _is_within(root, _first_text(path, "payload", "cwd")):
            yield Source("codex", str(path), _first_text(path, "payload", "id") or path.stem, None)


def _first_text(path: Path, *keys: str) -> str:
    try:
        first = islice(records(str(path)), _FIRST_RECORDS) if path.is_file() else ()
        return next(filter(None, (text_at(record, *keys) for record in first)), "")
    except OSError:
        return ""


def _is_within(root: str, folder: str) -> bool:
    return (
        os.path.isabs(folder) and "\0" not in folder and Path(os.path.realpath(folder)).is_relative_to(root)
    )
