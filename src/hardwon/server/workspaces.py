"""Making a workspace."""

from __future__ import annotations

import sqlalchemy as sa

from hardwon.core.errors import RefusedError
from hardwon.server import audit_log, names
from hardwon.server.audit_log import Itself
from hardwon.server.database import upsert
from hardwon.server.tables.people import members, workspaces
from hardwon.store.files import now, random_id

OPERATOR = "the operator"


def create_workspace(db: sa.Connection, name: str, owner: str) -> tuple[str, str]:
    """The ids of the workspace and of its owner."""
    id, member, owner = random_id(), random_id(), names.label(owner, "member")
    new = upsert(db, workspaces).values(id=id, name=names.slug(name, "workspace"), created=now(), revision=0)
    if not db.scalar(new.on_conflict_do_nothing().returning(workspaces.c.id)):
        raise RefusedError(
            f"There is a workspace called `{name}`.",
            "Choose another with --workspace, or get back in with `hardwon server link`.",
        )
    db.execute(members.insert().values(id=member, workspace=id, name=owner, role="owner", created=now()))
    audit_log.note(db, Itself(id, OPERATOR), "workspace.create", name, owner=owner)
    return id, member
