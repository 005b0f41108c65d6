"""Reading the audit log."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import Depends, Query

from hardwon.server.people import audit_log
from hardwon.server.projects import find_project
from hardwon.server.requests.routing import Reader, ThisNode, team_api

router = team_api()
_Word = Annotated[str, Query(max_length=200)]


def _filter(
    node: ThisNode,
    caller: Reader,
    within: _Word = "",
    actor: _Word = "",
    action: _Word = "",
    subject: _Word = "",
) -> audit_log.Filter:
    """`within` is a project's id or name. On a page, `project` only says which one the frame shows."""
    with node.database.reading() as db:
        project = find_project(db, caller, within).id if within else ""
    return audit_log.Filter(project, actor, action, subject.strip())


AuditFilter = Annotated[audit_log.Filter, Depends(_filter)]


@router.get("/audit-log")
def read_audit_log(
    node: ThisNode,
    caller: Reader,
    wanted: AuditFilter,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> dict[str, Any]:
    """Newest first. A limited role gets only the entries of its projects."""
    with node.database.reading() as db:
        entries, total = audit_log.entries(db, caller, wanted, offset, limit)
    return {"entries": entries, "total": total}
