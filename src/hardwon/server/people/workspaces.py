"""What the operator does: making a workspace, and letting someone back in."""

from __future__ import annotations

import sqlalchemy as sa

from hardwon.core.errors import NotFoundError, RefusedError
from hardwon.core.text import shorten
from hardwon.server import names
from hardwon.server.database import upsert
from hardwon.server.people import audit_log, tokens
from hardwon.server.people.audit_log import Itself
from hardwon.server.tables.people import members, workspaces
from hardwon.system.files import now, random_id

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


def workspace_ids(db: sa.Connection) -> dict[str, str]:
    """By name."""
    return dict(db.execute(sa.select(workspaces.c.name, workspaces.c.id).order_by(workspaces.c.name)).all())


def operator_link(db: sa.Connection, workspace: str | None, member: str | None) -> tuple[str, tokens.Issued]:
    """The member's name and a link. With no names, for the first owner of the only workspace."""
    ids = workspace_ids(db)
    if not ids:
        raise NotFoundError(
            "This database has no workspace.", "Check HARDWON_DATABASE_URL, or run `hardwon server init`."
        )
    if workspace is None and len(ids) == 1:
        [workspace] = ids
    if workspace is None or workspace not in ids:
        problem = (
            f"There is no workspace `{shorten(workspace, 70)}`."
            if workspace
            else "There are several workspaces."
        )
        raise NotFoundError(problem, f"Give --workspace one of: {', '.join(ids)}.")
    query = sa.select(members).where(members.c.workspace == ids[workspace], members.c.removed.is_(None))
    everyone = db.execute(query.order_by(members.c.created)).all()
    owners = [row for row in everyone if row.role == "owner"]
    chosen = owners if member is None else [row for row in everyone if row.name == member]
    if not chosen:
        raise NotFoundError(
            f"`{workspace}` has no member `{shorten(member or '', 120)}`.",
            f"Its owners are: {', '.join(row.name for row in owners)}.",
        )
    audit_log.note(db, Itself(ids[workspace], OPERATOR), "member.link", chosen[0].name)
    return chosen[0].name, tokens.issue(db, chosen[0].id, "link", "sign-in link")
