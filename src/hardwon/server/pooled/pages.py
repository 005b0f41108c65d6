"""A project's receipts a page at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from hardwon.server.pooled.queries import Queries
from hardwon.server.tables.receipts import attempts, receipts
from hardwon.store.ledger.protocol import as_families


class PooledPages:
    def __init__(self, queries: Queries) -> None:
        self._queries = queries

    def use_counts(self, lessons: Sequence[str]) -> dict[str, tuple[int, int]]:
        def counted(kind: str, count: sa.ColumnElement[int]) -> dict[str, int]:
            where = receipts.c.lesson.in_(lessons), receipts.c.kind == kind
            return dict(self._queries.of_receipts([receipts.c.lesson, count], *where, by=1))

        given = counted("delivered", sa.func.count())
        used = counted("used", sa.func.count(receipts.c.attempt.distinct()))
        return {id: (given.get(id, 0), used.get(id, 0)) for id in lessons}

    def root_attempts(self) -> list[str]:
        found = self._queries.of_attempts(list(attempts.c["id", "parent", "started"]))
        known = {id for id, _, _ in found}
        newest_first = sorted(found, key=lambda row: row[2], reverse=True)
        return [id for id, parent, _ in newest_first if parent not in known]

    def families(self, ids: Sequence[str]) -> list[dict[str, Any]]:
        found = self._queries.attempts(attempts.c.id.in_(ids) | attempts.c.parent.in_(ids))
        columns = [receipts.c.attempt, receipts.c.kind, sa.func.count(receipts.c.lesson.distinct())]
        return as_families(
            ids, found, self._queries.of_receipts(columns, receipts.c.attempt.in_(found), by=2)
        )
