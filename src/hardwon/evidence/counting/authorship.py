"""Whose lines these are. Where two attempts could have written them, they are nobody's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from hardwon.evidence.counting.attempt_record import WrittenLines

SHARED_TREE = "another attempt was at work in the same tree, and either could have made the change"


class WriteHistory(Protocol):
    """What all attempts wrote, and when each was at work."""

    def written(self, path: str, since: str, until: str, holding: str = "") -> Sequence[WrittenLines]: ...

    def others_at_work(self, attempt: str, worktree: str, since: str, until: str) -> bool: ...


class TracedDefect(NamedTuple):
    """A later observation of a defect, and what it says about one attempt."""

    event: str
    sighting: str
    lesson: str
    path: str | None
    hash: str | None
    written: WrittenLines | None  # None if the sighting itself names the attempt.
    doubt: str | None = None  # Set if the attempt is only one of those that may have written it.
    checkpoint: str | None = None  # Set if the guard itself made the observation.
    version: str | None = None


def by_others(found: WrittenLines, history: WriteHistory) -> set[str]:
    """Of the lines that a stop found, those that another attempt's edit put there."""
    edits = (
        other
        for other in history.written(found.path, found.since or "", found.at)
        if other.since is None and other.attempt != found.attempt and other.worktree == found.worktree
    )
    return found.hashes & {each for other in edits for each in other.hashes}


def is_shared(written: WrittenLines, history: WriteHistory) -> bool:
    since = written.since
    return since is not None and history.others_at_work(written.attempt, written.worktree, since, written.at)


def writers(path: str, hash: str, until: str, history: WriteHistory) -> tuple[list[WrittenLines], str | None]:
    """Each attempt's last write of the line, and why none of them can be named as its writer."""
    last = {
        each.attempt: each
        for each in sorted(history.written(path, "", until, hash), key=lambda each: (each.at, each.event))
        if hash in each.hashes and not (each.since and hash in by_others(each, history))
    }
    found = list(last.values())
    if found[1:]:
        return found, "a defect was found later in a line that several attempts wrote"
    return found, SHARED_TREE if found and is_shared(found[0], history) else None
