"""The report: its rules and cells, drawn and tabled, and what lies behind each number."""

from __future__ import annotations

import heapq
import io
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from operator import attrgetter
from typing import Annotated, Any, Literal, TextIO

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from hardwon.core.errors import NotFoundError, StoreError
from hardwon.core.text import counted, digest
from hardwon.evidence.cells import CAVEAT, FEWEST, LABEL, Cell
from hardwon.evidence.counting.assessment import assess, assess_into
from hardwon.evidence.counting.assessment_store import open_assessed
from hardwon.evidence.export import records, write_records
from hardwon.evidence.hit_lines import HitLines
from hardwon.evidence.judgements import judge_hit
from hardwon.evidence.lesson_rows import LessonRow
from hardwon.evidence.opportunity import IN_DENOMINATOR, NOT_APPLICABLE
from hardwon.evidence.receipts import lesson_id
from hardwon.evidence.report import events_named, report_from
from hardwon.evidence.rules.records import RuleRow
from hardwon.learn.sweep.run import run_sweep
from hardwon.store.event_types import Kind
from hardwon.store.index.entries import entries_starting
from hardwon.store.ledger.database import open_ledger
from hardwon.store.ledger.events import Fact
from hardwon.web import charts
from hardwon.web.cache import cached, cached_report
from hardwon.web.event_words import EventInWords, in_words
from hardwon.web.forms import PAGE_SIZE, Paged, PageNumber, Posted, offset, paged
from hardwon.web.permissions import needs
from hardwon.web.place import Area, opened
from hardwon.web.render import done, page
from hardwon.web.rule_rows import shown_rules

router = APIRouter()

Grouping = Literal["cell", "lesson", "agent", "model", "task", "version"]
_RULES_A_PAGE = 15
_EVENTS_SHOWN = 12  # Of one opportunity.
_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}


@dataclass(frozen=True, slots=True)
class Figures:
    assessed_at: str | None
    lesson: str | None  # The full id, if they are one lesson's.
    rules: Sequence[RuleRow]
    cells: Sequence[Cell]
    lessons: Sequence[LessonRow]
    unchecked: Sequence[Mapping[str, Any]]
    untraced: Sequence[Mapping[str, Any]]
    days: Mapping[str, Mapping[str, int]]
    receipts_since: str | None = None
    over_quota: bool = False


