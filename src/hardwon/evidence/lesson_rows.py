"""What each lesson has cost and done over all its versions, and which may be worth retiring."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from hardwon.cases.timeline import list_cases
from hardwon.core.entry import Entry
from hardwon.core.lesson import Status
from hardwon.core.text import counted
from hardwon.evidence.cells import FEWEST, GuardVersion, Key
from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.evidence.opportunity import CAUGHT, DID_NOT_RUN, MISSED, Opportunity
from hardwon.store import repo_map
from hardwon.store.workspace import Workspace

_COLUMN = {CAUGHT: "caught", MISSED: "missed", DID_NOT_RUN: "did_not_run"}
_OFTEN = 3


@dataclass(slots=True)
class LessonRow:
    lesson: str
    title: str | None  # None, like its status and version, once it is gone from the repository.
    status: Status | None
    version: str | None
    guarded: bool
    delivered: int = 0  # These are receipts.
    exposed: int = 0
    retrieved: int = 0
    used: int = 0
    tokens: int = 0
    opportunities: int = 0  # These are eligible opportunities.
    caught: int = 0
    missed: int = 0
    did_not_run: int = 0
    waived: int = 0
    false_hits: int = 0  # Lines.
    unchecked: int = 0
    came_back: int = 0  # Comparisons that reopened its case or linked a new one.
    retire: dict[str, str] = field(default_factory=dict)  # Each sign, with what shows it.

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def lesson_rows(
    workspace: Workspace,
    store: AssessmentStore,
    entries: Mapping[str, Entry],
    guards: Sequence[GuardVersion],
    notable: Sequence[Opportunity],
    clean: Mapping[Key, int],
) -> list[LessonRow]:
    """Of the guards, and of every lesson with a receipt. The most caught first, then the most costly."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter, {it.lesson: Counter() for it in guards})
    versions: defaultdict[str, set[str]] = defaultdict(set)
    fired: Counter[str] = Counter()
    for lesson, version, kind, receipts, tokens in store.tallies():
        counts[lesson].update({kind: receipts, "tokens": tokens})
        versions[lesson].add(version)
    for key, number in clean.items():
        counts[key.lesson]["opportunities"] += number
        versions[key.lesson].add(key.version)
    for each in (each for each in notable if each.eligible):
        row = counts[each.lesson]
        row["opportunities"] += 1
        row["waived"] += each.waived
        if each.outcome in _COLUMN:
            row[_COLUMN[each.outcome]] += 1
        fired[each.lesson] += each.outcome == CAUGHT or each.waived or each.false_hit
        versions[each.lesson].add(each.version)
    for lesson, _, _ in store.get("false_hits", ()):
        counts[lesson]["false_hits"] += 1
    for sighting in store.get("unchecked", ()):
        counts[sighting["lesson"]]["unchecked"] += 1
    returns = {
        case.id: sum(event.data["decision"] != "no-match" for event in case.comparisons)
        for case in list_cases(workspace).cases
    }
    for id, entry in entries.items():
        if came_back := returns.get(entry.lesson.case or ""):
            counts[id]["came_back"] = came_back
    since, rows = store.get("since", {}), []
    for id, numbers in counts.items():
        rows.append(_row(id, entries.get(id), numbers))
        if rows[-1].status in ("admitted", "synced"):
            passed_by = store.attempts_since(since[id]) if id in since and not numbers["opportunities"] else 0
            rows[-1].retire = _signs(rows[-1], versions[id], fired[id], passed_by)
    return sorted(rows, key=lambda row: (-row.caught, -row.tokens, row.lesson))


def _row(id: str, entry: Entry | None, numbers: Mapping[str, Any]) -> LessonRow:
    if entry is None and id == repo_map.NAME:  # It is generated, so it has no entry and no review.
        return LessonRow(id, "The generated map of the repository", None, None, False, **numbers)
    if entry is None:
        return LessonRow(id, None, None, None, bool(numbers["opportunities"]), **numbers)
    lesson = entry.lesson
    return LessonRow(id, lesson.title, entry.status, lesson.version, lesson.guard is not None, **numbers)


def _signs(row: LessonRow, versions: set[str], fired: int, passed_by: int) -> dict[str, str]:
    signs = {}
    if passed_by >= FEWEST:
        signs["never eligible"] = f"none of {counted(passed_by, 'attempt')} worked in its guard's scope"
    if row.waived >= _OFTEN and 2 * row.waived >= fired:
        signs["often waived"] = f"in {row.waived:,} of the {fired:,} attempts where it fired"
    if versions and row.version not in versions:
        signs["only an old version seen"] = "no attempt has met the version in force"
    return signs
