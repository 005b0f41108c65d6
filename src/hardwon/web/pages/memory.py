"""The home page: did it change anything?"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response

from hardwon.cases.records import SEVERITIES, Case
from hardwon.core.entry import SEARCHABLE, Entry
from hardwon.core.errors import StoreError
from hardwon.evidence.lesson_rows import LessonRow
from hardwon.evidence.opportunity import CAUGHT
from hardwon.evidence.report import Report
from hardwon.evidence.rules.records import RuleRow
from hardwon.store.workspace import Workspace
from hardwon.web.cache import cached, cached_cases, cached_report, cached_shelved
from hardwon.web.forms import PageNumber, paged
from hardwon.web.place import Area, opened
from hardwon.web.render import page
from hardwon.web.rule_rows import shown_rules, standing_rules

router = APIRouter()

_RULES_SHOWN = 5
_NUMBERS = ("delivered", "caught", "missed", "did_not_run")


@dataclass(frozen=True, slots=True)
class Memory:
    cases: Sequence[Case]  # Overdue first, then by severity.
    today: str
    lessons: Mapping[str, Sequence[Entry]]  # By case, oldest first.
    learned: Sequence[Entry]  # In the last seven days, newest first.
    assessed_at: str | None
    rules: Sequence[RuleRow]
    counts: Mapping[str, LessonRow]  # By lesson.
    left_standing: int  # Catches that the agent did not mend.
    guards: int  # In force.
    unread: str | None  # Why there are no counts, if so.
    problems: Sequence[str]


class MemoryArea(Area):
    """Reads the rules' rows and the cases, with their lessons and counts."""

    def memory(self) -> Memory:
        workspace = self.workspace
        listed, shelved = cached_cases(workspace), cached_shelved(workspace)
        lessons: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in shelved:
            if entry.lesson.case:
                lessons[entry.lesson.case].append(entry)
        since = (datetime.now(UTC) - timedelta(days=7)).isoformat()
        learned = [it for it in shelved if it.status in SEARCHABLE and (it.lesson.created or "") >= since]
        report, unread = None, None
        try:
            report = cached_report(workspace, only_counts=True)
        except StoreError as error:  # The cases are in git, and can still be shown.
            unread = error.on_page
        return Memory(
            listed.cases,
            listed.today,
            lessons,
            learned[::-1],
            report.assessed_at if report else None,
            standing_rules(workspace, report) if report else [],
            {row.lesson: row for row in report.lessons} if report else {},
            _left_standing(workspace, report) if report else 0,
            len(workspace.index.guard_rows()),
            unread,
            listed.problems,
        )


ThisArea = Annotated[MemoryArea, opened(MemoryArea)]


@router.get("/")
def home(
    request: Request,
    area: ThisArea,
    show: Literal["all", "unresolved", "resolved"] = "all",
    number: PageNumber = 1,
) -> Response:
    memory = area.memory()
    cases = sorted(memory.cases, key=lambda case: not (case.state != "resolved" and came_back(case)))
    groups = {
        "all": cases,
        "unresolved": [case for case in cases if case.state != "resolved"],
        "resolved": [case for case in cases if case.state == "resolved"],
    }

    def counts_of(case: Case) -> dict[str, int]:
        rows = (memory.counts.get(entry.lesson.id) for entry in memory.lessons.get(case.id, ()))
        return _summed([row for row in rows if row])

    return page(
        request,
        "memory/home.html",
        memory=memory,
        rules=shown_rules(memory.rules, _RULES_SHOWN),
        show=show,
        sizes={name: len(group) for name, group in groups.items()},
        listed=paged(groups[show], number),
        totals=_summed(list(memory.counts.values())),
        counts_of=counts_of,
        came_back=came_back,
        severities=SEVERITIES,
    )


def came_back(case: Case) -> bool:
    """It was reopened, or it is an older case's defect in a new place."""
    return bool(case.linked_from) or any(event.data["decision"] == "reopen" for event in case.comparisons)


def _left_standing(workspace: Workspace, report: Report) -> int:
    def count() -> int:
        opportunities = (each for cell in report.cells for each in cell.opportunities)
        return sum(each.outcome == CAUGHT and each.mended is False for each in opportunities)

    return cached(workspace, "left standing", report.assessed_at, count)


def _summed(rows: Sequence[LessonRow]) -> dict[str, int]:
    return {name: sum(getattr(row, name) for row in rows) for name in _NUMBERS}
