"""The page that searches every project."""

from __future__ import annotations

from typing import Annotated

from fastapi import Query, Request, Response

from hardwon.server.project_search import near_visible, search_visible
from hardwon.server.requests.routing import Reader, ThisNode, team_pages
from hardwon.web.render import page

router = team_pages()
_SHOWN = 50


@router.get("/search")
def search_page(
    request: Request,
    node: ThisNode,
    caller: Reader,
    q: Annotated[str, Query(max_length=1000)] = "",
    by: str = "",
) -> Response:
    found = None
    if q.strip():
        found = (
            near_visible(node, caller, [q], _SHOWN)
            if by == "path"
            else search_visible(node, caller, q, _SHOWN)
        )
    return page(request, "team/search.html", found=found)
