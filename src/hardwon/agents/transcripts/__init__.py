"""Reads what clients store of an attempt.

The hook never imports this, and nothing here writes. Start at `passage.py`.

A client's module has `passages(source)` and `steps(source)`. It may also have `stamp(source)`, where many sessions
share a file, and `UNSTORED`, the occasions whose context the client does not store.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any

from hardwon.agents.transcripts import claude_code, cline, codex, copilot, gemini, opencode
from hardwon.agents.transcripts.passage import Passage, Source, UnreadableError
from hardwon.agents.transcripts.steps import Step
from hardwon.system import files

_READERS: dict[str, ModuleType] = {
    "claude-code": claude_code,
    "codex": codex,
    "gemini": gemini,
    "copilot": copilot,
    "opencode": opencode,
    "cline": cline,
}


def locate(attempt: Mapping[str, Any], earlier_paths: Sequence[str] = ()) -> Source:
    """For an attempt as the ledger has it. Like the rest here, it raises UnreadableError.

    Gemini CLI names, on resuming, a file that it never writes. Then one of the earlier paths stands.
    """
    agent = str(attempt.get("agent") or "this client")
    if agent not in _READERS:
        raise UnreadableError(f"hardwon cannot read the transcripts of {agent}")
    child, _, session = attempt["id"].rpartition("@")
    session, child = str(attempt.get("session") or session), str(attempt.get("child") or child) or None
    named = (attempt.get("transcript"), *reversed(earlier_paths))
    paths = [path for path in named if path and isinstance(path, str)]
    if not paths:
        raise UnreadableError("the client named no transcript")
    for path in filter(os.path.isfile, paths):
        return Source(agent, path, session, child)
    raise UnreadableError("no transcript: it was deleted, or not written")


def passages(source: Source) -> Iterator[Passage]:
    empty = True
    try:
        for passage in _READERS[source.agent].passages(source):
            if passage.text:
                empty = False
                yield passage
    except (OSError, sqlite3.Error) as error:
        raise UnreadableError(f"the transcript cannot be read: {error}") from None
    if empty:
        raise UnreadableError("the transcript is empty, half written or in an unknown format")


def steps_of(source: Source) -> Iterator[Step]:
    try:
        yield from _READERS[source.agent].steps(source)
    except (OSError, sqlite3.Error) as error:
        raise UnreadableError(f"the transcript cannot be read: {error}") from None


def stamp(source: Source) -> str:
    """Changes when the transcript does. Empty if that cannot be told."""
    own = getattr(_READERS[source.agent], "stamp", None)
    return str(own(source)) if own else files.stamp(source.path)


def is_unstored(agent: str, occasion: str) -> bool:
    return occasion in getattr(_READERS.get(agent), "UNSTORED", ())


def typed_prompts(attempt: Mapping[str, Any]) -> list[str]:
    """What a person typed, in order. A subagent's task comes from its parent, so it has none."""
    source = locate(attempt)
    return [] if source.child else [each.text for each in passages(source) if each.kind == "typed"]
