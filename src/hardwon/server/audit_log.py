"""Who decided what. An entry is written in the transaction of its decision, and never changed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from hardwon.core.actor import Actor
from hardwon.server.access import Caller
from hardwon.server.tables.people import audit_log
from hardwon.store.files import now


@dataclass(frozen=True, slots=True)
class Itself:
    """In place of a caller: a job, or the operator at the server's own command line."""

    workspace: str
    name: str
    token: None = None

    @property
    def actor(self) -> Actor:
        return Actor(self.name)


def note(
    db: sa.Connection,
    by: Caller | Itself,
    action: str,
    subject: str,
    project: str | None = None,
    **details: Any,
) -> None:
    who = {"workspace": by.workspace, "actor": by.name, "token": by.token}
    what = {"action": action, "subject": subject, "project": project, "details": details}
    db.execute(audit_log.insert().values(at=now(), **who, **what))
