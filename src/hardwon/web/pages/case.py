"""One case: its prevention, and its cause and remedy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Protocol

from fastapi import APIRouter, Request, Response

from hardwon.core.case import SEVERITIES, Case, unfinished
from hardwon.core.errors import HardwonError
from hardwon.core.guard import MODES, TYPES
from hardwon.core.opportunity import OUTCOMES, Opportunity
from hardwon.core.recurrence import settled_by
from hardwon.core.review import Review
from hardwon.core.sighting import Sighting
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

    def save(self, id: str | None, fields: Mapping[str, Any]) -> str:
        """Opens a case, or changes its details. Returns its id."""

    def cause(self, id: str, text: str, *, confirmed: bool) -> None: ...

    def remedy(self, id: str, text: str, *, verified: bool, evidence: str) -> None: ...

    def resolve(self, id: str, reason: str) -> None: ...

    def draft(self, id: str, trigger: str, guard: Mapping[str, str]) -> tuple[str, bool]:
        """The lesson's id, and whether it changed."""

    def review(self, lesson: str, decision: str, seen: str, reason: str) -> str:
        """The outcome, in words."""

    def add_outcome(self, lesson: str, outcome: str, given: Mapping[str, str | None]) -> Opportunity: ...

    def sight(self, id: str, path: str, line: int | None, message: str) -> None: ...

    def compare(self, id: str, sighting: str, dismiss: str | None) -> Mapping[str, Any]:
        """Has `decision` and `reason`."""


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
    return page(
        request,
        f"case/{tab}.html",
        view=view,
        case=case,
        tab=tab,
        came_back=came_back(case),
        lacks=list(unfinished(case)),
        sightings=paged(view.sightings, number),
        compared=last,
        settled_by=settled_by,
        choices={"severities": SEVERITIES, "outcomes": OUTCOMES, "types": TYPES, "modes": MODES},
    )


@router.post("/case/save")
def save(request: Request, data: Data, form: Posted) -> Response:
    fields: dict[str, Any] = {name: form.text(name) for name in ("title", "severity", "due")}
    fields |= {name: form.text(name) for name in ("signature", "repository") if form.text(name)}
    id = data.save(form.text("id") or None, fields | {"paths": form.lines("paths")})
    note = "Saved." if form.text("id") else "The case is open. Say what went wrong."
    return done(request, url("/case", id=id, tab="cause"), note)


@router.post("/case/cause")
def cause(request: Request, data: Data, form: Posted) -> Response:
    data.cause(form.text("id"), form.text("text"), confirmed=form.flag("confirmed"))
    return _back(request, form, "The cause is on record.", "cause")


@router.post("/case/remedy")
def remedy(request: Request, data: Data, form: Posted) -> Response:
    verified, evidence = form.flag("verified"), form.text("evidence")
    data.remedy(form.text("id"), form.text("text"), verified=verified, evidence=evidence)
    return _back(request, form, "The remedy is on record.", "cause")


@router.post("/case/resolve")
def resolve(request: Request, data: Data, form: Posted) -> Response:
    data.resolve(form.text("id"), form.text("reason"))
    return _back(request, form, "Resolved. The same defect in a later commit is a recurrence.")


@router.post("/case/draft")
def draft(request: Request, data: Data, form: Posted) -> Response:
    guard = {name: form.raw(name) for name in ("language", "bad", "good") if form.text(name)}
    if form.text("pattern"):
        guard |= {form.text("type"): form.raw("pattern"), "mode": form.text("mode") or MODES[0]}
    lesson, changed = data.draft(form.text("id"), form.text("trigger"), guard)
    note = (
        f"Drafted {lesson}. Agents get it once it is admitted." if changed else f"{lesson} already says that."
    )
    return _back(request, form, note)


@router.post("/case/review")
def review(request: Request, data: Data, form: Posted) -> Response:
    lesson, decision, seen = form.text("lesson"), form.text("decision"), form.text("seen")
    if decision not in ("admit", "reject", "flag") or not seen:
        raise HardwonError("A review takes a decision, and the version that you read.", "Reload the page.")
    return _back(request, form, f"{lesson}: {data.review(lesson, decision, seen, form.text('reason'))}.")


@router.post("/case/receipt")
def receipt(request: Request, data: Data, form: Posted) -> Response:
    outcome = form.text("outcome")
    given = {name: form.text(name) or None for name in ("attempt", "sighting", "agent", "reason")}
    now = data.add_outcome(form.text("lesson"), outcome, given)
    note = f"Recorded by hand: {outcome} in attempt {now.attempt}."
    if now.outcome != outcome:
        note += f" It still counts as {now.outcome}, which comes first: {now.reason}."
    return _back(request, form, note)


@router.post("/case/sighting")
def sighting(request: Request, data: Data, form: Posted) -> Response:
    line = form.text("line")
    if line and not (line.isdecimal() and len(line) < 10 and int(line)):
        raise HardwonError("The line is not a number from 1 up.", "Correct it, or leave it empty.")
    data.sight(form.text("id"), form.text("path"), int(line) if line else None, form.text("message"))
    return _back(request, form, "The sighting is on record.")


@router.post("/case/compare")
def compare(request: Request, data: Data, form: Posted) -> Response:
    dismiss = form.text("reason") if form.flag("dismiss") else None
    said = data.compare(form.text("id"), form.text("sighting"), dismiss)
    verdicts = {"reopen": "It came back", "link-new": "It came back elsewhere, and has a new case"}
    return _back(request, form, f"{verdicts.get(said['decision'], 'No recurrence')}: {said['reason']}.")


def _back(request: Request, form: Form, note: str, tab: str | None = None) -> Response:
    return done(request, url("/case", id=form.text("id"), tab=tab), note)
