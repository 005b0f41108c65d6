"""One change to a project's records: made on the working copy, then committed whole or not at all."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from hardwon.core.text import digest
from hardwon.server.database import upsert
from hardwon.server.errors import UnavailableError
from hardwon.server.people import audit_log
from hardwon.server.people.access import Caller
from hardwon.server.people.audit_log import Itself
from hardwon.server.pooled import spooled
from hardwon.server.projects import as_it_is_now, own_records
from hardwon.server.records.change_rights import check_allowed, is_review
from hardwon.server.records.working_copy import ORG, Key, WorkingCopy
from hardwon.server.tables.people import workspaces
from hardwon.server.tables.projects import jobs, projects, records
from hardwon.store.layout import FOLDER
from hardwon.store.workspace import Workspace
from hardwon.system.files import now
from hardwon.team.push.paths import checked_path, record_at, refusing_clash

_PATHS_LOGGED = 20
_REVIEWS = f"{FOLDER}/reviews/"
AFTER_EACH_CHANGE = "embed"  # The job that a change makes due.


class Change:
    def __init__(self, copy: WorkingCopy, by: Caller | Itself, action: str) -> None:
        self.copy, self.by, self._action = copy, by, action
        self.abandoned = False  # Set it for a dry run.
        self.also: list[Callable[[sa.Connection], object]] = []  # What is done in the same transaction.
        self._source = "server"
        self._spooled = spooled.Spooled(copy.ledger, copy.layout)
        copy.synced()  # What it notes as retracted is from an earlier change, or from one that was undone.
        self._spooled.clear()
        self._upstream: dict[Key, str | None] = {}

    @property
    def taken(self) -> list[str]:
        """The paths of the repository's files that are new, changed or gone."""
        return [path for _, path in self._upstream]

    def open(self) -> Workspace:
        """With what has been changed so far."""
        return replace(self.copy.synced(), layout=self.copy.layout_with(self._spooled))

    def take(self, texts: Mapping[str, str], source: str, covers: Callable[[str], bool]) -> None:
        """The repository's files by path. One that it had before, and that `covers` holds, is now gone.

        What was written on the server stays until the repository's own file changes.
        """
        project = self.copy.project
        mine = own_records(project)
        with self.copy.database.reading() as db:
            query = sa.select(records.c.path, records.c.upstream).where(
                *mine, records.c.upstream.is_not(None)
            )
            before = dict(db.execute(query).all())
            behind = self._sent_back_late(db, texts)
        gone: dict[str, str | None] = {path: None for path in before if path not in texts and covers(path)}
        self._source = source
        for path, text in (gone | dict(texts)).items():
            upstream = None if text is None else digest(text, 32)
            if upstream != before.get(path) and path not in behind:
                key = project.id, checked_path(path)
                with refusing_clash(path):
                    self.copy.write(key, text)
                self._upstream[key] = upstream

    def _sent_back_late(self, db: sa.Connection, texts: Mapping[str, str]) -> set[str]:
        """Paths where the repository only has what the server wrote before its last edit."""
        edited_here = (
            records.c.source == "server",
            records.c.written.is_not(None),
            ~records.c.path.startswith(_REVIEWS),
        )
        query = sa.select(records.c.path, records.c.body, records.c.written)
        rows = db.execute(query.where(*own_records(self.copy.project), *edited_here))
        return {path for path, body, written in rows if texts.get(path) in set(written) - {body}}

    def commit(self) -> None:
        changed = dict.fromkeys(self._upstream) | self.copy.changes()
        if isinstance(self.by, Caller):
            check_allowed(self.by, [key for key in changed if key not in self._upstream or is_review(key)])
        if changed:
            self.copy.synced()  # It notes the lessons that are gone.
        spooled.check_allowed(self.by, events := self._spooled.events())
        if not (changed or events or self.also):
            return
        revision = self.copy.revision + bool(changed)
        with self.copy.database.writing() as db:
            # The lock has seen to this, unless the database restarted meanwhile.
            unmoved = (workspaces.c.id == self.by.workspace, workspaces.c.revision == self.copy.revision)
            if not db.execute(workspaces.update().where(*unmoved).values(revision=revision)).rowcount:
                raise UnavailableError("Another change came first, so this one was not made.", "Try again.")
            as_it_is_now(db, self.copy.project)  # Raises if it was deleted meanwhile.
            self._store(db, changed, revision)
            self._log(db, changed)
            self._make_job_due(db, {shelf for shelf, _ in changed})
            spooled.store(db, self.by, self.copy.project.id, events)
            for more in self.also:
                more(db)
        self.copy.mark_committed(changed, revision)

    def _make_job_due(self, db: sa.Connection, shelves: set[str]) -> None:
        of_workspace = sa.select(projects.c.id).where(projects.c.workspace == self.by.workspace)
        touched = jobs.c.project.in_(of_workspace if ORG in shelves else shelves)
        db.execute(jobs.update().where(jobs.c.name == AFTER_EACH_CHANGE, touched).values(due=now()))

    def _store(self, db: sa.Connection, changed: Mapping[Key, str | None], revision: int) -> None:
        own, taken = list[dict[str, Any]](), list[dict[str, Any]]()
        for key, body in changed.items():
            row = {"workspace": self.by.workspace, "shelf": key[0], "path": key[1], "revision": revision}
            if key in self._upstream:
                sender = self.by.actor.name if self._source == "push" else None
                came = {"source": self._source, "sender": sender}
                taken.append(row | came | {"body": body, "upstream": self._upstream[key]})
            else:
                own.append(row | {"body": body, "source": "server", "written": self._written(db, key, body)})
        for rows in filter(None, (own, taken)):
            insert, keys = upsert(db, records), records.primary_key.columns.keys()
            values = {name: insert.excluded[name] for name in rows[0] if name not in keys}
            db.execute(insert.on_conflict_do_update(index_elements=keys, set_=values), rows)

    def _written(self, db: sa.Connection, key: Key, body: str | None) -> list[str] | None:
        """An edit of the repository's words may quote them, so it does not count as written here."""
        this = (records.c.workspace == self.by.workspace, records.c.shelf == key[0], records.c.path == key[1])
        last = db.execute(sa.select(records.c.body, records.c.written).where(*this)).first()
        written: list[str] = (last and last.written) or []
        is_over_the_repositorys = last is not None and last.body is not None and last.body not in written
        if body is None or is_over_the_repositorys:
            return written or None
        if record_at(key[1])[0] not in ("lessons", "skills"):  # Only their reviews quote earlier texts.
            return [body]
        return [*(text for text in written if text != body), body]

    def _log(self, db: sa.Connection, changed: Mapping[Key, str | None]) -> None:
        project, paths = self.copy.project, []
        for key, body in changed.items():
            if body and is_review(key) and key not in self._upstream:
                review = json.loads(body)
                details = {name: review[name] for name in ("version", "reason")}
                where = None if key[0] == ORG else project.id
                audit_log.note(
                    db, self.by, f"review.{review['decision']}", review["lesson"], where, **details
                )
            else:
                paths.append(f"{ORG}/{key[1]}" if key[0] == ORG else key[1])
        if paths:
            named = {"changed": len(paths), "paths": paths[:_PATHS_LOGGED]}
            audit_log.note(db, self.by, self._action, project.name, project.id, **named)
