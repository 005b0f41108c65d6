"""The home page: did it change anything?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Protocol

from fastapi import APIRouter, Request, Response

from hardwon.cases.records import SEVERITIES, Case
from hardwon.core.entry import Entry
from hardwon.web.forms import PageNumber, paged
from hardwon.web.pages.evidence import Counted
from hardwon.web.place import area
from hardwon.web.render import page

router = APIRouter()

_NUMBERS = ("delivered", "caught", "missed", "did_not_run")


@dataclass(frozen=True, slots=True)
class Memory:
    cases: Sequence[Case]  # Overdue first, then by severity.
    today: str
    lessons: Mapping[str, Sequence[Entry]]  # By case, oldest first.
    learned: Sequence[Entry]  # In the last seven days, newest first.
    assessed_at: str | None
    counts: Mapping[str, Counted]  # By lesson.
    guards: int  # In force.
    unread: str | None  # Why there are no counts, if so.
    problems: Sequence[str]


class MemoryData(Protocol):
    def memory(self) -> Memory: ...


@router.get("/")
def home(
    request: Request,
    data: Annotated[MemoryData, area("memory")],
    show: Literal["all", "unresolved", "resolved"] = "all",
    number: PageNumber = 1,
) -> Response:
    memory = data.memory()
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


def _summed(rows: Sequence[Counted]) -> dict[str, int]:
    return {name: sum(getattr(row, name) for row in rows) for name in _NUMBERS}
