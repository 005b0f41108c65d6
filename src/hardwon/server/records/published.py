"""Deleting what a repository published.

What was written on the server stays, even if a clone pulled it and pushed it back. If the repository changed
such a lesson, it returns to the server's last text. Another node drops its working copy when it next opens
the project, or after a day, and PostgreSQL keeps dead rows until it vacuums.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypedDict

import sqlalchemy as sa

from hardwon.core.errors import HardwonError
from hardwon.server.node import Node
from hardwon.server.packages import versions
from hardwon.server.packages.cutting import catch_up, erase_items
from hardwon.server.people import audit_log
from hardwon.server.people.access import ADMIN, Caller
from hardwon.server.pooled.rows import delete_receipts
from hardwon.server.pooled.vectors import delete_vectors
from hardwon.server.projects import Project, own_records
from hardwon.server.records.working_copy import ERASED
from hardwon.server.tables.people import workspaces
from hardwon.server.tables.projects import projects, records
from hardwon.store.shelf import parse_lesson
from hardwon.team.push.paths import record_at


class Deleted(TypedDict):
    files: int  # Erased, or put back to what the server wrote.
    receipts: int


def delete_published(node: Node, caller: Caller, project: Project) -> Deleted:
    """With the reviews and case events that quote it. What was written wholly on the server stays."""
    caller.require(ADMIN)
    with node.changing(project, caller, "published.delete") as change:
        change.abandoned = True  # The rows are changed here, and the copy follows them.
        catch_up(node.database, project)
        with node.database.writing() as db:
            if node.database.is_sqlite:
                db.exec_driver_sql("PRAGMA secure_delete = ON")
            live = versions.versions_of(db, project, live=True)
            deleted = Deleted(files=_erase_records(db, project), receipts=delete_receipts(db, project.id))
            erase_items(db, project)
            delete_vectors(db, project.id)
            db.execute(projects.update().where(projects.c.id == project.id).values(commit=None))
            audit_log.note(db, caller, "published.delete", project.name, project.id, **deleted)
        # A lesson that is back at the server's text needs no staging, unless something else was waiting.
        catch_up(node.database, project, at_once=bool(live) and live[0].state == versions.RELEASED)
        change.copy.catch_up()
    if node.database.is_sqlite:
        with node.database.reading() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    return deleted


def _erase_records(db: sa.Connection, project: Project) -> int:
    """Returns how many files lost their text."""
    mine = own_records(project)
    by_subject = defaultdict(list)
    for row in db.execute(sa.select(records).where(*mine)):
        by_subject[_subject(row.path)].append(row)
    updates, count = [], 0
    for rows in by_subject.values():
        if not any(row.upstream or row.source not in ("server", ERASED) for row in rows):
            continue  # No repository has touched it.
        staying = _staying(rows)
        for row in rows:
            body = staying.get(row.path)
            source, written = ("server", row.written) if row.path in staying else (ERASED, None)
            updates.append({"file": row.path, "body": body, "source": source, "written": written})
            count += body != row.body
    if updates:
        later = workspaces.update().where(workspaces.c.id == project.workspace)
        revision = db.scalar(
            later.values(revision=workspaces.c.revision + 1).returning(workspaces.c.revision)
        )
        one = records.update().where(*mine, records.c.path == sa.bindparam("file"))
        db.execute(one.values(upstream=None, revision=revision), updates)
    return count


def _staying(rows: Sequence[sa.Row[Any]]) -> dict[str, str | None]:
    """Texts by path, of one lesson with its reviews, one case, or one other file. All else is erased."""
    reviews = [row for row in rows if record_at(row.path)[0] == "reviews"]
    files = [row for row in rows if record_at(row.path)[0] != "reviews"]
    if not files or not all(row.written for row in files):
        return {}
    staying: dict[str, str | None] = {}
    own_versions = set()
    for row in files:
        is_changed_there = row.body is not None and row.body not in row.written
        staying[row.path] = row.written[-1] if is_changed_there else row.body
        for text in row.written if reviews else ():
            with suppress(HardwonError):
                own_versions.add(parse_lesson(text, record_at(row.path)[1]).version)
    for row in reviews:
        if row.written and row.body and json.loads(row.written[-1])["version"] in own_versions:
            staying[row.path] = row.written[-1]
    return staying


def _subject(path: str) -> tuple[str | None, str]:
    """The same for a lesson and its reviews, and for all of a case's events."""
    kind, id = record_at(path)
    return ("lessons" if kind in ("skills", "reviews") else kind), id or path
