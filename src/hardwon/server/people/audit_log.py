"""Who decided what. An entry is written in the transaction of its decision, and never changed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from hardwon.core.actor import Actor
from hardwon.server.people.access import THROUGH_A_LINK, Caller
from hardwon.server.tables.people import audit_log
from hardwon.system.files import now


@dataclass(frozen=True, slots=True)
class Itself:
    """In place of a caller: a job, or the operator at the server's own command line."""

    workspace: str
    name: str
    token: None = None

    @property
    def actor(self) -> Actor:
        return Actor(self.name)


@dataclass(frozen=True, slots=True)
class Filter:
    """An empty value matches all."""

    project: str = ""  # Its id.
    actor: str = ""
    action: str = ""
    subject: str = ""  # Any part of it.


def note(
    db: sa.Connection,
    by: Caller | Itself,
    action: str,
    subject: str,
    project: str | None = None,
    **details: Any,
) -> None:
    who = {"workspace": by.workspace, "actor": by.actor.name, "token": by.token}
    what = {"action": action, "subject": subject, "project": project, "details": details}
    db.execute(audit_log.insert().values(at=now(), **who, **what))


def entries(
    db: sa.Connection, caller: Caller, wanted: Filter, offset: int, limit: int
) -> tuple[list[dict[str, Any]], int]:
    """Newest first, and how many there are in all."""
    conditions = _seen_by(caller)
    if wanted.project:
        conditions.append(audit_log.c.project == wanted.project)
    if wanted.actor:
        conditions.append(sa.or_(audit_log.c.actor == wanted.actor, _through_a_link(wanted.actor)))
    if wanted.action:  # `review` stands for `review.admit` and the rest.
        family = audit_log.c.action.startswith(f"{wanted.action}.", autoescape=True)
        conditions.append(sa.or_(audit_log.c.action == wanted.action, family))
    if wanted.subject:
        conditions.append(audit_log.c.subject.icontains(wanted.subject, autoescape=True))
    total = db.execute(sa.select(sa.func.count()).where(*conditions)).scalar_one()
    shown = audit_log.c["number", "at", "actor", "token", "action", "subject", "project", "details"]
    query = sa.select(*shown).where(*conditions).order_by(audit_log.c.number.desc())
    return [dict(row) for row in db.execute(query.offset(offset).limit(limit)).mappings()], total


def in_the_name_of(db: sa.Connection, caller: Caller, limit: int) -> list[sa.Row[Any]]:
    """Links that others made for the caller, and what was done through them. Newest first."""
    own = sa.or_(audit_log.c.actor == caller.name, _through_a_link(caller.name))
    made = sa.and_(audit_log.c.action == "member.link", audit_log.c.subject == caller.name, ~own)
    query = sa.select(*audit_log.c["at", "actor", "action", "subject"]).where(
        audit_log.c.workspace == caller.workspace, sa.or_(made, _through_a_link(caller.name))
    )
    return list(db.execute(query.order_by(audit_log.c.number.desc()).limit(limit)))


def _through_a_link(member: str) -> sa.ColumnElement[bool]:
    return audit_log.c.actor.startswith(member + THROUGH_A_LINK, autoescape=True)


def values_of(db: sa.Connection, caller: Caller, column: str) -> list[str]:
    """What there is to filter by."""
    return sorted(db.scalars(sa.select(audit_log.c[column]).where(*_seen_by(caller)).distinct()))


def _seen_by(caller: Caller) -> list[sa.ColumnElement[bool]]:
    limits = [] if caller.projects is None else [audit_log.c.project.in_(caller.projects)]
    return [audit_log.c.workspace == caller.workspace, *limits]
