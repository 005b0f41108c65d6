"""What one attempt did about one rule, and the row that sums up all attempts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from hardwon.core.lesson import Status

if TYPE_CHECKING:
    from hardwon.core.guard import GuardMode

# Of an attempt in which the rule applied. `broken` is a break of which nothing shows whether it was mended.
Outcome = Literal["kept", "mended", "shipped", "broken", "unknown"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
BREAKS: tuple[Outcome, ...] = ("mended", "shipped", "broken")
# Where one attempt shows several, the first of these stands for all.
WORST_FIRST: tuple[Outcome, ...] = ("shipped", "broken", "mended", "unknown", "kept")
# Before the rule was written; since then; and since its guard was admitted.
Period = Literal["before", "written", "guarded"]


class Conduct(NamedTuple):
    attempt: str  # A subagent's work counts as its parent's.
    at: str  # When the attempt began.
    outcome: Outcome
    seen_in: Literal["receipts", "transcript"]
    agent: str | None = None
    model: str | None = None


class RuleEvidence(NamedTuple):
    """All that a row is counted from, by attempt."""

    corrections: Mapping[str, str]  # When a person first had to say it.
    conducts: Sequence[Conduct] = ()
    looked_at: Set[str] = frozenset()  # Whether or not the rule applied.
    told: Set[str] = frozenset()  # Only for advice.


@dataclass(frozen=True, slots=True)
class Counts:
    """Of attempts. For advice, `applied` are those that were told it, and `broken` those that were corrected."""

    applied: int = 0
    broken: int = 0
    mended: int = 0
    shipped: int = 0
    unknown: int = 0  # These are in none of the others.

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> Counts:
        counted = Counter(outcomes)
        broken = sum(counted[outcome] for outcome in BREAKS)
        return cls(
            counted["kept"] + broken, broken, counted["mended"], counted["shipped"], counted["unknown"]
        )

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.applied + other.applied,
            self.broken + other.broken,
            self.mended + other.mended,
            self.shipped + other.shipped,
            self.unknown + other.unknown,
        )


@dataclass(frozen=True, slots=True)
class Day:
    day: str  # In UTC.
    applied: int
    broken: int


@dataclass(frozen=True, slots=True)
class WorkerChange:
    """The agent and model that made most attempts were others after a dividing moment than before it."""

    moment: Literal["written", "admitted"]
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class RuleRow:
    lesson: str
    title: str
    status: Status
    mode: GuardMode | None  # None for advice, which has no guard.
    place: str | None = None  # In an instruction file.
    written_at: str | None = None  # From git, and never after the admission. Without it, `before` ends there.
    admitted_at: str | None = None
    warned_until: str | None = None  # An earlier version of its guard only warned.
    before: Counts = Counts()
    written: Counts = Counts()  # Until a guard was admitted.
    guarded: Counts = Counts()
    shipped_when_warned: int = 0  # Of the guarded attempts that began before `warned_until`.
    shipped_unhooked: int = 0  # Of the guarded attempts that no hook judged, so that nothing warned them.
    attempts: int = 0  # All that were looked at, whether or not the rule applied.
    corrected_before: int = 0  # Attempts in which a person had to say it.
    corrected_after: int = 0
    over_time: list[Day] = field(default_factory=list)
    worker_changes: list[WorkerChange] = field(default_factory=list)

    @property
    def after(self) -> Counts:
        return self.written + self.guarded

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"after": asdict(self.after)}
