"""The past attempts whose transcripts are on this device, and what each did."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePath

from hardwon.agents import transcripts
from hardwon.agents.transcripts.calls import Call, calls_among
from hardwon.agents.transcripts.finding import Search
from hardwon.agents.transcripts.passage import Source, UnreadableError, moment
from hardwon.agents.transcripts.steps import Interrupted, Said, Step, ToolUse, Typed
from hardwon.core.text import digest, well_formed
from hardwon.evidence.counting.attempt_record import OPEN_TURN_GRACE, stamp
from hardwon.store.layout import Layout, could_be_path
from hardwon.store.ledger.database import ledger_path, open_ledger
from hardwon.store.spool.events import spool_folders

_RANDOM_ID_CHARS = 20  # A client may also just number its calls.


@dataclass(slots=True)
class Work:
    """One attempt, with its subagents'."""

    began: str = ""
    calls: list[Call] = field(default_factory=list)
    stops: set[int] = field(default_factory=set)  # It ended a turn after this many calls.

    @property
    def model(self) -> str | None:
        """Named as the receipts name it. A subagent's does not count."""
        own = {call.event.model for call in self.calls if call.event.model and not call.event.child}
        return "+".join(sorted(own)) or None

    @property
    def history(self) -> str | None:
        """The same for an attempt that was resumed under a new id, whose transcript begins with a copy."""
        first = self.calls[0].event.call_id if self.calls else ""
        return digest(f"{self.began} {first}", 12) if len(first) >= _RANDOM_ID_CHARS else None


class Worktrees:
    def __init__(self, roots: Sequence[str]) -> None:
        self._innermost_first = sorted(map(PurePath, roots), key=lambda root: -len(root.parts))
        self.relative = functools.cache(self._relative)

    def _relative(self, path: str, cwd: str) -> str | None:
        """From the root of the worktree that holds it, or None. The file need not exist."""
        path, cwd = well_formed(path), well_formed(cwd)
        if not (could_be_path(path) and could_be_path(cwd)):
            return None
        real = PurePath(os.path.realpath(os.path.join(cwd, path)))
        root = next(filter(real.is_relative_to, self._innermost_first), None)
        return None if root is None else "/".join(real.parts[len(root.parts) :])


@dataclass(frozen=True, slots=True)
class PastAttempt:
    id: str  # As the hook names it.
    agent: str
    sources: Sequence[Source]  # A parent answers for its subagents.
    worktrees: Worktrees
    root: str

    @property
    def stamp(self) -> str:
        """Changes when a transcript does."""
        return digest(ascii(sorted(map(transcripts.stamp, self.sources))), 12)

    def read(self) -> Work:
        """It raises UnreadableError."""
        work, turns = Work(), _Turns()
        for source in self.sources:
            steps = transcripts.steps_of(source)
            work.calls += calls_among(steps if source.child else turns.among(steps), source, self.root)
        if self.sources[1:]:
            work.calls.sort(key=lambda call: call.at or "")
        began = turns.began or next((call.at for call in work.calls if call.at), None)
        if not (began or work.calls):
            raise UnreadableError("it is empty, damaged or in an unknown format")
        work.began = began or stamp(datetime.fromtimestamp(_modified(self.sources[0].path), UTC))
        work.stops = turns.stops_among(work.calls)
        return work


class _Turns:
    """Watches the steps go by, to learn which turns the agent itself brought to an end."""

    def __init__(self) -> None:
        self.began: str | None = None
        self._turn_of_call: dict[str, int] = {}
        self._stopped: set[int] = set()

    def among(self, steps: Iterator[Step]) -> Iterator[Step]:
        turn, last = 0, None
        for step in steps:
            if isinstance(step, ToolUse):
                self.began = self.began or moment(step.time)
                self._turn_of_call[step.id] = turn
            elif isinstance(step, Typed):
                self.began = self.began or step.at
                if step.occasion == "turn" and _has_stopped(last):
                    self._stopped.add(turn)
                    turn += 1
            if isinstance(step, ToolUse | Said | Interrupted):
                last = step
            yield step
        if _has_stopped(last) and not (isinstance(last, ToolUse) and _is_recent(last)):
            self._stopped.add(turn)

    def stops_among(self, calls: Sequence[Call]) -> set[int]:
        last_of_turn, turn = {}, 0
        for number, call in enumerate(calls, 1):
            turn = self._turn_of_call.get(call.event.call_id, turn)  # A subagent works in its parent's turn.
            last_of_turn[turn] = number
        return {number for turn, number in last_of_turn.items() if turn in self._stopped}


def _has_stopped(last: Step | None) -> bool:
    return isinstance(last, ToolUse | Said)


def _is_recent(use: ToolUse) -> bool:
    """Then the agent may be at work still."""
    return (moment(use.time) or "") > stamp(datetime.now(UTC) - OPEN_TURN_GRACE)


def past_attempts(layout: Layout) -> list[PastAttempt]:
    """The most recently active first."""
    if not layout.parts.has_transcripts:
        return []
    search = Search(layout.root)
    worktrees = Worktrees(search.worktrees)
    grouped: dict[tuple[str, str], dict[str | None, Source]] = {}
    for source in (*search.found, *_named_by_receipts(layout)):
        grouped.setdefault((source.session, source.agent), {}).setdefault(source.child, source)
    found = [
        PastAttempt(well_formed(id), agent, list(sources.values()), worktrees, layout.root)
        for (id, agent), sources in grouped.items()
    ]
    return sorted(found, key=lambda attempt: _modified(attempt.sources[0].path), reverse=True)


def _named_by_receipts(layout: Layout) -> Iterator[Source]:
    """A client may keep them where no search would look."""
    if not any(map(os.path.exists, (ledger_path(layout), *spool_folders(layout)))):
        return  # Opening it would create it.
    with open_ledger(layout) as ledger:
        attempts = ledger.attempts()
    for id, attempt in attempts.items():
        if attempt.get("transcript"):
            with suppress(UnreadableError):
                yield transcripts.locate({**attempt, "id": id})


def _modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0
