"""The audit log."""

from __future__ import annotations

from fastapi import Request, Response

from hardwon.server.api.audit_log import AuditFilter
from hardwon.server.people import audit_log
from hardwon.server.projects import visible_projects
from hardwon.server.requests.routing import Reader, ThisNode, team_pages
from hardwon.web.forms import PAGE_SIZE, Paged, PageNumber, offset
from hardwon.web.render import page

router = team_pages()


@router.get("/audit-log")
def read(
    request: Request, node: ThisNode, caller: Reader, wanted: AuditFilter, number: PageNumber = 1
) -> Response:
    with node.database.reading() as db:
        entries, total = audit_log.entries(db, caller, wanted, offset(number), PAGE_SIZE)
        actors, actions = (audit_log.values_of(db, caller, column) for column in ("actor", "action"))
        names = {each.id: each.name for each in visible_projects(db, caller)}
    families = {action.partition(".")[0] for action in actions}
    choices = {"actors": actors, "actions": sorted(families.union(actions)), "names": names}
    found = Paged(entries, number, total)
    shown = {"me": caller, "found": found, "wanted": wanted, "in_words": _in_words}
    return page(request, "team/audit_log.html", read_only=None, **shown, **choices)


def _in_words(detail: object) -> str:
    """Such as: agents (codex (0.46), cursor). An empty list or table in it sets no limit, and is left out."""
    if isinstance(detail, list):
        return ", ".join(map(_in_words, detail))
    if isinstance(detail, dict):
        given = {name: value for name, value in detail.items() if value not in ([], {})}
        parts = [name if value is None else f"{name} ({_in_words(value)})" for name, value in given.items()]
        return ", ".join(parts) or "any"
    return str(detail)
