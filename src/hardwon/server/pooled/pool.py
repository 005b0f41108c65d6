"""What a working copy reads in the database, where a device has files beside its ledger."""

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


class ProjectPool:
    def __init__(self, database: Database, project: str, org_folder: str, assessed: str) -> None:
        self.org_folder = org_folder
        self._database, self._project, self._queries = database, project, Queries(database, project)
        self._assessed = AssessedParts(database, project, assessed)

    def repository(self) -> str | None:
        query = sa.select(projects.c.repository, projects.c.name).where(projects.c.id == self._project)
        return next((repository_key(it) if it else name for it, name in self._queries.rows(query)), None)

    def ledger(self, pending: Sequence[Recorded] = ()) -> PooledLedger:
        return PooledLedger(self._queries, pending)

    def ledger_mark(self) -> str:
        return str(self._one(receipt_positions.c.last))

    def kept_text(self, name: str) -> str | None:
        text: str | None = self._one(kept_texts.c.body, kept_texts.c.digest == name)
        return text

    def vectors(self, model: str) -> PooledVectors:
        return PooledVectors(self._database, self._project, model)

    def assessed_path(self) -> str:
        return self._assessed.current_file()

    def store_assessed(self, path: str) -> None:
        """From now on, every node reports from that file."""
        self._assessed.store(path)

    def _one(self, column: sa.ColumnClause[Any], *where: sa.ColumnElement[bool]) -> Any:
        assert column.table is not None
        found = self._queries.rows(sa.select(column).where(column.table.c.project == self._project, *where))
        return found[0][0] if found else None
