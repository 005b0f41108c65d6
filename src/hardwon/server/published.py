"""Deleting what a repository published."""

from __future__ import annotations

from typing import Any

import sqlalchemy as sa

from hardwon.server import audit_log
from hardwon.server.access import ADMIN, Caller
from hardwon.server.node import Node
from hardwon.server.packages.erasing import erase_items
from hardwon.server.pooled.rows import delete_receipts
from hardwon.server.pooled.vectors import delete_vectors
from hardwon.server.projects import Project, own_records
from hardwon.server.tables.people import workspaces
from hardwon.server.tables.projects import projects, records
from hardwon.server.working_copy import ERASED
from hardwon.team.push_paths import record_at


def delete_published(node: Node, caller: Caller, project: Project) -> dict[str, Any]:
    """With the reviews and case events that quote it. What was written wholly on the server stays."""
    caller.require(ADMIN)
    with node.changing(project, caller, "published.delete") as change:
        change.abandoned = True  # The rows are changed here, and the copy follows them.
        with node.database.writing() as db:
            if node.database.is_sqlite:
                db.exec_driver_sql("PRAGMA secure_delete = ON")
            deleted = {"files": _erase_records(db, project), "receipts": delete_receipts(db, project.id)}
            erase_items(db, project)
            delete_vectors(db, project.id)
            db.execute(projects.update().where(projects.c.id == project.id).values(commit=None))
            audit_log.note(db, caller, "published.delete", project.name, project.id, **deleted)
        change.copy.catch_up()
    if node.database.is_sqlite:
        with node.database.reading() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    return deleted


def _erase_records(db: sa.Connection, project: Project) -> int:
    mine = own_records(project)
    query = sa.select(records.c.path, records.c.upstream, records.c.source, records.c.body.is_not(None))
    rows = db.execute(query.where(*mine)).all()
    published = {_subject(path) for path, upstream, source, _ in rows if upstream or source != "server"}
    erased = {path: has_body for path, *_, has_body in rows if _subject(path) in published}
    if erased:
        later = workspaces.update().where(workspaces.c.id == project.workspace)
        revision = db.scalar(
            later.values(revision=workspaces.c.revision + 1).returning(workspaces.c.revision)
        )
        erase = records.update().where(*mine, records.c.path == sa.bindparam("erased"))
        emptied = erase.values(body=None, upstream=None, source=ERASED, revision=revision)
        db.execute(emptied, [{"erased": path} for path in erased])
    return sum(erased.values())


def _subject(path: str) -> tuple[str | None, str]:
    """The same for a lesson and its reviews, and for all of a case's events."""
    kind, id = record_at(path)
    return ("lessons" if kind in ("skills", "reviews") else kind), id or path
