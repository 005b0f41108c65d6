"""The outcome of each of one attempt's opportunities."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from hardwon.core.changes import split_hashes
from hardwon.evidence.counting.attempt_record import Conduct, Run, Turn, Written
from hardwon.evidence.counting.authorship import TWO_LIVE, Record, Trace, by_others, is_shared
from hardwon.evidence.counting.similarity import is_eligible
from hardwon.evidence.opportunity import (
    CAUGHT,
    CLEAN,
    DID_NOT_RUN,
    ERROR,
    MISSED,
    NOT_APPLICABLE,
    OUTCOMES,
    UNAVAILABLE,
    Opportunity,
    Version,
)
from hardwon.store.ledger.events import Fact, hit_id

Line = tuple[str, str, str]  # Lesson, path and line hash.
FALSE, GRANTED = "a person judged the hit false", "a person waived the hit"
_FOREIGN = "another attempt's edit"


class Guards(Protocol):
    def ran(self, digest: str, path: str, places: Sequence[str] = ()) -> tuple[Version, ...] | None:
        """Those of a recorded set that cover a path or, with no path, a command. None if the set is lost."""

    def in_force(self, at: str, path: str | None) -> tuple[Version, ...]:
        """Those that the reviews had in force at a time and that cover the path, if there is one."""

    def is_test(self, guard: Version) -> bool: ...

    @property
    def has_tests(self) -> bool: ...


@dataclass(slots=True)
class Hindsight:
    """What others' events say about an attempt."""

    traces: list[Trace] = field(default_factory=list)
    excused: dict[Line, tuple[str, str]] = field(default_factory=dict)  # FALSE or GRANTED, and the event.
    origin_of: dict[str, str] = field(default_factory=dict)  # By lesson: this attempt.


class _Mark(NamedTuple):
    """One outcome that holds."""

    outcome: str
    at: str
    reason: str
    checkpoint: str | None
    events: tuple[str, ...]
    channel: str = "hook"
    sighting: str | None = None
    mended: bool | None = None


def depends_on_others(conduct: Conduct) -> bool:
    """Whether its outcomes can change with other attempts' events, or with the reviews."""
    return bool(
        conduct.errors
        or conduct.unjudged
        or conduct.gap()
        or any(each.since for each in conduct.written)
        or any(run.checkpoint == "stop" and "fired" in run.fact.data for run in conduct.runs)
        or any(turn.scan and "unreached" in turn.scan.data for turn in conduct.turns)
    )


def opportunities(
    conduct: Conduct, guards: Guards, record: Record, hindsight: Hindsight
) -> list[Opportunity]:
    weighing = _Weighing(conduct, guards, record, hindsight)
    weighing.runs()
    weighing.tests()
    weighing.blind_spots()
    for trace in hindsight.traces:
        weighing.trace(trace)
    return list(weighing.outcomes())


