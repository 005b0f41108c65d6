"""What waits in a reviewer's other projects. It opens each of them, so the inbox asks for it afterwards."""

from __future__ import annotations

from fastapi import Request, Response

from hardwon.server.place import ProjectPlace
from hardwon.server.projects import visible_projects
from hardwon.server.requests.routing import OnPage, Reader, ThisNode, team_pages
from hardwon.web.render import page

router = team_pages()


@router.get("/inbox/elsewhere")
def elsewhere(request: Request, node: ThisNode, caller: Reader, shown: OnPage) -> Response:
    with node.database.reading() as db:
        others = [it for it in visible_projects(db, caller) if it.id != shown.id]
    counts = {it.name: ProjectPlace(node, caller, it, [], None).waiting() for it in others}
    return page(request, "team/elsewhere.html", counts={name: n for name, n in counts.items() if n})
