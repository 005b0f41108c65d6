"""Gives one attempt an outcome for each guard that it met. Each such pair is an *opportunity*.

What always holds:

- An attempt and a guard version have one outcome, however often the guard ran. Where several apply, the first
  in this list counts:

      ran-missed        the guard judged a line and was silent, and the line later proved to be the defect
      did-not-run       such a line was written, and the guard never judged it
      ran-caught        the guard fired
      execution-error   the guard or the hook failed
      unavailable       the events cannot show what happened, and a reason says why
      not-applicable    the guard ran and found nothing, or a person excused its hit

- Silence alone is never a miss. It takes a later sighting of the defect, or a person's word.
- An attempt answers only for its own lines. A stop judges all that changed in the work tree, so a hit on
  another attempt's line is passed over, and one on a line that either could have written is `unavailable`.
- A run is clean only if the whole attempt is on record. One that never reached its stop is `unavailable`.
- Every outcome names the events that show it. Nothing here writes anything, or reads the clock.

An example, with a guard against `requests.get` without a time-out:

1. The attempt edits a.py, and the guard is silent. So far that is a clean run: `not-applicable`.
2. It edits b.py, and the guard denies the edit. Now the outcome is `ran-caught`.
3. A week later a linter reports the defect on a line of step 1. The outcome becomes `ran-missed`.

Start at `opportunities`. Each of its steps adds observations, and `observations.py` picks the one that counts.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from hardwon.core.changes import split_hashes
from hardwon.evidence.counting.attempt_record import AttemptRecord, GuardRun, WrittenLines
from hardwon.evidence.counting.authorship import SHARED_TREE, TracedDefect, WriteHistory, by_others, is_shared
from hardwon.evidence.counting.guard_coverage import GuardCoverage
from hardwon.evidence.counting.observations import Observation, Observations
from hardwon.evidence.counting.similarity import is_eligible
from hardwon.evidence.opportunity import (
    CAUGHT,
    DID_NOT_RUN,
    ERROR,
    MISSED,
    NOT_APPLICABLE,
    UNAVAILABLE,
    Opportunity,
    Version,
)
from hardwon.store.event_types import FiredGuard, GuardVersion
from hardwon.store.ledger.events import hit_id

Line = tuple[str, str, str]  # Lesson, path and line hash.
JUDGED_FALSE = "a person judged the hit false"
WAIVER_GRANTED = "a person waived the hit"
_FIRED = "the guard fired"


class Excuse(NamedTuple):
    """Why a hit is no catch."""

    reason: str  # JUDGED_FALSE or WAIVER_GRANTED.
    event: str


@dataclass(slots=True)
class LaterEvidence:
    """What events other than its own say about an attempt. `later_sightings.py` gathers it."""

    defects: list[TracedDefect] = field(default_factory=list)
    excused: dict[Line, Excuse] = field(default_factory=dict)
    origin_of: dict[str, str] = field(
        default_factory=dict
    )  # For each lesson that came from it: this attempt.


class _Author(Enum):
    """Who wrote a line that a stop saw."""

    THIS_ATTEMPT = auto()
    ANOTHER_ATTEMPT = auto()
    UNKNOWN = auto()  # Two were at work in the tree.


class _ExcusedHit(NamedTuple):
    path: str
    hit: FiredGuard
    excuse: Excuse


def opportunities(
    record: AttemptRecord, coverage: GuardCoverage, history: WriteHistory, later: LaterEvidence
) -> list[Opportunity]:
    """In the order of lesson and version."""
    observer = _Observer(record, coverage, history, later)
    observer.observe_hits()
    observer.observe_runs()
    observer.observe_test_guards()
    observer.observe_unjudged_work()
    observer.observe_later_defects()  # After the hits, since a line that one let through is no miss.
    observer.observe_gap()  # After all of those, since it is about each guard that they met.
    observer.observe_outcomes_by_hand()

    found = []
    for guard in observer.seen.guards():
        lesson, _ = guard
        eligible = is_eligible(record.attempt, later.origin_of.get(lesson))
        found.append(observer.seen.opportunity(record, guard, eligible=eligible))
    return found


def depends_on_others(record: AttemptRecord) -> bool:
    """Whether its outcomes can change with other attempts' events, or with the reviews."""
    return bool(
        record.errors
        or record.unjudged
        or record.gap()
        or any(written.since for written in record.written)
        or any(run.checkpoint == "stop" and run.fired for run in record.runs)
        or any(turn.scan and "unreached" in turn.scan.data for turn in record.turns)
    )


