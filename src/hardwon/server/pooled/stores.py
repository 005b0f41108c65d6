"""A project's ledger, vectors and assessment in the database, where a clone has files. See `store/hosted.py`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from hardwon.server.database import Database
from hardwon.server.pooled.assessed_parts import AssessedParts
from hardwon.server.pooled.ledger import PooledLedger
from hardwon.server.pooled.queries import Queries
from hardwon.server.pooled.vectors import PooledVectors
from hardwon.server.tables.projects import projects
from hardwon.server.tables.receipts import kept_texts, receipt_positions
from hardwon.store.ledger.protocol import Recorded
from hardwon.team.remotes import repository_key


class ProjectLedger:
    def __init__(self, database: Database, project: str) -> None:
        self._project, self._queries = project, Queries(database, project)

    def open(self, pending: Sequence[Recorded] = ()) -> PooledLedger:
        return PooledLedger(self._queries, pending)

    def mark(self) -> str:
        return str(self._one(receipt_positions.c.last))

    def stored_text(self, name: str) -> str | None:
        text: str | None = self._one(kept_texts.c.body, kept_texts.c.digest == name)
        return text

    def _one(self, column: sa.ColumnClause[Any], *where: sa.ColumnElement[bool]) -> Any:
        assert column.table is not None
        found = self._queries.rows(sa.select(column).where(column.table.c.project == self._project, *where))
        return found[0][0] if found else None


class ProjectVectors:
    seconds_per_search = 1.0  # A job embeds the rest.
    remedy = "The server is embedding them."

    def __init__(self, database: Database, project: str) -> None:
        self._database, self._project = database, project

    def open(self, model: str) -> PooledVectors:
        return PooledVectors(self._database, self._project, model)


class ProjectAssessment:
    def __init__(self, database: Database, project: str, path: str) -> None:
        self._project, self._queries = project, Queries(database, project)
        self._assessed = AssessedParts(database, project, path)

    def path(self) -> str:
        return self._assessed.current_file()

    def store(self, path: str) -> None:
        """From now on, every node reports from that file."""
        self._assessed.store(path)

    def repository(self) -> str | None:
        query = sa.select(projects.c.repository, projects.c.name).where(projects.c.id == self._project)
        return next((repository_key(it) if it else name for it, name in self._queries.rows(query)), None)
