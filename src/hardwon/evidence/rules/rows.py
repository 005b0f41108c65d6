"""One row a rule: its attempts, divided at the moments when it was written and when its guard was admitted."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from hardwon.core.entry import SEARCHABLE, Entry
from hardwon.core.lesson import Lesson
from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.evidence.counting.guard_coverage import FOREVER
from hardwon.evidence.opportunity import Opportunity
from hardwon.evidence.rules.conduct import Conducts
from hardwon.evidence.rules.records import (
    BREAKS,
    Conduct,
    Counts,
    Day,
    Period,
    RuleEvidence,
    RuleRow,
    WorkerChange,
)
from hardwon.evidence.rules.sessions import as_first_named


class RuleRows:
    """`notable` are the assessment's opportunities but the clean runs."""

    def __init__(
        self, store: AssessmentStore, notable: Iterable[Opportunity], entries: Iterable[Entry]
    ) -> None:
        self._conducts = Conducts(store, notable)
        self._standing = {entry.lesson.id: entry for entry in entries if entry.status in SEARCHABLE}
        self._admitted: dict[str, str] = store.get("admitted", {}) | store.get("since", {})
        self._warned_until: dict[str, str] = store.get("warned_until", {})
        self._assessed_at: str | None = store.get("at")
        self._told: dict[str, list[str]] = store.get("told", {})
        self._written: dict[str, tuple[str, str]] = {}
        for fact in store.rule_facts("rule-dated"):  # A rewording leaves a rule as old as it was.
            dated = (fact.data["written"], fact.data["path"])
            self._written[fact.lesson or ""] = min(dated, self._written.get(fact.lesson or "", dated))
        # When each was made, by lesson and attempt.
        self._corrections: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for fact in (*store.rule_facts("taught"), *store.rule_facts("repeated")):
            times = self._corrections[fact.lesson or ""]
            attempt = as_first_named(self._conducts.session_of(fact.attempt)) if fact.attempt else fact.id
            times[attempt] = min(fact.at, times.get(attempt, fact.at))

    def all(self) -> list[RuleRow]:
        """Every guard, and the advice that a person had to say. The most broken come first."""
        rows = [
            self._row(entry)
            for id, entry in sorted(self._standing.items())
            if entry.lesson.guard or id in self._corrections
        ]
        return sorted(
            rows, key=lambda row: (-row.after.broken, -row.before.broken, -row.after.applied, row.title)
        )

    def evidence_of(self, id: str) -> RuleEvidence:
        lesson, corrections = self._standing[id].lesson, self._corrections.get(id, {})
        if lesson.guard:
            return RuleEvidence(corrections, *self._conducts.of(lesson, self._admitted.get(id)))
        return RuleEvidence(corrections, told=set(map(self._conducts.session_of, self._told.get(id, ()))))

    def _end_of_warning(self, lesson: Lesson) -> str | None:
        until = self._warned_until.get(lesson.id)
        if until != FOREVER:
            return until
        # A page shows the last assessment, and the guard may have been made to block since.
        return self._assessed_at if lesson.guard and lesson.guard.mode == "block" else None

    def _row(self, entry: Entry) -> RuleRow:
        lesson, evidence = entry.lesson, self.evidence_of(entry.lesson.id)
        written_at, path = self._written.get(lesson.id, (None, None))
        admitted_at = self._admitted.get(lesson.id)
        row = RuleRow(
            lesson.id,
            lesson.title,
            entry.status,
            lesson.guard.mode if lesson.guard else None,
            place=(entry.rule.place if entry.rule else None) or path or _place_of_section(entry),
            # Its words may be committed later, but the lesson has said them since its admission.
            written_at=written_at and min(written_at, admitted_at or FOREVER),
            admitted_at=admitted_at,
            warned_until=self._end_of_warning(lesson),
        )
        # A section that git cannot date was there all along, as far as anyone knows.
        divide = row.written_at or admitted_at or ("" if entry.status == "synced" else FOREVER)
        earlier = sum(at < divide for at in evidence.corrections.values())
        row = replace(row, corrected_before=earlier, corrected_after=len(evidence.corrections) - earlier)
        if lesson.guard:
            return _with_conduct(row, evidence.conducts, len(evidence.looked_at))
        after = Counts(applied=len(evidence.told), broken=row.corrected_after)
        return replace(row, before=Counts(broken=earlier), written=after, attempts=after.applied)


def _place_of_section(entry: Entry) -> str | None:
    return f"{entry.lesson.source_path}:{entry.lesson.line}" if entry.status == "synced" else None


def period_of(conduct: Conduct, row: RuleRow) -> Period:
    # An attempt that a hook judged had the guard, even if it began a little earlier.
    if conduct.seen_in == "receipts" or conduct.at >= (row.admitted_at or FOREVER):
        return "guarded"
    return "written" if conduct.at >= (row.written_at or FOREVER) else "before"


def _with_conduct(row: RuleRow, conducts: Sequence[Conduct], looked_at: int) -> RuleRow:
    periods: dict[Period, list[Conduct]] = {"before": [], "written": [], "guarded": []}
    for conduct in conducts:
        periods[period_of(conduct, row)].append(conduct)
    before, written, guarded = (Counts.of([each.outcome for each in period]) for period in periods.values())
    shipped = [each for each in periods["guarded"] if each.outcome == "shipped"]
    return replace(
        row,
        before=before,
        written=written,
        guarded=guarded,
        shipped_when_warned=sum(each.at < (row.warned_until or "") for each in shipped),
        shipped_unhooked=sum(each.seen_in == "transcript" for each in shipped),
        attempts=looked_at,
        over_time=_days(conducts),
        worker_changes=list(_worker_changes(row, periods)),
    )


def _days(conducts: Sequence[Conduct]) -> list[Day]:
    applied = Counter([each.at[:10] for each in conducts if each.outcome != "unknown"])
    broken = Counter([each.at[:10] for each in conducts if each.outcome in BREAKS])
    return [Day(day, applied[day], broken[day]) for day in sorted(applied) if day]


def _worker_changes(row: RuleRow, periods: dict[Period, list[Conduct]]) -> Iterator[WorkerChange]:
    before, written, guarded = periods.values()
    compared: dict[Literal["written", "admitted"], tuple[list[Conduct], list[Conduct]]]
    if row.written_at:
        compared = {"written": (before, written + guarded), "admitted": (written, guarded)}
    else:
        compared = {"admitted": (before, guarded)}
    for moment, (earlier, later) in compared.items():
        was = _main_worker(earlier)
        now = was and _main_worker(later)
        if was and now and was != now:
            yield WorkerChange(moment, was, now)


def _main_worker(conducts: Sequence[Conduct]) -> str | None:
    counted = Counter((each.agent, each.model) for each in conducts if each.agent)
    ranked = ((-number, ", ".join(filter(None, worker))) for worker, number in counted.items())
    return min(ranked)[1] if counted else None
