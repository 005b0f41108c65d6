"""One case: its prevention, and its cause and remedy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Protocol

from fastapi import APIRouter, Request, Response

from hardwon.cases.change import CaseChange, Explanation
from hardwon.cases.records import SEVERITIES, Case, unfinished
from hardwon.cases.recurrence_rule import settled_by
from hardwon.cases.sighting import Sighting
from hardwon.core.errors import HardwonError
from hardwon.core.guard import MODES, TYPES
from hardwon.core.review import Review
from hardwon.evidence.opportunity import OUTCOMES, Opportunity
from hardwon.lessons.decided import Settled
from hardwon.web import notices
from hardwon.web.forms import Form, PageNumber, Posted, paged
from hardwon.web.pages.inbox import LessonCard
from hardwon.web.pages.memory import came_back
from hardwon.web.place import area
from hardwon.web.render import done, page, url

router = APIRouter()


@dataclass(frozen=True, slots=True)
class Prevention:
    card: LessonCard
    review: Review | None  # The one that set the lesson's status.
    receipts: Mapping[str, int]
    outcomes: Mapping[str, int]  # As of the last assessment.
    opportunities: Sequence[Opportunity]  # Without the clean runs.


@dataclass(frozen=True, slots=True)
class CaseView:
    case: Case
    overdue: bool
    prevention: Sequence[Prevention]  # Newest first.
    sightings: Sequence[Sighting]  # Newest first, without the guards' catches.
    assessed_at: str | None
    unread: str | None  # Why there are no receipts and sightings, if so.
    pages: Sequence[Mapping[str, Any]] | None  # Those that name it. None unless the whole was asked for.
    problems: Sequence[str]


class CaseData(Protocol):
    def view(self, id: str, *, whole: bool) -> CaseView:
        """`whole` adds what takes a search of the tree."""

    def code_of(self, sightings: Sequence[Sighting]) -> Mapping[str, str | None]:
        """By id, the line of code that each names, where it can be found."""

    def open(self, fields: Mapping[str, Any]) -> str:
        """Returns the new case's id."""

    def change(self, id: str, fields: Mapping[str, Any], seen: str) -> CaseChange: ...

    def explain(self, id: str, typed: Explanation) -> CaseChange: ...

    def resolve(self, id: str, reason: str, seen: str) -> CaseChange: ...

    def draft(self, id: str, trigger: str, guard: Mapping[str, str]) -> tuple[str, bool]:
        """The lesson's id, and whether it changed."""

    def review(self, lesson: str, decision: str, seen: str, reason: str) -> list[Settled]: ...

    def add_outcome(self, lesson: str, outcome: str, given: Mapping[str, str | None]) -> str:
        """Like the two below, it says what changed."""

    def sight(self, id: str, path: str, line: int | None, message: str) -> str: ...

    def compare(self, id: str, sighting: str, *, dismiss: str | None, vouch: str | None) -> str: ...


Data = Annotated[CaseData, area("case")]


@router.get("/case")
def show(
    request: Request,
    data: Data,
    id: str,
    tab: Literal["prevention", "cause"] = "prevention",
    whole: bool = False,
    number: PageNumber = 1,
) -> Response:
    view = data.view(id, whole=whole)
    case = view.case
    last = {event.data["sighting"]: event for event in case.comparisons}
    sightings = paged(view.sightings, number)
    return page(
        request,
        f"case/{tab}.html",
        view=view,
        case=case,
        tab=tab,
        came_back=came_back(case),
        lacks=list(unfinished(case)),
        sightings=sightings,
        code=data.code_of(sightings.rows) if tab == "prevention" else {},
        compared=last,
        settled_by=settled_by,
        choices={"severities": SEVERITIES, "outcomes": OUTCOMES, "types": TYPES, "modes": MODES},
    )


