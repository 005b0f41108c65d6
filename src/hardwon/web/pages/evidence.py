"""The report: its cells, drawn and tabled, and what lies behind each number."""

from __future__ import annotations

import heapq
import io
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Annotated, Any, Literal, Protocol, TextIO

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from hardwon.core.errors import NotFoundError
from hardwon.core.text import digest
from hardwon.evidence.cells import CAVEAT, FEWEST, LABEL, Cell
from hardwon.evidence.opportunity import IN_DENOMINATOR, NOT_APPLICABLE
from hardwon.web import charts
from hardwon.web.event_words import EventInWords
from hardwon.web.forms import Paged, PageNumber, Posted, offset, paged
from hardwon.web.place import area
from hardwon.web.render import done, page

router = APIRouter()

Grouping = Literal["cell", "lesson", "agent", "model", "task", "version"]
_EVENTS_SHOWN = 12  # Of one opportunity.
_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}


class Counted(Protocol):
    """A lesson's row in the report."""

    lesson: str
    title: str | None
    delivered: int
    caught: int
    missed: int
    did_not_run: int
    retire: dict[str, str]


@dataclass(frozen=True, slots=True)
class Figures:
    assessed_at: str | None
    lesson: str | None  # The full id, if they are one lesson's.
    cells: Sequence[Cell]
    lessons: Sequence[Counted]
    unchecked: Sequence[Mapping[str, Any]]
    untraced: Sequence[Mapping[str, Any]]
    days: Mapping[str, Mapping[str, int]]
    receipts_since: str | None = None
    over_quota: bool = False


class EvidenceData(Protocol):
    def figures(self, lesson: str | None, by: Sequence[str] | None) -> Figures:
        """As of the last assessment."""

    def events(self, ids: Sequence[str]) -> list[EventInWords]: ...

    def receipts(self, kind: str, lesson: str | None, number: int) -> Paged[dict[str, Any]]:
        """Newest first."""

    def assess(self) -> list[str]:
        """Returns what else it changed, and the warnings."""

    def judge(self, sighting: str, *, false: bool) -> str:
        """Says what changed."""

    def export(self, file: TextIO, format: str) -> None: ...


Data = Annotated[EvidenceData, area("evidence")]


@router.get("/evidence")
def evidence(
    request: Request,
    data: Data,
    lesson: str = "",
    by: Grouping = "cell",
    view: Literal["cells", "lessons", "unchecked", "untraced"] = "cells",
    number: PageNumber = 1,
) -> Response:
    figures = _figures(data, lesson, by)
    cells = sorted(figures.cells, key=lambda cell: (-cell.denominator, -cell.unavailable))
    rows: Sequence[Any] = cells if view == "cells" else getattr(figures, view)
    totals: Counter[str] = Counter()
    for outcomes in figures.days.values():
        totals.update(outcomes)
    listed = paged(rows, number)
    sightings = [row["sighting"] for row in listed.rows] if view in ("unchecked", "untraced") else []
    code = {event.id: event.places[0].code for event in data.events(sightings) if event.places}
    return page(
        request,
        "evidence/report.html",
        code={id: code.get(id) for id in sightings},
        figures=figures,
        titles={row.lesson: row.title for row in figures.lessons},
        view=view,
        by=by,
        listed=listed,
        totals=totals,
        bars=charts.bars(figures.days, (figures.assessed_at or "")[:10]),
        drawn=charts.DRAWN,
        cell_id=_cell_id,
        rule={"label": LABEL, "caveat": CAVEAT, "fewest": FEWEST, "known": IN_DENOMINATOR},
    )


@router.get("/evidence/events")
def events(
    request: Request,
    data: Data,
    outcome: Annotated[list[str], Query(default_factory=list)],
    lesson: str = "",
    by: Grouping = "cell",
    cell: str = "",
    first: str = "",
    last: str = "9999",
    number: PageNumber = 1,
) -> Response:
    figures = _figures(data, lesson, by)
    cells = [each for each in figures.cells if not cell or _cell_id(each) == cell]
    if cell and not cells:
        raise NotFoundError("That cell is no longer in the report.", "Open it from the Evidence page.")
    behind = [
        each
        for found in cells
        for each in found.opportunities
        if (not outcome or each.outcome in outcome) and (not first or first <= each.at[:10] <= last)
    ]
    number = paged(behind, number).number
    newest = heapq.nlargest(offset(number + 1), behind, key=attrgetter("at"))
    listed = Paged(newest[offset(number) :], number, len(behind))
    named = data.events([id for each in listed.rows for id in each.events[:_EVENTS_SHOWN]])
    wanted = cells if NOT_APPLICABLE in (outcome or [NOT_APPLICABLE]) else []
    return page(
        request,
        "evidence/events.html",
        figures=figures,
        titles={row.lesson: row.title for row in figures.lessons},
        outcomes=outcome,
        listed=listed,
        events={event.id: event for event in named},
        most=_EVENTS_SHOWN,
        clean=sum(it.outcomes.total() - len(it.opportunities) for it in wanted),
    )


@router.get("/evidence/receipts")
def receipts(
    request: Request,
    data: Data,
    kind: Literal["installed", "delivered", "exposed", "retrieved", "acknowledged", "used"],
    lesson: str = "",
    number: PageNumber = 1,
) -> Response:
    listed = data.receipts(kind, lesson or None, number)
    return page(request, "evidence/receipts.html", kind=kind, lesson=lesson, listed=listed)


@router.get("/evidence/export")
def export(data: Data, format: Literal["jsonl", "csv"] = "jsonl") -> Response:
    """Written whole before any is sent, so that a failure is an error and not a short file."""
    file = io.TextIOWrapper(tempfile.TemporaryFile(), "utf-8", "replace", newline="")  # noqa: SIM115
    try:
        data.export(file, format)
        file.seek(0)
    except BaseException:
        file.close()
        raise

    def chunks() -> Iterator[str]:
        with file:
            yield from iter(lambda: file.read(1 << 16), "")

    name = {"Content-Disposition": f'attachment; filename="hardwon-records.{format}"'}
    return StreamingResponse(chunks(), media_type=_TYPES[format], headers=name)


@router.post("/evidence/assess")
def assess(request: Request, data: Data, form: Posted) -> Response:
    return done(request, form.text("back"), " ".join(["Assessed.", *data.assess()]))


@router.post("/evidence/judge")
def judge(request: Request, data: Data, form: Posted) -> Response:
    return done(request, form.text("back"), data.judge(form.text("sighting"), false=form.flag("false")))


def _figures(data: EvidenceData, lesson: str, by: str) -> Figures:
    return data.figures(lesson or None, None if by == "cell" else [by])


def _cell_id(cell: Cell) -> str:
    return digest(ascii(tuple(cell.key)))
