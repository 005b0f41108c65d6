"""One case: its prevention, and its cause and remedy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response

from hardwon.cases import decisions, timeline
from hardwon.cases.change import CaseChange, Explanation
from hardwon.cases.records import SEVERITIES, Case, unfinished
from hardwon.cases.recurrence_rule import settled_by
from hardwon.cases.sighting import Sighting
from hardwon.cases.sightings import note_by_hand, stored_sightings
from hardwon.cases.storage import read_case
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, StoreError
from hardwon.core.guard import MODES, TYPES
from hardwon.core.review import Decision, Review, standing
from hardwon.evidence.hit_lines import HitLines
from hardwon.evidence.judgements import add_outcome
from hardwon.evidence.opportunity import OUTCOMES, Opportunity
from hardwon.evidence.receipts import KINDS
from hardwon.evidence.report import Report
from hardwon.inbox.items import settle
from hardwon.learn.case_lesson import draft_lesson
from hardwon.lessons.authoring import rooted
from hardwon.lessons.came_back import decide_recurrence
from hardwon.lessons.decided import Settled
from hardwon.library.pages import pages_naming
from hardwon.store.ledger.database import open_ledger
from hardwon.web import notices
from hardwon.web.cache import cached, cached_report, cached_shelved
from hardwon.web.forms import Form, PageNumber, Posted, paged
from hardwon.web.guard_form import posted_guard
from hardwon.web.lesson_card import LessonCard, lesson_card
from hardwon.web.pages.memory import came_back
from hardwon.web.permissions import changes, needs
from hardwon.web.place import Area, opened
from hardwon.web.render import done, page, url

router = APIRouter()
_DECISIONS: tuple[Decision, ...] = ("admit", "reject", "flag")
_RECEIPTS = [kind for kind in KINDS if kind != "guard-ran"]  # The outcomes stand for that kind.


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


class CaseArea(Area):
    """Reads and changes a case, its lessons and its sightings."""

    def view(self, id: str, *, whole: bool) -> CaseView:
        """`whole` adds what takes a search of the tree."""
        workspace = self.workspace
        case = timeline.find_case(workspace, id)
        entries = [entry for entry in cached_shelved(workspace) if entry.lesson.case == case.id][::-1]
        receipts: list[dict[str, int]] = [{} for _ in entries]
        report, unread, sightings = None, None, []
        try:
            with open_ledger(workspace.layout) as ledger:
                receipts = [
                    {kind: ledger.count((kind,), lesson=it.lesson.id) for kind in _RECEIPTS} for it in entries
                ]
                stored = ledger.count(("sighting",))
                sightings = cached(workspace, "sightings", stored, lambda: stored_sightings(ledger))
            report = cached_report(workspace, only_counts=True)
        except StoreError as error:  # The case and its lessons are in git, and can still be reviewed.
            unread = error.on_page
        return CaseView(
            case,
            case.is_overdue(date.today().isoformat()),
            [self._prevention(*each, report, whole) for each in zip(entries, receipts, strict=True)],
            # One outside its scope may be the defect come back in a new place.
            [it for it in reversed(sightings) if it.case == case.id or it.has_signature_of(case)],
            report.assessed_at if report else None,
            unread,
            pages_naming(workspace, case.id) if whole else None,
            [str(problem) for problem in read_case(workspace.layout, case.id)[1]],
        )

    def _prevention(
        self, entry: Entry, receipts: dict[str, int], report: Report | None, whole: bool
    ) -> Prevention:
        lesson = entry.lesson
        cells = report.of_lesson(lesson.id).cells if report else []
        outcomes = sum((cell.outcomes for cell in cells), Counter[str]())
        return Prevention(
            lesson_card(self.workspace, self.actor, entry, whole=whole),
            standing(self.workspace.shelf_of(lesson).reviews(lesson.id)[0]).decided,
            receipts,
            {outcome: outcomes[outcome] for outcome in OUTCOMES},
            [each for cell in cells for each in cell.opportunities],
        )

    def code_of(self, sightings: Sequence[Sighting]) -> Mapping[str, str | None]:
        """By id, the line of code that each names, where it can be found."""
        lines = HitLines(self.workspace.layout)
        return {it.id: lines.line(it.path, it.hash, commit=it.commit) for it in sightings}

    def open(self, fields: Mapping[str, Any]) -> str:
        """Returns the new case's id."""
        given = self._parsed(fields)
        given.pop("repository", None)
        return timeline.open_case(self.workspace, self.actor, **given).id

    def change(self, id: str, fields: Mapping[str, Any], seen: str) -> CaseChange:
        return decisions.change_details(self.workspace, self.actor, id, self._parsed(fields), seen=seen)

    def _parsed(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        signature = timeline.parse_signature(fields["signature"]) if fields["signature"] else None
        return {**fields, "paths": rooted(self.workspace, fields["paths"]), "signature": signature}

    def explain(self, id: str, typed: Explanation) -> CaseChange:
        return decisions.explain(self.workspace, self.actor, id, typed)

    def resolve(self, id: str, reason: str, seen: str) -> CaseChange:
        return decisions.resolve(self.workspace, self.actor, id, reason=reason, seen=seen)

    def draft(self, id: str, trigger: str, guard: Mapping[str, object]) -> tuple[str, bool]:
        """The lesson's id, and whether it changed."""
        written = draft_lesson(self.workspace, self.actor, id, trigger=trigger, guard=guard)
        return written.entry.lesson.id, written.changed

    def review(self, lesson: str, decision: Decision, seen: str, reason: str) -> list[Settled]:
        id = self.workspace.find(lesson).lesson.id
        return settle(self.workspace, self.actor, decision, [id], reason=reason, seen={id: seen})

    def add_outcome(self, lesson: str, outcome: str, given: Mapping[str, str | None]) -> str:
        """Like `sight` and `compare`, it says what changed."""
        return add_outcome(self.workspace, self.actor, lesson, outcome, **given).notice

    def sight(self, id: str, path: str, line: int | None, message: str) -> str:
        where = self.workspace.relative(path) if path else None
        return note_by_hand(self.workspace, case=id, path=where, line=line, message=message).notice

    def compare(self, id: str, sighting: str, *, dismiss: str | None, vouch: str | None) -> str:
        workspace, actor = self.workspace, self.actor
        return decide_recurrence(workspace, actor, id, sighting, dismiss=dismiss, vouch=vouch).notice


ThisArea = Annotated[CaseArea, opened(CaseArea)]


@router.get("/case")
def show(
    request: Request,
    area: ThisArea,
    id: str,
    tab: Literal["prevention", "cause"] = "prevention",
    whole: bool = False,
    number: PageNumber = 1,
) -> Response:
    view = area.view(id, whole=whole)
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
        code=area.code_of(sightings.rows) if tab == "prevention" else {},
        compared=last,
        settled_by=settled_by,
        choices={"severities": SEVERITIES, "outcomes": OUTCOMES, "types": TYPES, "modes": MODES},
    )


