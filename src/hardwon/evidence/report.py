"""What the last assessment shows: a row for each rule, cells, a row for each lesson, and what got through."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hardwon.core.entry import Entry
from hardwon.evidence.cells import CAVEAT, LABEL, RULE, Cell, GuardVersion, Key, count
from hardwon.evidence.counting.assessment import assess_into
from hardwon.evidence.counting.assessment_store import AssessmentStore, open_assessed
from hardwon.evidence.counting.guard_coverage import FOREVER
from hardwon.evidence.counting.similarity import origin_of
from hardwon.evidence.lesson_rows import LessonRow, lesson_rows
from hardwon.evidence.opportunity import NOT_APPLICABLE, Opportunity, Version
from hardwon.evidence.rules.records import RuleEvidence, RuleRow
from hardwon.evidence.rules.rows import RuleRows
from hardwon.evidence.rules.verdicts import verdict_of
from hardwon.guards.active import guards_in_force
from hardwon.store.config import read_config
from hardwon.store.index.entries import all_entries
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Report:
    assessed_at: str | None  # None if no pass has run.
    repository: str | None
    rules: list[RuleRow]
    guards: list[GuardVersion]
    cells: list[Cell]
    lessons: list[LessonRow]
    unchecked: list[dict[str, Any]]  # Matches that were committed, and that no checkpoint saw.
    untraced: list[dict[str, Any]]  # Later sightings of a guard's defect with no one known writer.
    evidence_of: Callable[[str], RuleEvidence] = field(
        compare=False
    )  # Of a rule. It is large, so made on demand.
    receipts_since: str | None = None  # On a server, the day before which receipts have expired.
    over_quota: bool = False  # The server refuses new receipts, so the latest are missing.

    @property
    def over_time(self) -> list[dict[str, Any]]:
        """Outcomes by UTC day, without those that had nothing to catch."""
        days: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for each in (each for cell in self.cells for each in cell.opportunities):
            if each.outcome != NOT_APPLICABLE:
                days[each.at[:10]][each.outcome] += 1
        return [{"day": day, "outcomes": dict(sorted(days[day].items()))} for day in sorted(days)]

    def of_lesson(self, id: str) -> Report:
        return replace(
            self,
            rules=[row for row in self.rules if row.lesson == id],
            guards=[guard for guard in self.guards if guard.lesson == id],
            cells=[cell for cell in self.cells if cell.key.lesson == id],
            lessons=[row for row in self.lessons if row.lesson == id],
            unchecked=[each for each in self.unchecked if each["lesson"] == id],
            untraced=[each for each in self.untraced if each["lesson"] == id],
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "assessed_at": self.assessed_at,
            "receipts_since": self.receipts_since,
            "over_quota": self.over_quota,
            "rules": [row.to_json() | verdict_of(row).to_json() for row in self.rules],
            "rate": LABEL,
            "caveat": CAVEAT,
            "rule": RULE,
            "cells": [cell.to_json() for cell in self.cells],
            "lessons": [row.to_json() for row in self.lessons],
            "unchecked": self.unchecked,
            "untraced": self.untraced,
            "over_time": self.over_time,
        }


def report(workspace: Workspace, *, by: Sequence[str] | None = None, assess: bool = False) -> Report:
    """`by` names the parts of a cell's key to keep apart; by default, all. With `assess`, a pass runs first."""
    with open_assessed(workspace.layout) as store:
        if assess:
            assess_into(workspace, store)
        else:
            with open_ledger(workspace.layout):
                pass  # Old numbers must not hide a ledger that cannot be read.
        return report_from(workspace, store, by=by)


def report_from(workspace: Workspace, store: AssessmentStore, *, by: Sequence[str] | None = None) -> Report:
    entries = {entry.lesson.id: entry for entry in all_entries(workspace.index)}
    hosted = workspace.layout.parts.assessment
    repository = hosted.repository() if hosted else read_config(workspace.layout)["id"] or None
    with store.reading():
        notable = list(store.opportunities(clean=False))
        clean = {
            Key(lesson, version, task, repository, agent, model): number
            for lesson, version, task, agent, model, eligible, number in store.get("clean", ())
            if eligible
        }
        met = {(each.lesson, each.version) for each in notable} | {(key.lesson, key.version) for key in clean}
        guards = _guards(workspace, store, entries, met)
        cells = count(guards, notable, repository, clean=clean, by=by)
        rows = lesson_rows(workspace, store, entries, guards, notable, clean)
        rules = RuleRows(store, notable, entries.values())
        return Report(
            store.get("at"),
            repository,
            rules.all(),
            guards,
            cells,
            rows,
            store.get("unchecked", []),
            _untraced(store),
            rules.evidence_of,
            receipts_since=store.get("receipts_since"),
            over_quota=store.get("over_quota", False),
        )


def opportunities_of(workspace: Workspace, lesson: str) -> list[Opportunity]:
    """After a pass. All of one lesson's, clean runs too."""
    with open_assessed(workspace.layout) as store:
        assess_into(workspace, store)
        return list(store.opportunities(lesson=lesson))


def events_named(workspace: Workspace, ids: Sequence[str]) -> list[dict[str, Any]]:
    """The ledger's events behind a number, oldest first."""
    with open_ledger(workspace.layout) as ledger:
        return [fact._asdict() for fact in ledger.feed.named(ids)]


def _guards(
    workspace: Workspace, store: AssessmentStore, entries: dict[str, Entry], met: set[Version]
) -> list[GuardVersion]:
    current = {(active.lesson, active.version): active.globs for active in guards_in_force(workspace.index)}
    assessed, paths = met | {tuple(each) for each in store.get("in_force", ())}, store.get("paths", {})
    guards = []
    for guard in sorted({*current, *met}):
        lesson = entries[guard[0]].lesson if guard[0] in entries else None
        origin = origin_of(lesson, current.get(guard) or paths.get(" ".join(guard), ()))
        guards.append(
            GuardVersion(*guard, str(origin) if origin else None, guard in current, guard in assessed)
        )
    return guards


def _untraced(store: AssessmentStore) -> list[dict[str, Any]]:
    """What was seen before a guard came, such as the fix that taught it, is no miss of its."""
    since = store.get("since", {})
    return [each for each in store.get("untraced", ()) if each["at"] >= since.get(each["lesson"], FOREVER)]