class _Weighing:
    def __init__(self, conduct: Conduct, guards: Guards, record: Record, hindsight: Hindsight) -> None:
        self.conduct, self.guards, self.record, self.hindsight = conduct, guards, record, hindsight
        self.first_run: dict[Version, Run] = {}
        self.marks: defaultdict[Version, list[_Mark]] = defaultdict(list)
        self.waived: set[Version] = set()
        self.false: set[Version] = set()
        self.let_through: set[Line] = set()
        # For each line that a stop found: why it is not this attempt's, or None if it is.
        self.found: dict[str, dict[str, str | None]] = defaultdict(dict)
        for each in conduct.written:
            if each.since:
                doubt = TWO_LIVE if is_shared(each, record) else None
                self.found[each.path] |= dict.fromkeys(each.hashes, doubt)
                self.found[each.path] |= dict.fromkeys(by_others(each, record), _FOREIGN)

    def runs(self) -> None:
        met: set[tuple[Version, ...]] = set()
        hits = [
            (run, *each) for run in self.conduct.runs for each in enumerate(run.fact.data.get("fired", ()))
        ]
        excuses = [(run.path, hit, excuse) for run, _, hit in hits if (excuse := self._excuse(run, hit))]
        for run, number, hit in hits:
            self._hit(run, number, hit, excuses)
        for run in self.conduct.runs:
            data = run.fact.data
            whose = self.found.get(run.path, {}).values() if run.checkpoint == "stop" else ()
            # A stop also judges what others changed, and names a test guard's run by the test's file.
            own = run.checkpoint != "stop" or run.path in self.conduct.edited or None in whose
            covering = self._covering(run)
            if not own and TWO_LIVE not in whose:
                covering = ()
            if covering is None:
                covering = self.guards.in_force(run.fact.at, run.path) if run.path else ()
                self._mark(covering, UNAVAILABLE, run.fact, "the list of the guards that ran is lost")
            if TWO_LIVE in whose:
                self._mark(covering, UNAVAILABLE, run.fact, TWO_LIVE)
            elif covering not in met:
                met.add(covering)
                judged = (guard for guard in covering if not self.guards.is_test(guard))
                self.first_run = dict.fromkeys(judged, run) | self.first_run
            for outcome, name, unable in (
                (ERROR, "failed", data.get("failed", ())),
                (UNAVAILABLE, "skipped", data.get("skipped", ())),
            ):
                for each in unable:
                    guard = each["lesson"], each["version"]
                    counts = own or self.guards.is_test(guard)
                    if counts and (outcome == ERROR or not self._judged_later(run, guard)):
                        self._mark([guard], outcome, run.fact, each.get("cause", name))

    def tests(self) -> None:
        """A test guard runs at the stop, for whatever the turn changed in its scope."""
        for each in self.conduct.written if self.guards.has_tests else ():
            whose = {self.found[each.path][hash] for hash in each.hashes} if each.since else {None}
            stops = self._stop_runs(self._turn_of(each), None, each.at)
            covering = (
                self._covering(stops[0], each.path) if stops else self.guards.in_force(each.at, each.path)
            )
            for guard in filter(self.guards.is_test, covering or ()):
                if stops and None in whose:
                    self.first_run.setdefault(guard, stops[0])
                elif whose != {_FOREIGN}:
                    reason = TWO_LIVE if stops else "no stop ran the test"
                    self.marks[guard].append(_Mark(UNAVAILABLE, each.at, reason, "stop", (each.event,)))

    def blind_spots(self) -> None:
        """Where it worked in a guard's scope, and no `guard-ran` says so."""
        in_force = self.guards.in_force
        for error in self.conduct.errors:
            reason = f"the hook failed ({error.data.get('cause')})"
            for path in error.data.get("paths", ()):
                self._mark(in_force(error.at, path), ERROR, error, reason, "edit")
        for fact, path, turn in self.conduct.unjudged:
            if not self._stop_runs(turn, path, fact.at):
                self._mark(in_force(fact.at, path), UNAVAILABLE, fact, "no checkpoint saw one of its edits")
        for scan in (turn.scan for turn in self.conduct.turns if turn.scan):
            for path in scan.data.get("unreached", ()):
                self._mark(in_force(scan.at, path), UNAVAILABLE, scan, "the stop ran out of time", "stop")

    def trace(self, trace: Trace) -> None:
        line = (trace.lesson, trace.path or "", trace.hash or "")
        if line in self.let_through or line in self.hindsight.excused:
            return  # The guard was not silent about this line.
        written = trace.written or next(
            (each for each in reversed(self.conduct.written) if each.path == trace.path), None
        )
        runs = self._runs_on(written, trace)
        turns = self.conduct.turns
        at = written.at if written else turns[0].start if turns else ""
        stops = self._stop_runs(self._turn_of(written), None, at) if written else []
        versions = [guard for run in runs + stops for guard in self._covering(run, trace.path) or ()]
        versions += self.guards.in_force(at, trace.path)
        guard = next((each for each in versions if each[0] == trace.lesson), None)
        if guard is None or (trace.checkpoint and trace.version != guard[1]):
            return  # It was written before this guard, or outside its scope.
        events = (trace.event, written.event) if written else (trace.event,)
        if self.guards.is_test(guard):
            looked = [] if any(_was_unable(run, guard) for run in stops) else stops
        else:
            looked = [run for run in runs if self._looked(run, guard)]
        by_line = trace.hash and not self.guards.is_test(guard)
        silent = [run for run in looked if by_line or not _names(run, "fired", guard)]
        if trace.doubt:
            mark = _Mark(UNAVAILABLE, at, trace.doubt, None, events)
        elif trace.checkpoint:
            mark = _Mark(CAUGHT, at, "the guard fired", trace.checkpoint, events, "check")
        elif len(silent) < len(looked):
            return  # With no line to go by, it may be the very one that was caught.
        elif silent:
            reason = "the guard was silent about a line that proved to be the defect"
            mark = _Mark(MISSED, at, reason, silent[0].checkpoint, (*events, silent[0].fact.id))
        else:
            mark = _Mark(
                DID_NOT_RUN, at, "the guard never saw a line that proved to be the defect", None, events
            )
        self.marks[guard].append(mark._replace(sighting=trace.sighting))

    def outcomes(self) -> Iterator[Opportunity]:
        conduct = self.conduct
        if gap := conduct.gap():
            self._mark({*self.first_run, *self.marks}, UNAVAILABLE, gap[1], gap[0], "stop")
        for fact in conduct.by_hand:
            data = fact.data
            reason = data.get("reason") or f"recorded by {data.get('by')}"
            mark = _Mark(data["outcome"], fact.at, reason, None, (fact.id,), "hand", data.get("sighting"))
            self.marks[fact.lesson or "", fact.version or ""].append(mark)
        cell = conduct.about.get("workflow"), conduct.about.get("agent"), conduct.model
        for guard in sorted({*self.first_run, *self.marks}):
            eligible = is_eligible(conduct.attempt, self.hindsight.origin_of.get(guard[0]))
            head = (conduct.attempt, *guard, *cell, eligible)
            if marks := self.marks.get(guard):
                yield Opportunity._make((*head, *_first(marks), guard in self.waived, guard in self.false))
            else:
                fact, _, checkpoint, _ = self.first_run[guard]
                yield Opportunity(*head, fact.at, NOT_APPLICABLE, CLEAN, "hook", checkpoint, (fact.id,))

    def _hit(
        self,
        run: Run,
        number: int,
        hit: Mapping[str, Any],
        excuses: Sequence[tuple[str, Any, tuple[str, str]]],
    ) -> None:
        guard, fact = (hit["lesson"], hit["version"]), run.fact
        if not fact.data.get("denied"):
            self.let_through.add((hit["lesson"], run.path, hit["hash"]))
        if doubt := self._doubt(run, hit["hash"]):
            self._mark([guard] if doubt == TWO_LIVE else [], UNAVAILABLE, fact, doubt)
            return
        sighting = hit_id(fact.id, number)
        excuse = self._excuse(run, hit) or next(
            (excuse for path, other, excuse in excuses if path == run.path and _is_same(path, hit, other)),
            None,
        )
        if hit.get("waived") or (excuse and excuse[0] == GRANTED):
            self.waived.add(guard)
        if excuse:
            self.false |= {guard} if excuse[0] == FALSE else set()
            mark = _Mark(NOT_APPLICABLE, fact.at, excuse[0], run.checkpoint, (fact.id, excuse[1]))
        else:
            mark = _Mark(
                CAUGHT, fact.at, "the guard fired", run.checkpoint, (fact.id,), mended=_mended(run, hit)
            )
        self.marks[guard].append(mark._replace(sighting=sighting))

    def _excuse(self, run: Run, hit: Mapping[str, Any]) -> tuple[str, str] | None:
        """Only a person can waive a `block` guard. An agent's own waiver of a warning excuses nothing."""
        granted = (GRANTED, run.fact.id) if hit.get("waived") and hit["mode"] == "block" else None
        return self.hindsight.excused.get((hit["lesson"], run.path, hit["hash"]), granted)

    def _doubt(self, run: Run, hash: str) -> str | None:
        """Why a line that a guard fired on may not be this attempt's."""
        conduct = self.conduct
        if run.checkpoint != "stop" or hash in split_hashes(conduct.edited.get(run.path, "")):
            return None
        if hash in self.found.get(run.path, ()):
            return self.found[run.path][hash]
        company = self.record.had_company(conduct.attempt, conduct.worktree, run.turn.start, run.fact.at)
        return TWO_LIVE if company else None

    def _covering(self, run: Run, path: str | None = None) -> tuple[Version, ...] | None:
        """Of the set that was in force for a run, the guards that cover its path, or another."""
        data = run.fact.data
        return self.guards.ran(data.get("guards", ""), path or run.path, data.get("places", ()))

    def _turn_of(self, written: Written) -> Turn:
        return next(turn for turn in reversed(self.conduct.turns) if turn.start <= written.at)

    def _stop_runs(self, turn: Turn, path: str | None, since: str) -> list[Run]:
        stops = (run for run in self.conduct.runs if run.turn is turn and run.checkpoint == "stop")
        return [run for run in stops if run.fact.at >= since and path in (None, run.path)]

    def _runs_on(self, written: Written | None, trace: Trace) -> list[Run]:
        """The checkpoints that a write passed."""
        if written is None:
            return [run for run in self.conduct.runs if trace.path in (None, run.path)]
        before = self.conduct.judged_by.get(written.event)
        return [*filter(None, [before]), *self._stop_runs(self._turn_of(written), written.path, written.at)]

    def _looked(self, run: Run, guard: Version) -> bool:
        return not _was_unable(run, guard) and guard in (self._covering(run) or ())

    def _judged_later(self, run: Run, guard: Version) -> bool:
        later = self._stop_runs(run.turn, run.path, run.fact.at)
        return bool(later) and self._looked(later[-1], guard)

    def _mark(
        self,
        guards: Collection[Version],
        outcome: str,
        fact: Fact,
        reason: str,
        checkpoint: str | None = None,
    ) -> None:
        mark = _Mark(outcome, fact.at, reason, fact.data.get("checkpoint", checkpoint), (fact.id,))
        for guard in guards:
            self.marks[guard].append(mark)


