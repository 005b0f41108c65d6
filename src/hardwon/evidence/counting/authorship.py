"""Whose lines these are. Where two attempts could have written them, they are nobody's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from hardwon.evidence.counting.attempt_record import Written

TWO_LIVE = "another attempt was at work in the same tree, and either could have made the change"


class Record(Protocol):
    """What all attempts wrote, and when each was at work."""

    def written(self, path: str, since: str, until: str, holding: str = "") -> Sequence[Written]: ...

    def had_company(self, attempt: str, worktree: str, since: str, until: str) -> bool: ...


class Trace(NamedTuple):
    """A later observation of a defect, and what it says about one attempt."""

    event: str
    sighting: str
    lesson: str
    path: str | None
    hash: str | None
    written: Written | None  # None if the sighting itself names the attempt.
    doubt: str | None = None  # Set if the attempt is only one of those that may have written it.
    checkpoint: str | None = None  # Set if the guard itself made the observation.
    version: str | None = None


def by_others(found: Written, record: Record) -> set[str]:
    """Of the lines that a stop found, those that another attempt's edit put there."""
    edits = (
        other
        for other in record.written(found.path, found.since or "", found.at)
        if other.since is None and other.attempt != found.attempt and other.worktree == found.worktree
    )
    return found.hashes & {each for other in edits for each in other.hashes}


def is_shared(written: Written, record: Record) -> bool:
    since = written.since
    return since is not None and record.had_company(written.attempt, written.worktree, since, written.at)


def writers(path: str, hash: str, until: str, record: Record) -> tuple[list[Written], str | None]:
    """Each attempt's last write of the line, and why none of them can be named as its writer."""
    last = {
        each.attempt: each
        for each in sorted(record.written(path, "", until, hash), key=lambda each: (each.at, each.event))
        if hash in each.hashes and not (each.since and hash in by_others(each, record))
    }
    found = list(last.values())
    if found[1:]:
        return found, "a defect was found later in a line that several attempts wrote"
    return found, TWO_LIVE if found and is_shared(found[0], record) else None
