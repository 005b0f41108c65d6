"""A project's records as files, so that the server runs the very functions that a device does.

The database is the truth. A copy belongs to one node, and is made again whenever it is missing.
"""

from __future__ import annotations

import os
import shutil
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from hardwon.server.database import Database
from hardwon.server.errors import busy
from hardwon.server.pooled.stores import ProjectAssessment, ProjectLedger, ProjectVectors
from hardwon.server.projects import Project
from hardwon.server.tables.people import workspaces
from hardwon.server.tables.projects import records
from hardwon.store.config import FORMAT
from hardwon.store.hosted import HostedLedger
from hardwon.store.layout import FOLDER, Layout, Parts
from hardwon.store.workspace import Workspace
from hardwon.sync.run import sync
from hardwon.system import files
from hardwon.system.git.run import git
from hardwon.web.cache import forget_cached

LOCK_TIMEOUT_SECONDS = 30
ORG = "org"
ERASED = "erased"  # The source of a record that an admin deleted.
CONFIG = f"{FOLDER}/config.toml"
Key = tuple[str, str]  # A record's shelf and path.


class WorkingCopy:
    def __init__(self, database: Database, project: Project, folder: str) -> None:
        self.database, self.project, self._folder = database, project, folder
        self.org_folder = os.path.join(folder, ORG)
        self._root = os.path.join(folder, "tree")
        self.ledger = ProjectLedger(database, project.id)
        self.assessment = ProjectAssessment(database, project.id, os.path.join(folder, "assessment.db"))
        self.layout = self.layout_with(self.ledger)
        self.lock = threading.Lock()  # Held to change the files.
        self.revision = -1
        self.last_used = time.monotonic()
        self._folders = {ORG: self.org_folder, project.id: self._root}
        self._committed: dict[Key, str] = {}  # Each file's stamp.

    def layout_with(self, ledger: HostedLedger) -> Layout:
        """All that a server has in place of a clone's parts, and all that it lacks."""
        parts = Parts(
            source_tree=None,
            ledger=ledger,
            vectors=ProjectVectors(self.database, self.project.id),
            assessment=self.assessment,
            fixed_shelves={"repo": os.path.join(self._root, FOLDER), "org": self.org_folder},
            has_transcripts=False,  # Each device reads its own.
            has_chat_model=False,  # A team's texts do not go to its operator's model.
            has_journal=False,  # A change is committed to the database afterwards.
            sweeps_on_review=False,  # A job writes what is due.
            shows_folders=False,  # Where a node keeps its copy is nothing to its readers.
        )
        git_dir = os.path.join(self._root, ".git")
        return Layout(self._root, git_dir, git_dir, parts)

    def open(self) -> Workspace:
        """For use in this thread. A change that is under way on this node is waited for."""
        with self.caught_up():
            return self.synced()

    @contextmanager
    def caught_up(self) -> Iterator[None]:
        """With the latest records, and for this caller alone."""
        if not self.lock.acquire(timeout=LOCK_TIMEOUT_SECONDS):
            raise busy()
        try:
            self.catch_up()
            yield
        finally:
            self.lock.release()

    def synced(self) -> Workspace:
        return Workspace(self.layout, sync(self.layout).index, self.layout.root)

    def catch_up(self) -> None:
        self.last_used = time.monotonic()
        with self.database.reading() as db:
            latest = db.scalar(
                sa.select(workspaces.c.revision).where(workspaces.c.id == self.project.workspace)
            )
            # An earlier revision means that a backup was restored.
            if not 0 <= self.revision <= (latest or 0) or not os.path.exists(self.layout.git_dir):
                self._start_over()
            if latest != self.revision:
                erased = self._records().where(records.c.revision > self.revision, records.c.source == ERASED)
                if self.revision >= 0 and db.execute(erased.limit(1)).first():
                    self._start_over()  # Its index and its spool quote what was erased.
                self._place(db.execute(self._records().where(records.c.revision > self.revision)))
                self.revision = latest or 0

    def changes(self) -> dict[Key, str | None]:
        """How the files differ from the records. None is a deleted one."""
        found = dict(self._stamps())
        differing = sorted(
            key for key in found | self._committed if found.get(key) != self._committed.get(key)
        )
        return {key: self._read(key) if key in found else None for key in differing}

    def mark_committed(self, keys: Iterable[Key], revision: int) -> None:
        for key in keys:
            self._note(key)
        self.revision = revision

    def revert(self) -> None:
        if changed := self.changes():
            revision, self.revision = self.revision, -1  # If the database is away, the next use starts over.
            with self.database.reading() as db:
                stored = {(shelf, path): body for shelf, path, body in db.execute(self._records())}
            self._place((*key, stored.get(key)) for key in changed)
            self.revision = revision

    def write(self, key: Key, body: str | None) -> None:
        file = self._file(key)
        if body is not None:
            files.write_atomically(file, body.encode(errors="replace"), durable=False)
        elif os.path.isfile(file):
            os.unlink(file)
            files.remove_empty_folders(os.path.dirname(file), below=self._folders[key[0]])

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        forget_cached(self.layout.root)
        self.revision, self._committed = -1, {}

    def _start_over(self) -> None:
        self.discard()
        os.makedirs(self.org_folder)
        os.makedirs(self.layout.root)
        git(self.layout.root, "init", "--quiet", "--template=")
        git(self.layout.root, "config", "core.excludesFile", os.devnull)  # Not the operator's own.
        self._place([(self.project.id, CONFIG, None)])

    def _records(self) -> sa.Select[str, str, str | None]:
        mine = (records.c.workspace == self.project.workspace, records.c.shelf.in_(self._folders))
        return sa.select(records.c.shelf, records.c.path, records.c.body).where(*mine)

    def _place(self, rows: Iterable[tuple[str, str, str | None]]) -> None:
        # Deletions come first: a file may have become a folder.
        for shelf, path, body in sorted(rows, key=lambda row: row[2] is not None):
            if (shelf, path, body) == (self.project.id, CONFIG, None):
                body = f'format = {FORMAT}\nid = "{self.project.id}"\n'
            self.write((shelf, path), body)
            self._note((shelf, path))

    def _note(self, key: Key) -> None:
        if os.path.isfile(file := self._file(key)):
            self._committed[key] = files.stamp(file)
        else:
            self._committed.pop(key, None)

    def _stamps(self) -> Iterator[tuple[Key, str]]:
        for shelf, top in self._folders.items():
            for folder, inner, names in os.walk(top):
                inner[:] = [name for name in inner if name != ".git"]
                for file in (os.path.join(folder, name) for name in names):
                    yield (shelf, file[len(top) + 1 :].replace(os.sep, "/")), files.stamp(file)

    def _read(self, key: Key) -> str:
        with open(self._file(key), "rb") as file:
            return file.read().decode(errors="replace")

    def _file(self, key: Key) -> str:
        return os.path.join(self._folders[key[0]], *key[1].split("/"))
