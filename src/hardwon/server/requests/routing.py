"""What routes ask for: the node, a caller with a scope, a project that the caller may see."""

from __future__ import annotations

from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.security import HTTPBearer

from hardwon.core.errors import NotFoundError
from hardwon.server.node import Node
from hardwon.server.people import access
from hardwon.server.people.access import Caller
from hardwon.server.place import ProjectPlace
from hardwon.server.projects import Project, find_project, visible_projects
from hardwon.web.api_models import Failure

FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure} for status in (400, 401, 403, 404, 409, 413, 422, 429, 503)
}


def team_api() -> APIRouter:
    # The bearer is only for the document: `Admission` has checked the token.
    return APIRouter(
        prefix="/api/team", dependencies=[Depends(HTTPBearer(auto_error=False))], responses=FAILURES
    )


async def _node(request: Request) -> Node:
    node: Node = request.app.state.node
    return node


def _with_scope(scope: str | None) -> Any:
    async def caller(request: Request) -> Caller:
        found: Caller = request.state.caller
        if scope:
            found.require(scope)
        return found

    return Depends(caller)


ThisNode = Annotated[Node, Depends(_node)]
Anyone = Annotated[Caller, _with_scope(None)]
Reader = Annotated[Caller, _with_scope(access.READ)]
Ingester = Annotated[Caller, _with_scope(access.INGEST)]
Reporter = Annotated[Caller, _with_scope(access.RECEIPTS)]
Reviewer = Annotated[Caller, _with_scope(access.REVIEW)]
Admin = Annotated[Caller, _with_scope(access.ADMIN)]


def _named_project(node: ThisNode, caller: Anyone, project: str) -> Project:
    with node.database.reading() as db:
        return find_project(db, caller, project)


InPath = Annotated[Project, Depends(_named_project)]  # The `{project}` of a route's path.
_InQuery = Annotated[str | None, Query(description="Its id or name. Needed where there are several.")]


def _shared_page(request: Request, node: ThisNode, caller: Reader, project: _InQuery = None) -> None:
    """A route that writes then asks for its own scope and change: see `web/permissions.py`."""
    chosen, projects = _choose(request, node, caller, project)
    if chosen is None:
        raise _no_project(request)
    request.state.place = ProjectPlace(node, caller, chosen, projects, None)


def _no_project(request: Request) -> Exception:
    if request.method == "POST" or request.scope["path"].startswith("/api"):
        return NotFoundError("No project was named.", "Add `?project=NAME`.")
    return HTTPException(303, headers={"Location": "/projects"})


def _team_page(request: Request, node: ThisNode, caller: Reader, project: _InQuery = None) -> None:
    chosen, projects = _choose(request, node, caller, project)
    if chosen:
        request.state.place = ProjectPlace(node, caller, chosen, projects, None)


SHARED_PAGE = Depends(_shared_page)


def team_pages() -> APIRouter:
    return APIRouter(dependencies=[Depends(_team_page)], include_in_schema=False)


async def _current_project(request: Request) -> Project:
    if not isinstance(place := request.state.place, ProjectPlace):
        raise _no_project(request)
    return place.project


OnPage = Annotated[Project, Depends(_current_project)]  # The one that a team's page shows.


def _choose(
    request: Request, node: Node, caller: Caller, named: str | None
) -> tuple[Project | None, list[Project]]:
    """Links and forms name no project, so it comes from the page that they were on: tabs stay apart."""
    with node.database.reading() as db:
        projects = visible_projects(db, caller)
        if named:
            return find_project(db, caller, named), projects
    only = projects[0] if len(projects) == 1 else None
    if request.scope["path"].startswith("/api"):
        return only, projects
    by_name, last = {each.name: each for each in projects}, _project_of_last_page(request)
    posting = request.method == "POST"
    if posting:  # A change is never made to a project that was guessed.
        chosen = by_name.get(last) if last else only
    else:
        chosen = by_name.get(last) or next(iter(projects), None)
    # A post may be answered with a page too, whose address must name the project for the next click.
    if chosen and "text/html" in request.headers.get("accept", ""):
        query = "&".join(filter(None, (request.url.query, f"project={chosen.name}")))
        raise HTTPException(307 if posting else 303, headers={"Location": f"{request.scope['path']}?{query}"})
    return chosen, projects


def _project_of_last_page(request: Request) -> str:
    try:
        return parse_qs(urlsplit(request.headers.get("referer", "")).query).get("project", [""])[-1]
    except ValueError:
        return ""
