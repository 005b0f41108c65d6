"""All that is known of one case, with what its lessons have done since."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any

from hardwon.cases.records import Case
from hardwon.cases.sighting import Sighting
from hardwon.cases.sightings import sightings_of
from hardwon.cases.storage import read_case
from hardwon.cases.timeline import find_case, lessons_of
from hardwon.core.entry import Entry
from hardwon.core.review import Review, standing
from hardwon.evidence.arrival import catch_up
from hardwon.evidence.opportunity import OUTCOMES
from hardwon.evidence.receipts import KINDS
from hardwon.evidence.report import opportunities_of
from hardwon.store.ledger.database import Ledger, open_ledger
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Prevention:
    entry: Entry
    review: Review | None  # The one that set the lesson's status.
    replay: dict[str, Any] | None  # The last, which may be of another `version`.
    receipts: dict[str, int]
    outcomes: dict[str, int] | None  # None for advice.

    def to_json(self) -> dict[str, Any]:
        review = self.review
        return {
            "lesson": self.entry.to_json(),
            "review": review and {name: getattr(review, name) for name in ("decision", "by", "at", "reason")},
            "replay": self.replay,
            "receipts": self.receipts,
            "outcomes": self.outcomes,
        }


@dataclass(frozen=True, slots=True)
class CaseFile:
    case: Case
    overdue: bool
    sightings: list[Sighting]
    prevention: list[Prevention]
    problems: list[str]

    def to_json(self) -> dict[str, Any]:
        return self.case.to_json() | {
            "overdue": self.overdue,
            "sightings": [sighting.to_json() for sighting in self.sightings],
            "prevention": [each.to_json() for each in self.prevention],
            "recurrence_decisions": [event.to_json() for event in self.case.comparisons],
            "warnings": self.problems,
        }


def case_file(workspace: Workspace, id: str) -> CaseFile:
    case = find_case(workspace, id)
    problems = [str(problem) for problem in read_case(workspace.layout, case.id)[1]]
    catch_up(workspace)
    with open_ledger(workspace.layout) as ledger:
        prevention = [_prevention(workspace, ledger, entry) for entry in lessons_of(workspace, case)]
        sightings = sightings_of(ledger, case)
    return CaseFile(case, case.is_overdue(date.today().isoformat()), sightings, prevention, problems)


def guard_outcomes(workspace: Workspace, lesson: str) -> dict[str, int]:
    """Counts its eligible opportunities, over all versions."""
    counts = Counter(each.outcome for each in opportunities_of(workspace, lesson) if each.eligible)
    return {outcome: counts[outcome] for outcome in OUTCOMES}


def _prevention(workspace: Workspace, ledger: Ledger, entry: Entry) -> Prevention:
    lesson = entry.lesson
    reviews, _ = workspace.shelf_of(lesson).reviews(lesson.id)
    replays = ledger.events(("replay",), lesson=lesson.id, newest=1)
    return Prevention(
        entry,
        standing(reviews).decided,
        next(({"at": last.at, "version": last.version, **last.data} for last in replays), None),
        # A guard's run names it only when it fired, so the outcomes stand for that kind.
        {kind: ledger.count((kind,), lesson=lesson.id) for kind in KINDS if kind != "guard-ran"},
        guard_outcomes(workspace, lesson.id) if lesson.guard else None,
    )
