"""Reads one project's receipts and attempts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from hardwon.server.database import Database
from hardwon.server.tables.receipts import attempts, receipts
from hardwon.store.ledger.protocol import Recorded

Condition = sa.ColumnElement[bool]
Columns = Sequence[sa.ColumnElement[Any]]
FIRED = receipts.c.fired.is_not(None)
_RECORDED = receipts.c["position", "id", "at", "kind", "attempt", "lesson", "version", "data", "clone"]


class Queries:
    """Each borrows a connection for itself, so that readers who nest cannot use up the pool."""

    def __init__(self, database: Database, project: str) -> None:
        self._database, self.project = database, project

    def rows(self, query: sa.Executable, **values: object) -> list[Any]:
        with self._database.reading() as db:
            return [tuple(row) for row in db.execute(query, values)]

    def of_receipts(self, columns: Columns, *where: Condition, by: int = 0) -> list[Any]:
        """Grouped `by` that many of the first columns."""
        query = sa.select(*columns).where(receipts.c.project == self.project, *where)
        return self.rows(query.group_by(*columns[:by]))

    def events(self, *where: Condition) -> sa.Select[*tuple[Any, ...]]:
        return sa.select(*_RECORDED).where(receipts.c.project == self.project, *where)

    def recorded(self, events: sa.Executable, **values: object) -> list[Recorded]:
        return [Recorded(*row[:-2], _data(*row[-2:])) for row in self.rows(events, **values)]  # type: ignore[call-arg]

    def of_attempts(self, columns: Columns, *where: Condition) -> list[Any]:
        """Oldest first. Without those that events name, and that no `attempt` event has described."""
        known = (attempts.c.project == self.project, attempts.c.started.is_not(None))
        return self.rows(
            sa.select(*columns).where(*known, *where).order_by(attempts.c.started, attempts.c.id)
        )

    def attempts(self, *where: Condition) -> dict[str, dict[str, Any]]:
        found = self.of_attempts(list(attempts.c["id", "started", "data", "clone"]), *where)
        return {id: {"id": id, "started": started, **_data(*rest)} for id, started, *rest in found}


def _data(stored: str, clone: str | None) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(stored)
    if clone:
        data["clone"] = clone
    return data
