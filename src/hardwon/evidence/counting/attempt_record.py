"""What one attempt did, as far as its own events show.

The order in which the events are given makes no difference, and nor do repeats: they are sorted by time here,
and each id counts once. No other attempt's events are read.

A turn with one edit and one shell command leaves these events:

    baseline     a turn begins
    guard-ran    the guards judge the edit before it is made     -> `runs`
    write        it was not denied, and has these lines          -> `edited`
    landed       the edit succeeded                              -> `written`
    stop         the turn ends
    found        the command left lines that no edit explains    -> `written`, with `since`
    guard-ran    the guards judge each changed file              -> `runs`
    scan         the stop has looked at the whole work tree      -> the turn's `scan`

`outcomes.py` turns the record into an outcome for each guard.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from hardwon.core.changes import split_hashes
from hardwon.store.event_types import Checkpoint, EventData, FiredGuard, Kind, UnableGuard
from hardwon.store.ledger.events import Fact

# One hook call can record several events in a millisecond, in this order.
KINDS: tuple[Kind, ...] = (
    "attempt",
    "baseline",
    "delegated",
    "guard-ran",
    "write",
    "landed",
    "stop",
    "found",
    "scan",
    "hook-error",
    "outcome",
)
_RANK = {kind: rank for rank, kind in enumerate(KINDS)}
# For this long after its last event, a turn with no stop may still be running a command.
OPEN_TURN_GRACE = timedelta(minutes=10)


class WrittenLines(NamedTuple):
    """Lines that reached a file."""

    attempt: str
    worktree: str
    path: str
    lines: str  # Their hashes, joined.
    at: str
    event: str  # The `write` or the `found`.
    since: str | None  # Set if a stop found them: they appeared at some time after this.

    @property
    def hashes(self) -> set[str]:
        return split_hashes(self.lines)


@dataclass(slots=True)
class Turn:
    """From a prompt to the agent's stop."""

    start: str
    last: Fact  # Its latest event.
    acted: bool = False  # It edited, or a guard judged one of its calls.
    open: bool = True  # No stop came after all that it did.
    delegated: bool = False  # A subagent ran whose calls the client does not tell apart.
    scan: Fact | None = None  # The latest.

    @property
    def end(self) -> str:
        if self.open:
            return stamp(datetime.fromisoformat(self.last.at) + OPEN_TURN_GRACE)
        return self.last.at

    def note_action(self) -> None:
        """An agent that was sent back goes on after its stop, which opens the turn again."""
        self.acted = True
        self.open = True


class GuardRun(NamedTuple):
    """A `guard-ran` receipt: the guards judged one file or one command. It names no guard that was silent."""

    fact: Fact
    path: str  # Empty for a command.
    checkpoint: Checkpoint
    turn: Turn

    @property
    def fired(self) -> Sequence[FiredGuard]:
        return self.fact.data.get("fired", ())

    @property
    def failed(self) -> Sequence[UnableGuard]:
        return self.fact.data.get("failed", ())

    @property
    def skipped(self) -> Sequence[UnableGuard]:
        return self.fact.data.get("skipped", ())

    @property
    def only(self) -> str | None:
        """Set where guards of one type ran that judge no text."""
        return self.fact.data.get("only")

    @property
    def duties(self) -> tuple[tuple[str, str], ...]:
        """Lesson and version of each that applied, if this run judged duties."""
        return tuple((each["lesson"], each["version"]) for each in self.fact.data.get("duties", ()))

    @property
    def denied(self) -> bool:
        return bool(self.fact.data.get("denied"))


class UnjudgedEdit(NamedTuple):
    """An edit of which the hook saw only the end."""

    landed: Fact
    path: str
    turn: Turn


class Gap(NamedTuple):
    """Why something that an attempt did may not be on record."""

    reason: str
    shown_by: Fact