class _Observer:
    """The steps of `opportunities`, in their order, each followed by its parts."""

    def __init__(
        self, record: AttemptRecord, coverage: GuardCoverage, history: WriteHistory, later: LaterEvidence
    ) -> None:
        self.seen = Observations()
        self._record = record
        self._coverage = coverage
        self._history = history
        self._later = later
        self._authors = _authors_of_found_lines(record, history)
        self._let_through: set[Line] = set()  # A guard fired on these, and they were not denied.

    def observe_hits(self) -> None:
        """A hit on the attempt's own line is a catch, unless a person excused it."""
        excused = []
        for run in self._record.runs:
            for hit in run.fired:
                if excuse := self._direct_excuse(run, hit):
                    excused.append(_ExcusedHit(run.path, hit, excuse))

        for run in self._record.runs:
            for number, hit in enumerate(run.fired):
                if not run.denied:
                    self._let_through.add(_line_of(run, hit))
                author = self._author_of(run, hit)
                if author is _Author.UNKNOWN:
                    self.seen.add_for_each([_version_of(hit)], UNAVAILABLE, SHARED_TREE, run.fact)
                elif author is _Author.THIS_ATTEMPT:
                    excuse = self._direct_excuse(run, hit) or _excuse_of_same_hit(run, hit, excused)
                    self._observe_own_hit(run, hit, hit_id(run.fact.id, number), excuse)

    def _observe_own_hit(self, run: GuardRun, hit: FiredGuard, sighting: str, excuse: Excuse | None) -> None:
        guard = _version_of(hit)
        if hit.get("waived"):
            self.seen.waived.add(guard)
        catch = Observation(
            outcome=CAUGHT,
            at=run.fact.at,
            reason=_FIRED,
            events=(run.fact.id,),
            checkpoint=run.checkpoint,
            sighting=sighting,
        )
        if excuse is None:
            mended = self._was_done(run, hit) if run.duties else _was_mended(run, hit)
            self.seen.add(guard, replace(catch, mended=mended))
            return
        if excuse.reason == WAIVER_GRANTED:
            self.seen.waived.add(guard)
        else:
            self.seen.with_false_hit.add(guard)
        events = (run.fact.id, excuse.event)
        self.seen.add(guard, replace(catch, outcome=NOT_APPLICABLE, reason=excuse.reason, events=events))

    def _was_done(self, run: GuardRun, hit: FiredGuard) -> bool:
        """Of a duty that was owed. A commit or a push that went through without it cannot be taken back."""
        if run.checkpoint == "edit":
            return run.denied
        guard = _version_of(hit)
        later = [each for each in self._record.runs if each.fact.at > run.fact.at and guard in each.duties]
        return any(not _is_among(guard, each.fired) for each in later)

    def _direct_excuse(self, run: GuardRun, hit: FiredGuard) -> Excuse | None:
        if excuse := self._later.excused.get(_line_of(run, hit)):
            return excuse
        # Only a person can waive a `block` guard. An agent's own waiver of a warning excuses nothing.
        if hit.get("waived") and hit["mode"] == "block":
            return Excuse(WAIVER_GRANTED, run.fact.id)
        return None

    def _author_of(self, run: GuardRun, hit: FiredGuard) -> _Author:
        record = self._record
        if run.checkpoint != "stop" or run.duties:
            return _Author.THIS_ATTEMPT
        if hit["hash"] in split_hashes(record.edited.get(run.path, "")):
            return _Author.THIS_ATTEMPT
        if author := self._authors.get(run.path, {}).get(hit["hash"]):
            return author
        if self._history.others_at_work(record.attempt, record.worktree, run.turn.start, run.fact.at):
            return _Author.UNKNOWN
        return _Author.THIS_ATTEMPT

    def observe_runs(self) -> None:
        """Notes which guards judged the attempt's work, and which of them could not."""
        noted: set[tuple[Version, ...]] = set()  # Most runs have the same guards, and there may be hundreds.
        for run in self._record.runs:
            authors: set[_Author] = set()
            is_own = True
            if run.checkpoint == "stop" and not run.duties:  # A stop also judges what others changed.
                authors = set(self._authors.get(run.path, {}).values())
                is_own = run.path in self._record.edited or _Author.THIS_ATTEMPT in authors

            guards = self._guards_of(run)
            if guards is None and (is_own or _Author.UNKNOWN in authors):
                guards = self._observe_lost_set(run)
            if guards and _Author.UNKNOWN in authors:
                self.seen.add_for_each(guards, UNAVAILABLE, SHARED_TREE, run.fact)
            elif guards and is_own and guards not in noted:
                noted.add(guards)
                for guard in guards:
                    if not self._coverage.is_test(guard):
                        self.seen.first_run.setdefault(guard, run)
            self._observe_unable_guards(run, is_own)

    def _observe_lost_set(self, run: GuardRun) -> tuple[Version, ...]:
        """Returns the guards that should have run, going by the reviews."""
        if not run.path:
            return ()
        guards = self._coverage.in_force(run.fact.at, run.path)
        self.seen.add_for_each(guards, UNAVAILABLE, "the list of the guards that ran is lost", run.fact)
        return guards

    def _observe_unable_guards(self, run: GuardRun, is_own: bool) -> None:
        def counts(guard: Version) -> bool:
            # A test guard's run is named by the test's file, which the attempt need not have touched.
            return is_own or self._coverage.is_test(guard)

        for failed in run.failed:
            guard = _version_of(failed)
            if counts(guard):
                self.seen.add_for_each([guard], ERROR, failed.get("cause", "failed"), run.fact)
        for skipped in run.skipped:
            guard = _version_of(skipped)
            if counts(guard) and not self._was_judged_at_stop(run, guard):
                self.seen.add_for_each([guard], UNAVAILABLE, skipped.get("cause", "skipped"), run.fact)

    def _was_judged_at_stop(self, run: GuardRun, guard: Version) -> bool:
        stops = self._record.stop_runs(run.turn, run.fact.at, run.path)
        return bool(stops) and self._did_judge(stops[-1], guard)

    def observe_test_guards(self) -> None:
        """A test guard runs at the stop, for whatever the turn changed in its scope."""
        if not self._coverage.has_tests:
            return
        for written in self._record.written:
            authors = {_Author.THIS_ATTEMPT}
            if written.since:
                authors = {self._authors[written.path][hash] for hash in written.hashes}

            stops = self._stop_runs_after(written)
            if stops:
                guards = self._guards_of(stops[0], written.path) or ()
            else:
                guards = self._coverage.in_force(written.at, written.path)

            for guard in filter(self._coverage.is_test, guards):
                if stops and _Author.THIS_ATTEMPT in authors:
                    self.seen.first_run.setdefault(guard, stops[0])
                elif authors != {_Author.ANOTHER_ATTEMPT}:
                    unknown = Observation(
                        outcome=UNAVAILABLE,
                        at=written.at,
                        reason=SHARED_TREE if stops else "no stop ran the test",
                        events=(written.event,),
                        checkpoint="stop",
                    )
                    self.seen.add(guard, unknown)

    def observe_unjudged_work(self) -> None:
        """The attempt worked in a guard's scope, and no `guard-ran` says so. The reviews say which guards."""
        for error in self._record.errors:
            reason = f"the hook failed ({error.data.get('cause')})"
            for path in error.data.get("paths", ()):
                guards = self._coverage.due_before_edit(error.at, path)
                self.seen.add_for_each(guards, ERROR, reason, error, "edit")

        for landed, path, turn in self._record.unjudged:
            if not self._record.stop_runs(turn, landed.at, path):
                guards = self._coverage.due_before_edit(landed.at, path)
                self.seen.add_for_each(guards, UNAVAILABLE, "no checkpoint saw one of its edits", landed)

        for scan in (turn.scan for turn in self._record.turns if turn.scan):
            for path in scan.data.get("unreached", ()):
                guards = self._coverage.in_force(scan.at, path)
                self.seen.add_for_each(guards, UNAVAILABLE, "the stop ran out of time", scan, "stop")

    def observe_later_defects(self) -> None:
        """Something that the attempt wrote proved to be a guard's defect. What had the guard said of it?"""
        for defect in self._later.defects:
            line = (defect.lesson, defect.path or "", defect.hash or "")
            if line not in self._let_through and line not in self._later.excused:  # Else the guard did fire.
                self._observe_defect(defect)

    def _observe_defect(self, defect: TracedDefect) -> None:
        written = defect.written or self._last_write_to(defect.path)
        if written:
            at = written.at
            events: tuple[str, ...] = (defect.event, written.event)
            runs = self._runs_on(written)
            stops = self._stop_runs_after(written)
        else:  # A person named the attempt, and none of its writes is on record.
            at = self._record.turns[0].start if self._record.turns else ""
            events = (defect.event,)
            runs = [run for run in self._record.runs if defect.path in (None, run.path)]
            stops = []

        guard = self._version_at_the_time(defect, runs + stops, at)
        if guard is None:
            return  # It was written before this guard, or outside its scope.
        if defect.checkpoint and defect.version != guard[1]:
            return  # Another version of the guard caught it.

        def observe(outcome: str, reason: str, checkpoint: str | None = None) -> Observation:
            return Observation(
                outcome=outcome,
                at=at,
                reason=reason,
                events=events,
                checkpoint=checkpoint,
                sighting=defect.sighting,
            )

        if defect.doubt:
            self.seen.add(guard, observe(UNAVAILABLE, defect.doubt))
            return
        if defect.checkpoint:  # The guard itself found it, at a commit or in CI.
            self.seen.add(guard, replace(observe(CAUGHT, _FIRED, defect.checkpoint), channel="check"))
            return

        judged = self._runs_that_judged(guard, runs, stops)
        if not judged:
            self.seen.add(
                guard, observe(DID_NOT_RUN, "the guard never saw a line that proved to be the defect")
            )
            return
        has_line = bool(defect.hash) and not self._coverage.is_test(guard)
        if not has_line and any(_is_among(guard, run.fired) for run in judged):
            return  # With no line to go by, it may be the very one that was caught.
        silent = judged[0]
        miss = observe(
            MISSED, "the guard was silent about a line that proved to be the defect", silent.checkpoint
        )
        self.seen.add(guard, replace(miss, events=(*events, silent.fact.id)))

    def _last_write_to(self, path: str | None) -> WrittenLines | None:
        return next((written for written in reversed(self._record.written) if written.path == path), None)

    def _runs_on(self, written: WrittenLines) -> list[GuardRun]:
        """The checkpoints that a write passed: the one before the edit, and the stops after it."""
        before = self._record.judged_by.get(written.event)
        after = self._stop_runs_after(written, written.path)
        return [before, *after] if before else after

    def _version_at_the_time(self, defect: TracedDefect, runs: Sequence[GuardRun], at: str) -> Version | None:
        """Of the defect's guard: the version that ran, or else the one that the reviews had in force."""
        candidates = [guard for run in runs for guard in self._guards_of(run, defect.path) or ()]
        candidates += self._coverage.in_force(at, defect.path)
        for lesson, version in candidates:
            if lesson == defect.lesson:
                return lesson, version
        return None

    def _runs_that_judged(
        self, guard: Version, on_file: list[GuardRun], stops: list[GuardRun]
    ) -> list[GuardRun]:
        if not self._coverage.is_test(guard):
            return [run for run in on_file if self._did_judge(run, guard)]
        # A test judges the whole tree, so any run of the stop stands for it.
        if any(_was_unable(run, guard) for run in stops):
            return []
        return stops

    def observe_gap(self) -> None:
        """If part of the attempt may be missing from the record, none of its runs counts as clean."""
        if gap := self._record.gap():
            self.seen.add_for_each(self.seen.guards(), UNAVAILABLE, gap.reason, gap.shown_by, "stop")

    def observe_outcomes_by_hand(self) -> None:
        for fact in self._record.by_hand:
            said = Observation(
                outcome=fact.data["outcome"],
                at=fact.at,
                reason=fact.data.get("reason") or f"recorded by {fact.data.get('by')}",
                events=(fact.id,),
                channel="hand",
                sighting=fact.data.get("sighting"),
            )
            self.seen.add((fact.lesson or "", fact.version or ""), said)

    # What several steps ask.

    def _guards_of(self, run: GuardRun, path: str | None = None) -> tuple[Version, ...] | None:
        """Of the set in force for a run, the guards that cover its path, or another. None if the set is lost."""
        if run.duties:
            return run.duties
        data = run.fact.data
        return self._coverage.ran(data.get("guards", ""), path or run.path, data.get("places", ()), run.only)

    def _did_judge(self, run: GuardRun, guard: Version) -> bool:
        return not _was_unable(run, guard) and guard in (self._guards_of(run) or ())

    def _stop_runs_after(self, written: WrittenLines, path: str | None = None) -> list[GuardRun]:
        return self._record.stop_runs(self._record.turn_at(written.at), written.at, path)


