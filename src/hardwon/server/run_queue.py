"""Runs that a member queues here, and that one of that member's own devices claims and carries out."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from hardwon.cases.timeline import cleaned
from hardwon.core.errors import NotFoundError, RefusedError
from hardwon.playbooks.issue import Issue
from hardwon.playbooks.records import Playbook, unfit
from hardwon.playbooks.runs.storage import RunState
from hardwon.server.errors import ForbiddenError
from hardwon.server.people import audit_log
from hardwon.server.people.access import ADMIN, Caller
from hardwon.server.projects import Project
from hardwon.server.tables.people import members
from hardwon.server.tables.playbooks import runs
from hardwon.system.files import now, random_id

Row = sa.RowMapping
ACTIVE = ("queued", "running")
_SILENCE = timedelta(minutes=2)  # A device reports every few seconds.
_MOST_WAITING = 50


def runs_of(project: Project, *, whole: bool = False) -> sa.Select[Any]:
    """Newest first, each with its member's name as `by`. Only the whole has the issue's text."""
    columns = (it for it in runs.c if whole or it.name != "body")
    query: sa.Select[Any] = sa.select(*columns, members.c.name.label("by")).join_from(runs, members)
    return query.where(runs.c.project == project.id).order_by(runs.c.queued.desc(), runs.c.id)


def find_run(db: sa.Connection, project: Project, id: str) -> Row:
    """Locks it, within a transaction."""
    query = runs_of(project, whole=True).where(runs.c.id == id).with_for_update(of=runs)
    if found := db.execute(query).mappings().first():
        return found
    raise NotFoundError("There is no such run.", "See Playbooks.")


def busy_issues(db: sa.Connection, project: Project) -> dict[int, str]:
    """Why no other run can be queued, by the issue's number."""
    active = db.execute(runs_of(project).where(runs.c.state.in_(ACTIVE)))
    return {it.number: f"Run {it.id} is already {it.state} for it." for it in active}


def obstacle_to(playbook: Playbook, issue: Issue, busy: Mapping[int, str]) -> str | None:
    return playbook.declines(issue) or unfit(issue) or busy.get(issue.number)


def enqueue(db: sa.Connection, caller: Caller, project: Project, playbook: Playbook, issue: Issue) -> str:
    """Call it within a change, whose lock keeps an issue from being queued twice."""
    if obstacle := obstacle_to(playbook, issue, busy_issues(db, project)):
        raise RefusedError(f"Issue #{issue.number} cannot be queued. {obstacle}", "See Playbooks.")
    if len(own_runs(db, caller, project)) >= _MOST_WAITING:
        raise RefusedError(f"You have {_MOST_WAITING} runs waiting.", "Start or cancel some first.")
    id = random_id()
    whose = {"id": id, "project": project.id, "member": caller.member, "state": "queued", "queued": now()}
    what = {name: getattr(issue, name) for name in ("number", "title", "body", "labels")}
    db.execute(runs.insert().values(playbook=playbook.name, pinned=playbook.to_json(), **whose, **what))
    audit_log.note(db, caller, "run.queue", id, project.id, playbook=playbook.name, issue=issue.number)
    return id


def own_runs(db: sa.Connection, caller: Caller, project: Project) -> list[Row]:
    """Oldest first: the member's that wait, and those that this device has not reported as ended."""
    here = sa.and_(runs.c.state == "running", runs.c.token == caller.token)
    mine = (runs.c.member == caller.member, sa.or_(runs.c.state == "queued", here))
    return list(db.execute(runs_of(project, whole=True).where(*mine)).mappings())[::-1]


def claim(db: sa.Connection, caller: Caller, project: Project, id: str) -> None:
    run = _own(db, caller, project, id)
    if run["state"] != "queued":
        raise RefusedError(f"Run {id} is no longer queued: it is {run['state']}.", "Queue another.")
    at = now()
    _set(db, id, state="running", token=caller.token, device=caller.token_name, started=at, heard=at)
    audit_log.note(db, caller, "run.claim", id, project.id, device=caller.token_name)


def report(
    db: sa.Connection, caller: Caller, project: Project, id: str, state: RunState, result: Mapping[str, Any]
) -> bool:
    """Returns whether the run must stop. The device's first word of the end stands, even after a cancel."""
    run = _own(db, caller, project, id)
    if run["token"] != caller.token:
        raise RefusedError(f"This device has not claimed run {id}.", "See `hardwon team run`.")
    if state == "running":
        _set(db, id, heard=now())
    elif run["result"] is None:
        stored = {name: cleaned(it) if isinstance(it, str) else it for name, it in result.items()}
        _set(db, id, state=state, heard=now(), ended=now(), result=stored)
        audit_log.note(db, caller, "run.end", id, project.id, state=state)
    return run["cancelled_by"] is not None


def cancel(db: sa.Connection, caller: Caller, project: Project, id: str) -> str:
    """Returns its state. One that is running ends when its device has stopped it, or has fallen silent."""
    run = find_run(db, project, id)
    if why := why_not_cancel(caller, run):
        raise ForbiddenError(why, "Ask them.")
    if run["state"] not in ACTIVE:
        raise RefusedError(f"Run {id} has already ended: {run['state']}.", "Reload the page.")
    ends = run["state"] == "queued" or is_silent(run)
    _set(db, id, cancelled_by=caller.actor.name, **({"state": "cancelled", "ended": now()} if ends else {}))
    audit_log.note(db, caller, "run.cancel", id, project.id)
    return "cancelled" if ends else "running"


def why_not_cancel(caller: Caller, run: Row) -> str | None:
    may = run["member"] == caller.member or ADMIN in caller.scopes
    return None if may else f"Only {run['by']} or an admin can cancel it."


def is_silent(run: Row) -> bool:
    """Then nobody knows whether it still runs."""
    if run["state"] != "running":
        return False
    return datetime.now(UTC) - datetime.fromisoformat(run["heard"]) > _SILENCE


def _own(db: sa.Connection, caller: Caller, project: Project, id: str) -> Row:
    run = find_run(db, project, id)
    if run["member"] != caller.member or caller.token_kind != "device":
        raise ForbiddenError(
            f"Only a device of {run['by']}, who queued it, can run it.", "Queue a run of your own."
        )
    return run


def _set(db: sa.Connection, id: str, **values: Any) -> None:
    db.execute(runs.update().where(runs.c.id == id).values(values))
