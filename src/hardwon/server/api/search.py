"""Search and near, across projects. An id starts with its project's name, unless it is the organisation's."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import Query
from pydantic import Field

from hardwon.server.project_search import near_visible, search_visible
from hardwon.server.requests.routing import Reader, ThisNode, team_api

router = team_api()
_Limit = Annotated[int, Query(ge=1, le=1000)]
_Only = Annotated[str | None, Query(max_length=64, description="Only this project, by id or name.")]
_Paths = Annotated[list[Annotated[str, Field(max_length=1000)]], Query(min_length=1, max_length=100)]


@router.get("/search")
def search_projects(
    node: ThisNode,
    caller: Reader,
    q: Annotated[str, Query(max_length=2000)],
    limit: _Limit = 10,
    project: _Only = None,
) -> dict[str, Any]:
    found = search_visible(node, caller, q, limit, project)
    lessons = [hit.to_json() for hit in found.lessons]
    return {"lessons": lessons, "by_meaning": found.by_meaning, "notice": found.notice}


@router.get("/near")
def near_in_projects(
    node: ThisNode, caller: Reader, path: _Paths, limit: _Limit = 1000, project: _Only = None
) -> dict[str, Any]:
    found = near_visible(node, caller, path, limit, project)
    return {"lessons": [hit.to_json() for hit in found.lessons], "omitted": found.omitted}
