"""What a trial answers, and how far it looks."""

from __future__ import annotations

import time
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hardwon.core.guard import GuardType

MOST_COUNTED = 200  # A guard that has fired this often in the tree is tried there no further.


@dataclass(frozen=True, slots=True)
class Limits:
    listed: int = 20  # Hits in the tree. Of the other lists, `examples` are listed.
    examples: int = 5
    commits: int = 300
    transcripts: int = 200
    # Of processor time, for all drafts together, so that a busy machine gives the same answer.
    tree_seconds: float = 10
    history_seconds: float = 3
    transcript_seconds: float = 3


class Budget:
    def __init__(self, seconds: float) -> None:
        self._end = time.thread_time() + seconds

    @property
    def is_spent(self) -> bool:
        return time.thread_time() >= self._end


@dataclass(frozen=True, slots=True)
class Place:
    """A hit or a near miss. A whole file has only `path`, and a command in a transcript has none."""

    path: str | None = None
    line: int | None = None
    text: str = ""  # The line on which the match begins.
    match: str = ""
    context: str = ""
    commit: str | None = None
    attempt: str | None = None
    at: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}


@dataclass(slots=True)
class Past:
    """Of the commits or the transcripts that were read."""

    read: int = 0
    applied: int = 0  # Those in which the guard had something to judge.
    fired: int = 0
    hits: list[Place] = field(default_factory=list)  # The newest, one for each.
    ran_out_of_time: bool = False

    def to_json(self) -> dict[str, Any]:
        hits = [place.to_json() for place in self.hits]
        counts = {"read": self.read, "applied": self.applied, "fired": self.fired}
        return {**counts, "hits": hits, "ran_out_of_time": self.ran_out_of_time}


@dataclass(slots=True)
class Trial:
    line: int = 0  # The draft's, from 1.
    rule: str | None = None
    declined: bool = False
    repeats: bool = False  # It is declined because a lesson says it already.
    is_advice: bool = False  # A sound lesson with no guard.
    type: GuardType | None = None
    problem: str | None = None  # With what to change.
    warnings: list[str] = field(default_factory=list)
    hits: list[Place] = field(default_factory=list)  # In the tree. For a glob, the files that it covers.
    hit_count: int | None = None  # None if the tree was not searched.
    near_misses: list[Place] = field(default_factory=list)
    commits: Past | None = None  # None where they cannot tell.
    transcripts: Past | None = None
    noise: str | None = None  # Why it is noisy.
    unread: list[str] = field(default_factory=list)  # What a limit or a fault kept it from looking at.

    @property
    def ok(self) -> bool:
        return self.problem is None

    @property
    def noisy(self) -> bool:
        return self.noise is not None

    def to_json(self) -> dict[str, Any]:
        return {
            "line": self.line,
            "rule": self.rule,
            "declined": self.declined,
            "ok": self.ok,
            "problem": self.problem,
            "warnings": self.warnings,
            "hit_count": self.hit_count,
            "hits": [place.to_json() for place in self.hits],
            "near_misses": [place.to_json() for place in self.near_misses],
            "commits": self.commits.to_json() if self.commits else None,
            "transcripts": self.transcripts.to_json() if self.transcripts else None,
            "noisy": self.noisy,
            "noise": self.noise,
            "unread": self.unread,
        }