def _authors_of_found_lines(record: AttemptRecord, history: WriteHistory) -> dict[str, dict[str, _Author]]:
    """By path and line hash, for the lines that a stop found and none of the attempt's edits explains."""
    authors: defaultdict[str, dict[str, _Author]] = defaultdict(dict)
    for written in record.written:
        if written.since:
            author = _Author.UNKNOWN if is_shared(written, history) else _Author.THIS_ATTEMPT
            authors[written.path] |= dict.fromkeys(written.hashes, author)
            authors[written.path] |= dict.fromkeys(by_others(written, history), _Author.ANOTHER_ATTEMPT)
    return authors


def _excuse_of_same_hit(run: GuardRun, hit: FiredGuard, excused: Iterable[_ExcusedHit]) -> Excuse | None:
    """A hit that was denied, and then written again with a person's waiver, is excused both times."""
    for path, other, excuse in excused:
        if path != run.path or other["lesson"] != hit["lesson"]:
            continue
        # An allow comment changes its line's hash, so the hit before the comment is known by its place.
        same_place = bool(path) and "waiver" in other and other.get("line") == hit.get("line")
        if same_place or other["hash"] == hit["hash"]:
            return excuse
    return None


def _was_mended(run: GuardRun, hit: FiredGuard) -> bool | None:
    """Whether the match was gone when its turn ended. None if no stop shows it."""
    if not run.path or run.only == "path":  # There is no line to mend: the call was denied, or it ran.
        return run.denied
    if hit.get("waived") and not run.denied:
        return False
    scan = run.turn.scan
    if scan is None or run.turn.open:
        return None
    if "unavailable" in scan.data or run.path in scan.data.get("unreached", ()):
        return None
    return list(_line_of(run, hit)) not in scan.data.get("standing", ())


def _was_unable(run: GuardRun, guard: Version) -> bool:
    return _is_among(guard, run.failed) or _is_among(guard, run.skipped)


def _is_among(guard: Version, named: Iterable[GuardVersion]) -> bool:
    """In any version."""
    lesson, _ = guard
    return any(each["lesson"] == lesson for each in named)


def _version_of(named: GuardVersion) -> Version:
    return named["lesson"], named["version"]


def _line_of(run: GuardRun, hit: FiredGuard) -> Line:
    return hit["lesson"], run.path, hit["hash"]
