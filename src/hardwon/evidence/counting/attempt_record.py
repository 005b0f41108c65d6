"""What one attempt did, as far as its own events show. Their order and repeats make no difference."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from hardwon.core.changes import split_hashes
from hardwon.store.event_types import Kind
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
LINGER = timedelta(minutes=10)  # After its last event, a turn with no stop may still be running a command.


class Written(NamedTuple):
    """Lines that reached a file."""

    attempt: str
    worktree: str
    path: str
    lines: str  # Their hashes, joined.
    at: str
    event: str
    since: str | None  # Set if a stop found them: they appeared at some time after this.

    @property
    def hashes(self) -> set[str]:
        return split_hashes(self.lines)


@dataclass(slots=True)
class Turn:
    start: str
    last: Fact
    acted: bool = False
    open: bool = True  # No stop came after all that it did.
    delegated: bool = False  # A subagent ran whose calls the client does not tell apart.
    scan: Fact | None = None  # The last.

    @property
    def end(self) -> str:
        return stamp(datetime.fromisoformat(self.last.at) + LINGER) if self.open else self.last.at


class Run(NamedTuple):
    """A `guard-ran` receipt."""

    fact: Fact
    path: str  # Empty for a command.
    checkpoint: str
    turn: Turn


@dataclass(slots=True)
class Conduct:
    attempt: str
    about: dict[str, Any] = field(default_factory=dict)
    models: set[str] = field(default_factory=set)
    turns: list[Turn] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    judged_by: dict[str, Run] = field(default_factory=dict)  # By a write's event: the run before it.
    edited: dict[str, str] = field(default_factory=dict)  # By path: the hashes that it set out to write.
    unjudged: list[tuple[Fact, str, Turn]] = field(
        default_factory=list
    )  # Edits of which only the end was seen.
    errors: list[Fact] = field(default_factory=list)
    by_hand: list[Fact] = field(default_factory=list)

    @property
    def worktree(self) -> str:
        return str(self.about.get("worktree", ""))

    @property
    def model(self) -> str | None:
        """An attempt that changed its model is credited to neither alone."""
        return "+".join(sorted(self.models)) or None

    def gap(self) -> tuple[str, Fact] | None:
        """Why something that it did may not be on record, and the event that shows it."""
        for turn in self.turns:
            if turn.open and (turn.acted or turn is self.turns[-1]):
                return "the attempt has not reached its stop", turn.last
            if turn.scan and (reason := turn.scan.data.get("unavailable")):
                return reason, turn.scan
            if turn.acted and not turn.scan:
                return "the work tree was not looked at when the attempt stopped", turn.last
        return None


def conduct_of(attempt: str, facts: Iterable[Fact]) -> Conduct:
    conduct = Conduct(attempt)
    distinct = {fact.id: fact for fact in facts if fact.kind in _RANK}
    judged: dict[str, Run] = {}
    waiting: dict[str, Fact] = {}  # A write that is still here when the next one comes had failed.
    for fact in sorted(distinct.values(), key=lambda fact: (fact.at, _RANK[fact.kind], fact.id)):
        kind, data = fact.kind, fact.data
        if model := data.get("model"):
            conduct.models.add(model)
        if kind == "attempt":
            conduct.about |= data
            continue
        if kind == "outcome":
            conduct.by_hand.append(fact)
            conduct.about.setdefault("agent", data.get("agent"))
            continue
        if kind == "baseline" or not conduct.turns:
            conduct.turns.append(Turn(fact.at, fact))
        turn, path = conduct.turns[-1], data.get("path", "")
        if kind != "stop" or turn.open:  # A session may end hours after its last turn did.
            turn.last = fact
        if kind == "guard-ran":
            conduct.runs.append(Run(fact, path, data["checkpoint"], turn))
            if data["checkpoint"] == "edit":
                judged[path] = conduct.runs[-1]
                turn.acted = turn.open = True
        elif kind == "write":
            waiting[path] = fact
            conduct.edited[path] = conduct.edited.get(path, "") + data.get("lines", "")
            if run := judged.pop(path, None):
                conduct.judged_by[fact.id] = run
            turn.acted = turn.open = True
        elif kind == "landed":
            _landed(conduct, fact, waiting, turn)
        elif kind == "found":
            lines = data.get("lines", "")
            conduct.written.append(
                Written(attempt, conduct.worktree, path, lines, fact.at, fact.id, turn.start)
            )
        elif kind in ("stop", "scan"):
            turn.open, turn.scan = False, fact if kind == "scan" else turn.scan
        elif kind == "delegated":
            turn.delegated = True
        elif kind == "hook-error" and data.get("event") == "before_tool":
            conduct.errors.append(fact)
    return conduct


def _landed(conduct: Conduct, fact: Fact, waiting: dict[str, Fact], turn: Turn) -> None:
    turn.acted = turn.open = True
    for path in fact.data.get("paths", ()):
        if write := waiting.pop(path, None):
            lines = write.data.get("lines", "")
            conduct.written.append(
                Written(conduct.attempt, conduct.worktree, path, lines, fact.at, write.id, None)
            )
        elif path not in conduct.edited:
            conduct.unjudged.append((fact, path, turn))


def stamp(moment: datetime) -> str:
    """A time in UTC, written as events write it, so that the two compare as text."""
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