@router.post("/case/save", dependencies=[changes("review")])
def save(request: Request, area: ThisArea, form: Posted) -> Response:
    fields: dict[str, Any] = {name: form.text(name) for name in ("title", "severity", "due", "signature")}
    fields["paths"] = form.lines("paths")
    if form.text("repository"):
        fields["repository"] = form.text("repository")
    if form.text("id"):
        return _back(request, form, area.change(form.text("id"), fields, form.text("seen")).notice, "cause")
    opened = url("/case", id=area.open(fields), tab="cause")
    return done(request, opened, "The case is open. Say what went wrong.")


@router.post("/case/cause", dependencies=[changes("review")])
def cause(request: Request, area: ThisArea, form: Posted) -> Response:
    typed = replace(_explanation(form), confirmed=form.flag("confirmed"))
    return _back(request, form, area.explain(form.text("id"), typed).notice, "cause")


@router.post("/case/remedy", dependencies=[changes("review")])
def remedy(request: Request, area: ThisArea, form: Posted) -> Response:
    typed = replace(_explanation(form), verified=form.flag("verified"))
    return _back(request, form, area.explain(form.text("id"), typed).notice, "cause")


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


@router.post("/case/resolve", dependencies=[changes("review")])
def resolve(request: Request, area: ThisArea, form: Posted) -> Response:
    return _back(request, form, area.resolve(form.text("id"), form.text("reason"), form.text("seen")).notice)


@router.post("/case/draft", dependencies=[changes("review")])
def draft(request: Request, area: ThisArea, form: Posted) -> Response:
    guard = {name: form.raw(name) for name in ("language", "bad", "good", "unless") if form.text(name)}
    if form.text("pattern"):
        guard = posted_guard(form, form.text("type"))
    lesson, changed = area.draft(form.text("id"), form.text("trigger"), guard)
    if not changed:
        return _back(request, form, f"Nothing changed: {lesson} already says that.")
    return _back(request, form, f"Drafted {lesson}. Agents get it once it is admitted.")


@router.post("/case/review", dependencies=[changes("review")])
def review(request: Request, area: ThisArea, form: Posted) -> Response:
    lesson, seen = form.text("lesson"), form.text("seen")
    decision = next((each for each in _DECISIONS if each == form.text("decision")), None)
    if decision is None or not seen:
        raise HardwonError("A review takes a decision, and the version that you read.", "Reload the page.")
    settled = area.review(lesson, decision, seen, form.text("reason"))
    return _back(request, form, notices.decided(settled, decision))


@router.post("/case/receipt", dependencies=[needs("review")])
def receipt(request: Request, area: ThisArea, form: Posted) -> Response:
    given = {name: form.text(name) or None for name in ("attempt", "sighting", "agent", "reason")}
    return _back(request, form, area.add_outcome(form.text("lesson"), form.text("outcome"), given))


@router.post("/case/sighting", dependencies=[changes("review")])
def sighting(request: Request, area: ThisArea, form: Posted) -> Response:
    line = form.text("line")
    if line and not (line.isdecimal() and len(line) < 10 and int(line)):
        raise HardwonError("The line is not a number from 1 up.", "Correct it, or leave it empty.")
    note = area.sight(form.text("id"), form.text("path"), int(line) if line else None, form.text("message"))
    return _back(request, form, note)


@router.post("/case/compare", dependencies=[changes("review")])
def compare(request: Request, area: ThisArea, form: Posted) -> Response:
    dismiss = form.text("reason") if form.flag("dismiss") else None
    vouch = form.text("reason") if form.flag("came_back") else None
    note = area.compare(form.text("id"), form.text("sighting"), dismiss=dismiss, vouch=vouch)
    return _back(request, form, note)


def _back(request: Request, form: Form, note: str, tab: str | None = None) -> Response:
    return done(request, url("/case", id=form.text("id"), tab=tab), note)
