"""One process of the server."""

from __future__ import annotations

import os
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from hardwon.core.errors import StoreError
from hardwon.server.database import Database
from hardwon.server.errors import busy
from hardwon.server.migrations import migrate
from hardwon.server.people.access import Caller
from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project
from hardwon.server.records.change import Change
from hardwon.server.records.working_copy import LOCK_TIMEOUT_SECONDS, WorkingCopy
from hardwon.server.settings import Settings

_MOST_CHANGES = 12  # Those that wait must leave slots for readers.
_IDLE_SECONDS = 24 * 3600


def open_database(settings: Settings) -> Database:
    """In this release's format."""
    from sqlalchemy.exc import DBAPIError

    database = Database(settings.database_url)
    try:
        migrate(database)
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise StoreError(
            f"The database {database} cannot be opened: {cause}.", "Check it, and HARDWON_DATABASE_URL."
        ) from None
    return database


class Node:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = open_database(settings)
        self._scratch = tempfile.TemporaryDirectory(prefix="hardwon-node-", ignore_cleanup_errors=True)
        self.scratch = os.path.realpath(self._scratch.name)  # For what can be made again.
        self._copies: dict[str, WorkingCopy] = {}
        self._changes = threading.BoundedSemaphore(_MOST_CHANGES)

    def copy_of(self, project: Project) -> WorkingCopy:
        if project.id not in self._copies:
            made = WorkingCopy(self.database, project, os.path.join(self.scratch, project.id))
            self._copies.setdefault(project.id, made)
        return self._copies[project.id]

    @contextmanager
    def changing(self, project: Project, by: Caller | Itself, action: str) -> Iterator[Change]:
        """A workspace has one change at a time, on all nodes. `action` is its name in the audit log."""
        copy = self.copy_of(project)
        with ExitStack() as stack:
            if not self._changes.acquire(blocking=False):
                raise busy()
            stack.callback(self._changes.release)
            if not stack.enter_context(
                self.database.lock(f"change {project.workspace}", LOCK_TIMEOUT_SECONDS)
            ):
                raise busy()
            stack.enter_context(copy.caught_up())
            copy.revert()  # Whatever a reader left there is not this caller's.
            stack.callback(copy.revert)
            change = Change(copy, by, action)
            yield change
            if not change.abandoned:
                change.commit()

    def drop_idle_copies(self) -> None:
        for copy in list(self._copies.values()):
            if copy.revision >= 0 and time.monotonic() - copy.last_used > _IDLE_SECONDS:
                with copy.lock:
                    copy.discard()

    def close(self) -> None:
        self.database.close()
        self._scratch.cleanup()
