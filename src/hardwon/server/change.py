"""One change to a project's records: made on the working copy, then committed whole or not at all."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from hardwon.core.errors import HardwonError, NotFoundError
from hardwon.core.text import digest
from hardwon.server import audit_log
from hardwon.server.access import ADMIN, REVIEW, Caller
from hardwon.server.audit_log import Itself
from hardwon.server.database import upsert
from hardwon.server.errors import UnavailableError
from hardwon.server.pooled import spooled
from hardwon.server.tables.people import workspaces
from hardwon.server.tables.projects import projects, records
from hardwon.server.working_copy import ORG, Key, WorkingCopy
from hardwon.store.layout import FOLDER, Layout
from hardwon.store.workspace import Workspace
from hardwon.team.push_paths import as_any_disk_reads, checked_path

_FOR_ADMINS = ("skills", "playbooks", "workflows", "recipe", "config.toml")
_PATHS_LOGGED = 20


class Change:
    def __init__(self, copy: WorkingCopy, by: Caller | Itself, action: str) -> None:
        self.copy, self.by, self._action = copy, by, action
        self.abandoned = False  # Set it for a dry run.
        self.also: list[Callable[[sa.Connection], object]] = []  # What is done in the same transaction.
        self._source = "server"
        self._spooled = spooled.Spooled(copy.pool, copy.layout)
        copy.synced()  # What it notes as retracted is from an earlier change, or from one that was undone.
        self._spooled.clear()
        self._upstream: dict[Key, str | None] = {}

    def open(self) -> Workspace:
        """With what has been changed so far."""
        workspace = self.copy.synced()
        root, git_dir = workspace.layout.root, workspace.layout.git_dir
        return replace(workspace, layout=Layout(root, git_dir, git_dir, self._spooled))

    def take(self, texts: Mapping[str, str], source: str, covers: Callable[[str], bool]) -> None:
        """The repository's files by path. One that it had before, and that `covers` holds, is now gone.

        What was written on the server stays until the repository's own file changes.
        """
        project = self.copy.project
        mine = (records.c.workspace == project.workspace, records.c.shelf == project.id)
        with self.copy.database.reading() as db:
            query = sa.select(records.c.path, records.c.upstream).where(
                *mine, records.c.upstream.is_not(None)
            )
            before = dict(db.execute(query).all())
        gone: dict[str, str | None] = {path: None for path in before if path not in texts and covers(path)}
        self._source = source
        for path, text in (gone | dict(texts)).items():
            if (upstream := None if text is None else digest(text, 32)) != before.get(path):
                key = project.id, checked_path(path)
                try:
                    self.copy.write(key, text)
                except (FileExistsError, NotADirectoryError, IsADirectoryError):
                    raise HardwonError(
                        f"{path} is a file and a folder at once.", "Send one commit."
                    ) from None
                self._upstream[key] = upstream

    def commit(self) -> None:
        changed = dict.fromkeys(self._upstream) | self.copy.changes()
        if isinstance(self.by, Caller):
            _check_allowed(self.by, [key for key in changed if key not in self._upstream or _is_review(key)])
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
            if not db.scalar(sa.select(projects.c.id).where(projects.c.id == self.copy.project.id)):
                raise NotFoundError("The project was deleted meanwhile.", "See `hardwon team projects`.")
            self._store(db, changed, revision)
            self._log(db, changed)
            spooled.store(db, self.by, self.copy.project.id, events)
            for more in self.also:
                more(db)
        self.copy.mark_committed(changed, revision)

    def _store(self, db: sa.Connection, changed: Mapping[Key, str | None], revision: int) -> None:
        own, taken = list[dict[str, Any]](), list[dict[str, Any]]()
        for key, body in changed.items():
            row = {"workspace": self.by.workspace, "shelf": key[0], "path": key[1], "revision": revision}
            if key in self._upstream:
                taken.append(row | {"body": body, "source": self._source, "upstream": self._upstream[key]})
            else:
                own.append(row | {"body": body, "source": "server"})
        for rows in filter(None, (own, taken)):
            insert, keys = upsert(db, records), records.primary_key.columns.keys()
            values = {name: insert.excluded[name] for name in rows[0] if name not in keys}
            db.execute(insert.on_conflict_do_update(index_elements=keys, set_=values), rows)

    def _log(self, db: sa.Connection, changed: Mapping[Key, str | None]) -> None:
        project, paths = self.copy.project, []
        for key, body in changed.items():
            if body and _is_review(key) and key not in self._upstream:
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


def _on_shelf(key: Key) -> str:
    """The first part of its path in a shelf, such as `lessons`. Empty for the repository's other files."""
    shelf, path = key
    first, *rest = map(as_any_disk_reads, path.split("/"))
    if shelf == ORG:
        return first
    return rest[0] if first == FOLDER and rest else ""


def _is_review(key: Key) -> bool:
    return _on_shelf(key) == "reviews"


def _check_allowed(caller: Caller, written: list[Key]) -> None:
    """By what was really written, so that no form is a way around a route's own check."""
    for key in written:
        if key[0] == ORG:
            caller.require_all_projects()
        if _is_review(key):
            caller.require(REVIEW)
        elif _on_shelf(key) in _FOR_ADMINS:
            caller.require(ADMIN)
