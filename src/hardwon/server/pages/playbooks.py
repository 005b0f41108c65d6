"""In a clone one deletes a playbook's file. Here it takes a form."""

from __future__ import annotations

from fastapi import Request, Response

from hardwon.core.errors import NotFoundError
from hardwon.playbooks.storage import PLAYBOOKS
from hardwon.server.requests.routing import Admin, OnPage, ThisNode, team_pages
from hardwon.web.forms import Posted
from hardwon.web.render import done

router = team_pages()


@router.post("/playbooks/delete")
def delete(request: Request, node: ThisNode, caller: Admin, project: OnPage, form: Posted) -> Response:
    name = form.text("name")
    with node.changing(project, caller, "playbooks.delete") as change:
        if name not in PLAYBOOKS.names(change.copy.layout):
            raise NotFoundError("There is no such playbook.", "See Playbooks.")
        change.copy.write((project.id, PLAYBOOKS.path_of(name)), None)
    return done(request, "/playbooks", f"Deleted `{name}`. Its runs stay.")