class EvidenceArea(Area):
    """Reads the report, and the events behind it."""

    def figures(self, lesson: str | None, by: Sequence[str] | None) -> Figures:
        """As of the last assessment."""
        report = cached_report(self.workspace, by)
        if lesson:
            lesson = self._lesson_id(lesson)
            report = report.of_lesson(lesson)
            over_time = report.over_time
        else:
            over_time = cached(self.workspace, "days", report.assessed_at, lambda: report.over_time)
        days = {each["day"]: each["outcomes"] for each in over_time}
        return Figures(
            report.assessed_at,
            lesson,
            report.rules,
            report.cells,
            report.lessons,
            report.unchecked,
            report.untraced,
            days,
            receipts_since=report.receipts_since,
            over_quota=report.over_quota,
        )

    def events(self, ids: Sequence[str]) -> list[EventInWords]:
        lines = HitLines(self.workspace.layout)
        return [in_words(Fact(**event), lines.line) for event in events_named(self.workspace, ids)]

    def receipts(self, kind: Kind, lesson: str | None, number: int) -> Paged[dict[str, Any]]:
        """Newest first."""
        lesson = lesson and self._lesson_id(lesson)
        with open_ledger(self.workspace.layout) as ledger:
            total = ledger.count((kind,), lesson=lesson)
            number = max(1, min(number, -(-total // PAGE_SIZE)))
            newest = ledger.events((kind,), lesson=lesson, newest=offset(number + 1))
        rows = [asdict(event) | {"title": self._title(event.lesson)} for event in newest[offset(number) :]]
        return Paged(rows, number, total)

    def _title(self, id: str | None) -> str | None:
        entries = entries_starting(self.workspace.index, id) if id else []
        return next((entry.lesson.title for entry in entries if entry.lesson.id == id), None)

    def assess(self) -> list[str]:
        """Returns what else it changed, and the warnings."""
        assess(self.workspace)
        swept = run_sweep(self.workspace)
        if not cached_report(self.workspace).assessed_at:
            raise StoreError("The assessment cannot be kept, as .git is read-only.", "Run `hardwon report`.")
        if drafted := len(swept.proposed) + len(swept.revised):
            return [f"The sweep put {counted(drafted, 'item')} in the inbox.", *swept.warnings]
        return swept.warnings

    def judge(self, sighting: str, *, false: bool) -> str:
        """Says what changed."""
        judged = judge_hit(self.workspace, self.actor, sighting, false=false)
        assess(self.workspace)
        return judged.notice

    def export(self, file: TextIO, format: str) -> None:
        with open_assessed(self.workspace.layout) as store:
            assess_into(self.workspace, store)
            with store.reading():
                write_records(file, records(report_from(self.workspace, store), store), format)

    def _lesson_id(self, given: str) -> str:
        try:
            return self.workspace.find(given).lesson.id
        except NotFoundError:  # One that is gone is looked for in the ledger, which is slower.
            return lesson_id(self.workspace, given)


ThisArea = Annotated[EvidenceArea, opened(EvidenceArea)]


@router.get("/evidence")
def evidence(
    request: Request,
    area: ThisArea,
    lesson: str = "",
    by: Grouping = "cell",
    view: Literal["cells", "lessons", "unchecked", "untraced"] = "cells",
    number: PageNumber = 1,
    verdict: str = "",
    rules_page: Annotated[int, Query(ge=1, le=10**6)] = 1,
) -> Response:
    figures = _figures(area, lesson, by)
    cells = sorted(figures.cells, key=lambda cell: (-cell.denominator, -cell.unavailable))
    rows: Sequence[Any] = cells if view == "cells" else getattr(figures, view)
    totals: Counter[str] = Counter()
    for outcomes in figures.days.values():
        totals.update(outcomes)
    listed = paged(rows, number)
    sightings = [row["sighting"] for row in listed.rows] if view in ("unchecked", "untraced") else []
    code = {event.id: event.places[0].code for event in area.events(sightings) if event.places}
    return page(
        request,
        "evidence/report.html",
        code={id: code.get(id) for id in sightings},
        figures=figures,
        titles={row.lesson: row.title for row in figures.lessons},
        rules=shown_rules(figures.rules, _RULES_A_PAGE, rules_page, verdict),
        verdict=verdict,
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
    area: ThisArea,
    outcome: Annotated[list[str], Query(default_factory=list)],
    lesson: str = "",
    by: Grouping = "cell",
    cell: str = "",
    first: str = "",
    last: str = "9999",
    number: PageNumber = 1,
) -> Response:
    figures = _figures(area, lesson, by)
    cells = [each for each in figures.cells if not cell or _cell_id(each) == cell]
    if cell and not cells:
        raise NotFoundError("That row is no longer in the report.", "Open it from the Evidence page.")
    behind = [
        each
        for found in cells
        for each in found.opportunities
        if (not outcome or each.outcome in outcome) and (not first or first <= each.at[:10] <= last)
    ]
    number = paged(behind, number).number
    newest = heapq.nlargest(offset(number + 1), behind, key=attrgetter("at"))
    listed = Paged(newest[offset(number) :], number, len(behind))
    named = area.events([id for each in listed.rows for id in each.events[:_EVENTS_SHOWN]])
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
    area: ThisArea,
    kind: Literal["installed", "delivered", "exposed", "retrieved", "acknowledged", "used"],
    lesson: str = "",
    number: PageNumber = 1,
) -> Response:
    listed = area.receipts(kind, lesson or None, number)
    return page(request, "evidence/receipts.html", kind=kind, lesson=lesson, listed=listed)


@router.get("/evidence/export")
def export(area: ThisArea, format: Literal["jsonl", "csv"] = "jsonl") -> Response:
    """Written whole before any is sent, so that a failure is an error and not a short file."""
    file = io.TextIOWrapper(tempfile.TemporaryFile(), "utf-8", "replace", newline="")  # noqa: SIM115
    try:
        area.export(file, format)
        file.seek(0)
    except BaseException:
        file.close()
        raise

    def chunks() -> Iterator[str]:
        with file:
            yield from iter(lambda: file.read(1 << 16), "")

    name = {"Content-Disposition": f'attachment; filename="hardwon-records.{format}"'}
    return StreamingResponse(chunks(), media_type=_TYPES[format], headers=name)


@router.post("/evidence/assess", dependencies=[needs("review")])
def assess_now(request: Request, area: ThisArea, form: Posted) -> Response:
    return done(request, form.text("back"), " ".join(["Assessed.", *area.assess()]))


@router.post("/evidence/judge", dependencies=[needs("review")])
def judge(request: Request, area: ThisArea, form: Posted) -> Response:
    return done(request, form.text("back"), area.judge(form.text("sighting"), false=form.flag("false")))


def _figures(area: EvidenceArea, lesson: str, by: str) -> Figures:
    return area.figures(lesson or None, None if by == "cell" else [by])


def _cell_id(cell: Cell) -> str:
    return digest(ascii(tuple(cell.key)))