@dataclass(slots=True)
class AttemptRecord:
    """Each list is in the order of time."""

    attempt: str
    about: EventData = field(default_factory=EventData)  # Its `attempt` events, merged.
    models: set[str] = field(default_factory=set)
    turns: list[Turn] = field(default_factory=list)
    runs: list[GuardRun] = field(default_factory=list)
    written: list[WrittenLines] = field(default_factory=list)
    judged_by: dict[str, GuardRun] = field(default_factory=dict)  # By a write's event: the run before it.
    edited: dict[str, str] = field(default_factory=dict)  # By path: the hashes that it set out to write.
    unjudged: list[UnjudgedEdit] = field(default_factory=list)
    errors: list[Fact] = field(default_factory=list)  # The hook failed before a tool call.
    by_hand: list[Fact] = field(default_factory=list)  # Outcomes that a person recorded.

    @property
    def worktree(self) -> str:
        return str(self.about.get("worktree", ""))

    @property
    def model(self) -> str | None:
        """An attempt that changed its model is credited to neither alone."""
        return "+".join(sorted(self.models)) or None

    def gap(self) -> Gap | None:
        """The first, if there is one."""
        for turn in self.turns:
            if turn.open and (turn.acted or turn is self.turns[-1]):
                return Gap("the attempt has not reached its stop", turn.last)
            if turn.scan and turn.scan.data.get("unavailable"):
                return Gap(turn.scan.data["unavailable"], turn.scan)
            if turn.acted and not turn.scan:
                return Gap("the work tree was not looked at when the attempt stopped", turn.last)
        return None

    def turn_at(self, at: str) -> Turn:
        return next(turn for turn in reversed(self.turns) if turn.start <= at)

    def stop_runs(self, turn: Turn, since: str, path: str | None = None) -> list[GuardRun]:
        """The runs at a turn's stops from a time on: those on one path, or all."""
        at_stops = (run for run in self.runs if run.turn is turn and run.checkpoint == "stop")
        return [
            run for run in at_stops if run.fact.at >= since and path in (None, run.path) and not run.duties
        ]


def read_attempt(attempt: str, facts: Iterable[Fact]) -> AttemptRecord:
    distinct = {fact.id: fact for fact in facts if fact.kind in _RANK}
    reader = _Reader(attempt)
    for fact in sorted(distinct.values(), key=lambda fact: (fact.at, _RANK[fact.kind], fact.id)):
        reader.read(fact)
    return reader.record


class _Reader:
    """Takes events in order. An edit's `guard-ran`, `write` and `landed` are matched by their path."""

    def __init__(self, attempt: str) -> None:
        self.record = AttemptRecord(attempt)
        self._runs_awaiting_write: dict[str, GuardRun] = {}
        # A write that is still here when the next one comes had failed.
        self._writes_awaiting_landing: dict[str, Fact] = {}

    def read(self, fact: Fact) -> None:
        record = self.record
        if model := fact.data.get("model"):
            record.models.add(model)
        if fact.kind == "attempt":
            record.about.update(fact.data)
        elif fact.kind == "outcome":
            record.by_hand.append(fact)
            if "agent" in fact.data:  # For an attempt that no hook saw.
                record.about.setdefault("agent", fact.data["agent"])
        else:
            self._read_in_turn(fact)

    def _read_in_turn(self, fact: Fact) -> None:
        turns = self.record.turns
        if fact.kind == "baseline" or not turns:
            turns.append(Turn(start=fact.at, last=fact))
        turn = turns[-1]
        if fact.kind != "stop" or turn.open:  # A session may end hours after its last turn did.
            turn.last = fact
        match fact.kind:
            case "guard-ran":
                self._guard_ran(fact, turn)
            case "write":
                self._write(fact, turn)
            case "landed":
                self._landed(fact, turn)
            case "found":
                self._add_written(fact, at=fact.at, since=turn.start)
            case "stop":
                turn.open = False
            case "scan":
                turn.open = False
                turn.scan = fact
            case "delegated":
                turn.delegated = True
            case "hook-error" if fact.data.get("event") == "before_tool":
                self.record.errors.append(fact)

    def _guard_ran(self, fact: Fact, turn: Turn) -> None:
        run = GuardRun(fact, fact.data.get("path", ""), fact.data["checkpoint"], turn)
        self.record.runs.append(run)
        if run.checkpoint == "edit":
            if not run.only:
                self._runs_awaiting_write[run.path] = run
            turn.note_action()

    def _write(self, fact: Fact, turn: Turn) -> None:
        record, path = self.record, fact.data.get("path", "")
        turn.note_action()
        self._writes_awaiting_landing[path] = fact
        record.edited[path] = record.edited.get(path, "") + fact.data.get("lines", "")
        if path in self._runs_awaiting_write:
            record.judged_by[fact.id] = self._runs_awaiting_write.pop(path)

    def _landed(self, fact: Fact, turn: Turn) -> None:
        turn.note_action()
        for path in fact.data.get("paths", ()):
            if path in self._writes_awaiting_landing:
                self._add_written(self._writes_awaiting_landing.pop(path), at=fact.at, since=None)
            elif path not in self.record.edited:
                self.record.unjudged.append(UnjudgedEdit(fact, path, turn))

    def _add_written(self, fact: Fact, *, at: str, since: str | None) -> None:
        written = WrittenLines(
            attempt=self.record.attempt,
            worktree=self.record.worktree,
            path=fact.data.get("path", ""),
            lines=fact.data.get("lines", ""),
            at=at,
            event=fact.id,
            since=since,
        )
        self.record.written.append(written)


def stamp(moment: datetime) -> str:
    """A time in UTC, written as events write it, so that the two compare as text."""
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
