"""The JSON API."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol

from fastapi import APIRouter, Depends, Query
from fastapi.security import HTTPBearer

from hardwon.cases import records as case
from hardwon.core import lesson
from hardwon.core.errors import HardwonError
from hardwon.core.item import SCOPES
from hardwon.evidence import cells
from hardwon.web import api_models as models
from hardwon.web.place import area

Json = dict[str, Any]
Filters = Mapping[str, Sequence[str]]


class ApiData(Protocol):
    def lessons(self, filters: Filters, offset: int, limit: int) -> Json: ...
    def lesson(self, id: str) -> Json: ...
    def propose(self, fields: Json) -> Json: ...
    def near(self, paths: Sequence[str]) -> Json: ...
    def search(self, query: str, filters: Filters, limit: int) -> Json: ...
    def cases(self, states: Sequence[str], offset: int, limit: int) -> Json: ...
    def case(self, id: str) -> Json: ...
    def preview(self, **occasion: Any) -> Json: ...
    def told(self, attempt: str) -> Json: ...
    def assessment(self, *, run: bool) -> Json: ...
    def report(self, by: Sequence[str], lesson: str | None) -> Json: ...


router = APIRouter(
    prefix="/api",
    # Only for the document: the token is checked before any route is reached.
    dependencies=[Depends(HTTPBearer(auto_error=False))],
    responses={status: {"model": models.Failure} for status in (400, 401, 403, 404, 409, 413, 422, 500)},
)
Data = Annotated[ApiData, area("api")]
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
def list_lessons(data: Data, filters: Filtered, offset: Offset = 0, limit: Limit = 100) -> Json:
    return data.lessons(filters, offset, limit)


@router.post("/lessons", response_model=models.Lesson, status_code=201)
def propose_lesson(data: Data, fields: models.NewLesson) -> Json:
    """It reaches agents once a person has admitted it."""
    return data.propose(fields.model_dump(exclude_none=True))


@router.get("/lessons/{id:path}", response_model=models.Lesson)
def show_lesson(data: Data, id: str) -> Json:
    """Write the `#` of a section's id as `%23`."""
    return data.lesson(id)


@router.get("/near", response_model=models.Lessons)
def near(data: Data, path: Annotated[list[str], Query(min_length=1, max_length=100)]) -> Json:
    return data.near(path)


@router.get("/search", response_model=models.Found)
def search(data: Data, q: str, filters: Filtered, limit: Limit = 10) -> Json:
    return data.search(q, filters, limit)


@router.get("/cases", response_model=models.CasePage)
def list_cases(data: Data, state: Several, offset: Offset = 0, limit: Limit = 100) -> Json:
    """Overdue first, then by severity."""
    return data.cases(_among("state", state, case.STATES), offset, limit)


@router.get("/cases/{id}", response_model=models.Case)
def show_case(data: Data, id: str) -> Json:
    return data.case(id)


@router.get("/manifests", response_model=models.Manifest)
def preview_manifest(
    data: Data,
    path: Several,
    prompt: str | None = None,
    agent: str | None = None,
    workflow: str | None = None,
    consumer: Literal["run", "playbook", "estimator"] = "run",
) -> Json:
    """What an attempt would be told: at a path, at a prompt, or else at its start."""
    return data.preview(paths=path, prompt=prompt, agent=agent, workflow=workflow, consumer=consumer)


@router.get("/manifests/{attempt:path}", response_model=models.Manifest)
def recorded_manifests(data: Data, attempt: str) -> Json:
    """What that attempt was really told."""
    return data.told(attempt)


@router.get("/assessment", response_model=models.Assessment)
def last_assessment(data: Data) -> Json:
    return data.assessment(run=False)


@router.post("/assessment", response_model=models.Assessment)
def assess_now(data: Data) -> Json:
    return data.assessment(run=True)


@router.get("/report", response_model=models.Report)
def report(data: Data, by: Several, lesson: str | None = None) -> Json:
    """As of the last assessment. `by` names the parts of a cell to keep apart; the rest are merged."""
    return data.report(_among("part of a cell", by, ("lesson", *cells.MERGEABLE)), lesson)