def _first(
    marks: Sequence[_Mark],
) -> tuple[str, str, str, str, str | None, tuple[str, ...], str | None, bool | None]:
    """The first outcome that holds, as it was first observed, with every event that shows it."""
    outcome = min((mark.outcome for mark in marks), key=OUTCOMES.index)
    held = [mark for mark in marks if mark.outcome == outcome]
    first = min(held, key=lambda mark: (mark.channel == "hand", mark.at, mark.events))
    events = tuple(sorted({event for mark in held for event in mark.events}))
    fates = {mark.mended for mark in held if mark.channel != "hand"}
    mended = False if False in fates else True if fates == {True} else None
    return first.at, outcome, first.reason, first.channel, first.checkpoint, events, first.sighting, mended


def _names(run: Run, name: Literal["fired", "failed", "skipped"], guard: Version) -> bool:
    return any(each["lesson"] == guard[0] for each in run.fact.data.get(name, ()))


def _was_unable(run: Run, guard: Version) -> bool:
    return _names(run, "failed", guard) or _names(run, "skipped", guard)


def _is_same(path: str, hit: Mapping[str, Any], waived: Mapping[str, Any]) -> bool:
    """An allow comment changes its line's hash, so the hit before the comment is known by its place."""
    in_place = bool(path) and "waiver" in waived and hit.get("line") == waived.get("line")
    return hit["lesson"] == waived["lesson"] and (hit["hash"] == waived["hash"] or in_place)


def _mended(run: Run, hit: Mapping[str, Any]) -> bool | None:
    """Whether the match was gone when its turn ended."""
    denied = bool(run.fact.data.get("denied"))
    if not run.path or (hit.get("waived") and not denied):
        return denied
    scan = run.turn.scan
    if not scan or run.turn.open or "unavailable" in scan.data or run.path in scan.data.get("unreached", ()):
        return None
    return [hit["lesson"], run.path, hit["hash"]] not in scan.data.get("standing", ())
