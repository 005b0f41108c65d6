"""What each device says it has, and where that is not what it should have."""

from __future__ import annotations

from collections import Counter

from fastapi import Request, Response

from hardwon.server.packages import keys, versions
from hardwon.server.packages.cutting import catch_up
from hardwon.server.packages.manifests import clones_of
from hardwon.server.packages.progress import troubles
from hardwon.server.requests.routing import OnPage, ThisNode, team_pages
from hardwon.system.files import now
from hardwon.web.forms import PageNumber, paged
from hardwon.web.render import page

router = team_pages()


@router.get("/devices")
def list_devices(
    request: Request, node: ThisNode, project: OnPage, trouble: str = "", number: PageNumber = 1
) -> Response:
    catch_up(node.database, project)
    key, moment = keys.keys_of(node, project.workspace)[-1].id, now()
    with node.database.reading() as db:
        known, clones = versions.versions_of(db, project), clones_of(db, project)
    rows = [(clone, list(troubles(clone, known, key, moment))) for clone in clones]
    return page(
        request,
        "team/devices.html",
        rows=paged([row for row in rows if not trouble or trouble in dict(row[1])], number),
        trouble=trouble,
        clones=len(clones),
        devices=len({clone.device for clone in clones}),
        counts=Counter(kind for _, found in rows for kind in dict(found)),
    )
