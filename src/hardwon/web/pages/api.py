"""The JSON API."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query
from fastapi.security import HTTPBearer

from hardwon.cases import timeline
from hardwon.cases.records import STATES
from hardwon.core import lesson
from hardwon.core.errors import HardwonError
from hardwon.core.item import SCOPES
from hardwon.delivery.preview import preview
from hardwon.delivery.recorded import told_to
from hardwon.evidence import cells
from hardwon.evidence.case_outcome import case_file
from hardwon.evidence.counting.assessment import assess
from hardwon.evidence.counting.assessment_store import open_assessed
from hardwon.evidence.receipts import lesson_id
from hardwon.evidence.report import report as read_report
from hardwon.inbox.lesson_details import lesson_details
from hardwon.learn.sweep.run import run_sweep
from hardwon.lessons import authoring, catalogue
from hardwon.library.pages import pages_naming
from hardwon.search import ranking
from hardwon.search.near import near as lessons_near
from hardwon.store.index import entries
from hardwon.web import api_models as models
from hardwon.web.permissions import changes, needs
from hardwon.web.place import Area, opened

Json = dict[str, Any]
Filters = Mapping[str, Sequence[str]]
_NOT_THE_CALLERS = ("id", "author", "attempt", "branch", "created")


class ApiArea(Area):
    """The answers are those of the commands' --json."""

    def lessons(self, filters: Filters, offset: int, limit: int) -> Json:
        found = catalogue.list_lessons(self.workspace, entries.Filters(**filters))
        shown = [entry.to_json() for entry in found[offset : offset + limit]]
        return {"lessons": shown, "total": len(found), "warnings": self._place.problems()}

    def lesson(self, id: str) -> Json:
        return lesson_details(self.workspace, id).to_json()

    def propose(self, fields: Json) -> Json:
        given = {name: value for name, value in fields.items() if name not in _NOT_THE_CALLERS}
        return authoring.add(self.workspace, self.actor, given).entry.to_json()

    def near(self, paths: Sequence[str]) -> Json:
        found = lessons_near(self.workspace, [self.workspace.relative(path) for path in paths])
        return {"lessons": [each.entry.to_json() | {"why": each.why} for each in found]}

    def search(self, query: str, filters: Filters, limit: int) -> Json:
        found = ranking.search(self.workspace, query, filters=entries.Filters(**filters), limit=limit)
        lessons = [entry.to_json() for entry in found.entries]
        return {"lessons": lessons, "by_meaning": found.by_meaning, "notice": found.notice}

    def cases(self, states: Sequence[str], offset: int, limit: int) -> Json:
        listed = timeline.list_cases(self.workspace, states=states).to_json()
        cases = listed["cases"]
        return {"cases": cases[offset : offset + limit], "total": len(cases), "warnings": listed["warnings"]}

    def case(self, id: str) -> Json:
        file = case_file(self.workspace, id)
        return file.to_json() | {"pages": pages_naming(self.workspace, file.case.id)}

    def preview(self, **occasion: Any) -> Json:
        return preview(self.workspace, **occasion).to_json()

    def told(self, attempt: str) -> Json:
        return told_to(self.workspace.layout, attempt).to_json()

    def assessment(self, *, run: bool) -> Json:
        if run:
            assess(self.workspace)
            run_sweep(self.workspace)
        with open_assessed(self.workspace.layout) as store:
            return {"assessed_at": store.get("at")}

    def report(self, by: Sequence[str], lesson: str | None) -> Json:
        found = read_report(self.workspace, by=by or None)
        return (found.of_lesson(lesson_id(self.workspace, lesson)) if lesson else found).to_json()


router = APIRouter(
    prefix="/api",
    # Only for the document: the token is checked before any route is reached.
    dependencies=[Depends(HTTPBearer(auto_error=False))],
    responses={status: {"model": models.Failure} for status in (400, 401, 403, 404, 409, 413, 422, 500)},
)
ThisArea = Annotated[ApiArea, opened(ApiArea)]
Several = Annotated[list[str], Query(default_factory=list)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=1000)]


def _among(name: str, given: Sequence[str], known: Sequence[str]) -> Sequence[str]:
    if unknown := [each for each in given if each not in known]:
        raise HardwonError(f"`{unknown[0][:40]}` is no {name}.", f"Use one of: {', '.join(known)}.")
    return given


def _filters(status: Several, kind: Several, scope: Several, tag: Several) -> Filters:
    return {
        "statuses": _among("status", status, lesson.STATUSES),
        "kinds": _among("kind", kind, (*lesson.KINDS, "skill")),
        "scopes": _among("scope", scope, SCOPES),
        "tags": tag,
    }


Filtered = Annotated[Filters, Depends(_filters)]


@router.get("/lessons", response_model=models.LessonPage)
def list_lessons(area: ThisArea, filters: Filtered, offset: Offset = 0, limit: Limit = 100) -> Json:
    return area.lessons(filters, offset, limit)


@router.post(
    "/lessons", response_model=models.Lesson, status_code=201, dependencies=[changes("memory:ingest")]
)
def propose_lesson(area: ThisArea, fields: models.NewLesson) -> Json:
    """It reaches agents once a person has admitted it."""
    return area.propose(fields.model_dump(exclude_none=True))


@router.get("/lessons/{id:path}", response_model=models.Lesson)
def show_lesson(area: ThisArea, id: str) -> Json:
    """Write the `#` of a section's id as `%23`."""
    return area.lesson(id)


@router.get("/near", response_model=models.Lessons)
def near(area: ThisArea, path: Annotated[list[str], Query(min_length=1, max_length=100)]) -> Json:
    return area.near(path)


@router.get("/search", response_model=models.Found)
def search(area: ThisArea, q: str, filters: Filtered, limit: Limit = 10) -> Json:
    return area.search(q, filters, limit)


@router.get("/cases", response_model=models.CasePage)
def list_cases(area: ThisArea, state: Several, offset: Offset = 0, limit: Limit = 100) -> Json:
    """Overdue first, then by severity."""
    return area.cases(_among("state", state, STATES), offset, limit)


@router.get("/cases/{id}", response_model=models.Case)
def show_case(area: ThisArea, id: str) -> Json:
    return area.case(id)


@router.get("/manifests", response_model=models.Manifest)
def preview_manifest(
    area: ThisArea,
    path: Several,
    prompt: str | None = None,
    agent: str | None = None,
    workflow: str | None = None,
    consumer: Literal["run", "playbook", "estimator"] = "run",
) -> Json:
    """What an attempt would be told: at a path, at a prompt, or else at its start."""
    return area.preview(paths=path, prompt=prompt, agent=agent, workflow=workflow, consumer=consumer)


@router.get("/manifests/{attempt:path}", response_model=models.Manifest)
def recorded_manifests(area: ThisArea, attempt: str) -> Json:
    """What that attempt was really told."""
    return area.told(attempt)


@router.get("/assessment", response_model=models.Assessment)
def last_assessment(area: ThisArea) -> Json:
    return area.assessment(run=False)


@router.post("/assessment", response_model=models.Assessment, dependencies=[needs("review")])
def assess_now(area: ThisArea) -> Json:
    return area.assessment(run=True)


@router.get("/report", response_model=models.Report)
def report(area: ThisArea, by: Several, lesson: str | None = None) -> Json:
    """As of the last assessment. `by` names the parts of a cell to keep apart; the rest are merged."""
    return area.report(_among("way to keep rates apart", by, ("lesson", *cells.MERGEABLE)), lesson)