@router.post("/case/save")
def save(request: Request, data: Data, form: Posted) -> Response:
    fields: dict[str, Any] = {name: form.text(name) for name in ("title", "severity", "due", "signature")}
    fields["paths"] = form.lines("paths")
    if form.text("repository"):
        fields["repository"] = form.text("repository")
    if form.text("id"):
        return _back(request, form, data.change(form.text("id"), fields, form.text("seen")).notice, "cause")
    opened = url("/case", id=data.open(fields), tab="cause")
    return done(request, opened, "The case is open. Say what went wrong.")


@router.post("/case/cause")
def cause(request: Request, data: Data, form: Posted) -> Response:
    typed = replace(_explanation(form), confirmed=form.flag("confirmed"))
    return _back(request, form, data.explain(form.text("id"), typed).notice, "cause")


@router.post("/case/remedy")
def remedy(request: Request, data: Data, form: Posted) -> Response:
    typed = replace(_explanation(form), verified=form.flag("verified"))
    return _back(request, form, data.explain(form.text("id"), typed).notice, "cause")


def _explanation(form: Form) -> Explanation:
    """The cause and the remedy share one form, so that saving either loses nothing of the other."""

    def sent(name: str) -> str | None:
        return form.text(name) if form.each(name) else None

    return Explanation(
        cause=sent("cause"),
        remedy=sent("remedy"),
        evidence=sent("evidence"),
        seen_cause=form.text("seen_cause"),
        seen_remedy=form.text("seen_remedy"),
    )


@router.post("/case/resolve")
def resolve(request: Request, data: Data, form: Posted) -> Response:
    return _back(request, form, data.resolve(form.text("id"), form.text("reason"), form.text("seen")).notice)


@router.post("/case/draft")
def draft(request: Request, data: Data, form: Posted) -> Response:
    guard = {name: form.raw(name) for name in ("language", "bad", "good") if form.text(name)}
    if form.text("pattern"):
        guard |= {form.text("type"): form.raw("pattern"), "mode": form.text("mode") or MODES[0]}
    lesson, changed = data.draft(form.text("id"), form.text("trigger"), guard)
    if not changed:
        return _back(request, form, f"Nothing changed: {lesson} already says that.")
    return _back(request, form, f"Drafted {lesson}. Agents get it once it is admitted.")


@router.post("/case/review")
def review(request: Request, data: Data, form: Posted) -> Response:
    lesson, decision, seen = form.text("lesson"), form.text("decision"), form.text("seen")
    if decision not in ("admit", "reject", "flag") or not seen:
        raise HardwonError("A review takes a decision, and the version that you read.", "Reload the page.")
    settled = data.review(lesson, decision, seen, form.text("reason"))
    return _back(request, form, notices.decided(settled, decision))


@router.post("/case/receipt")
def receipt(request: Request, data: Data, form: Posted) -> Response:
    given = {name: form.text(name) or None for name in ("attempt", "sighting", "agent", "reason")}
    return _back(request, form, data.add_outcome(form.text("lesson"), form.text("outcome"), given))


@router.post("/case/sighting")
def sighting(request: Request, data: Data, form: Posted) -> Response:
    line = form.text("line")
    if line and not (line.isdecimal() and len(line) < 10 and int(line)):
        raise HardwonError("The line is not a number from 1 up.", "Correct it, or leave it empty.")
    note = data.sight(form.text("id"), form.text("path"), int(line) if line else None, form.text("message"))
    return _back(request, form, note)


@router.post("/case/compare")
def compare(request: Request, data: Data, form: Posted) -> Response:
    dismiss = form.text("reason") if form.flag("dismiss") else None
    vouch = form.text("reason") if form.flag("came_back") else None
    note = data.compare(form.text("id"), form.text("sighting"), dismiss=dismiss, vouch=vouch)
    return _back(request, form, note)


def _back(request: Request, form: Form, note: str, tab: str | None = None) -> Response:
    return done(request, url("/case", id=form.text("id"), tab=tab), note)
