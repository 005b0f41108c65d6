"""The drafts of one rule as few lessons, each with a title of its own, since a person reviews every one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from hardwon.core.errors import HardwonError
from hardwon.core.guard import STAND_IN, Guard
from hardwon.core.text import shorten
from hardwon.guards import commands
from hardwon.guards.proof import prove
from hardwon.learn.rules.drafter import Draft

_LONGEST_SUBJECT = 50


def joined(drafts: Sequence[Draft]) -> list[Draft]:
    groups: dict[Hashable, list[Draft]] = {}
    for draft in drafts:
        groups.setdefault(_kind(draft), []).append(draft)
    left = [draft for group in groups.values() for draft in _as_one(group)]
    if len(left) == 1:
        return left
    return [replace(draft, text=f"For `{_subject(draft.guard)}`: {draft.text}") for draft in left]


def _kind(draft: Draft) -> Hashable:
    """Equal for drafts that one pattern can stand for. Each of several duties has to be done, so none joins."""
    guard = draft.guard
    if guard.type not in ("command", "regex"):
        return draft
    # A good `uv run pytest` excuses its launcher, and must not do so for the other commands.
    excuses = guard.type == "command" and commands.matching(guard.pattern, commands.spelled(guard.good))
    return guard.type, draft.paths, guard.unless, guard.verbatim, guard.good if excuses else None


def _as_one(drafts: list[Draft]) -> list[Draft]:
    first, guards = drafts[0], [draft.guard for draft in drafts]
    between = "; " if first.guard.type == "command" else "\n"
    parts = {
        first.guard.type: _each_once("|", (guard.pattern for guard in guards)),
        "bad": _each_once(between, (guard.bad for guard in guards)),
        "good": _each_once("\n", (guard.examples[1] for guard in guards)) or STAND_IN,
    }
    guard = Guard.from_dict(first.guard.to_dict() | parts)
    try:
        prove(guard)
    except HardwonError:  # Such as a pattern that has grown too long.
        return drafts
    return [replace(first, guard=guard)]


def _each_once(between: str, texts: Iterable[str]) -> str:
    return between.join(dict.fromkeys(filter(None, texts)))


def _subject(guard: Guard) -> str:
    if guard.type in ("path", "change"):
        return shorten(guard.pattern, _LONGEST_SUBJECT)
    return shorten(guard.good if guard.type == "run" else guard.bad, _LONGEST_SUBJECT)
