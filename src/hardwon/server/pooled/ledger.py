"""A project's receipts, read as a device reads its ledger. Each event's data also names its `clone`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from hardwon.server.pooled.feed import PooledFeed
from hardwon.server.pooled.queries import FIRED, Queries
from hardwon.server.tables import Text
from hardwon.server.tables.receipts import attempts, receipts
from hardwon.store.ledger.protocol import AFTER_ALL, Recorded, as_families, only_attempt

_COUNT = sa.func.count()


class PooledLedger:
    def __init__(self, queries: Queries, pending: Sequence[Recorded] = ()) -> None:
        """`pending` is what the change that is under way would add. It has no position yet."""
        self._queries, self._pending = queries, pending
        self.feed, self.pages = PooledFeed(queries, pending), PooledPages(queries)

    def events(
        self,
        kinds: Sequence[str] = (),
        *,
        attempt: str | None = None,
        lesson: str | None = None,
        newest: int | None = None,
    ) -> list[Recorded]:
        query = self._queries.events(*_conditions(kinds, attempt, lesson))
        if newest is not None:
            query = query.order_by(receipts.c.at.desc(), receipts.c.position.desc()).limit(newest)
        found = self._queries.recorded(query) + self._pending_among(kinds, attempt, lesson)
        return sorted(found, key=_time, reverse=newest is not None)[:newest]

    def runs_that_fired(self) -> list[Recorded]:
        return sorted(self._queries.recorded(self._queries.events(FIRED)), key=_time)

    def count(self, kinds: Sequence[str], *, attempt: str | None = None, lesson: str | None = None) -> int:
        [(stored,)] = self._queries.of_receipts([_COUNT], *_conditions(kinds, attempt, lesson))
        return int(stored) + len(self._pending_among(kinds, attempt, lesson))

    def tokens_injected(self) -> int:
        [(total,)] = self._queries.of_receipts(
            [sa.func.sum(receipts.c.tokens)], receipts.c.kind == "manifest"
        )
        return int(total or 0)

    def attempts_with(self, kinds: Sequence[str], lesson: str) -> set[str]:
        found = self._queries.of_receipts([receipts.c.attempt], *_conditions(kinds, None, lesson), by=1)
        return {attempt for (attempt,) in found if attempt}

    def starts(self) -> list[tuple[str, str, str | None]]:
        return self._queries.of_attempts([attempts.c.id, attempts.c.started, attempts.c.workflow])

    def children(self, attempt: str) -> list[str]:
        return list(self._queries.attempts(attempts.c.parent == attempt))

    def attempts(self) -> dict[str, dict[str, Any]]:
        return self._queries.attempts()

    def attempts_among(self, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        return self._queries.attempts(attempts.c.id.in_(ids))

    def attempt(self, prefix: str) -> dict[str, Any]:
        starting = attempts.c.id >= prefix, attempts.c.id < prefix + AFTER_ALL
        return only_attempt(prefix, self._queries.attempts(*starting))

    def ever_said(self, field: str) -> list[tuple[str | None, Any]]:
        return [(each.attempt, each.data.get(field)) for each in self.events(("attempt",))]

    def _pending_among(self, kinds: Sequence[str], attempt: str | None, lesson: str | None) -> list[Recorded]:
        of_kinds = (each for each in self._pending if not kinds or each.kind in kinds)
        return [
            each for each in of_kinds if attempt in (None, each.attempt) and lesson in (None, each.lesson)
        ]


def _time(event: Recorded) -> tuple[str, int]:
    return event.at, event.seq


def _conditions(
    kinds: Sequence[str], attempt: str | None, lesson: str | None
) -> list[sa.ColumnElement[bool]]:
    where: list[sa.ColumnElement[bool]] = [receipts.c.kind.in_(kinds)] if kinds else []
    if attempt is not None:
        where.append(receipts.c.attempt == attempt)
    if lesson is not None and kinds and "guard-ran" not in kinds:
        where.append(receipts.c.lesson == lesson)
    elif lesson is not None:
        # LIKE would ignore case on SQLite.
        without = sa.func.replace(receipts.c.fired, sa.literal(f"\n{lesson}\n", Text), "")
        where.append((receipts.c.lesson == lesson) | (FIRED & (without != receipts.c.fired)))
    return where


class PooledPages:
    """A project's receipts a page at a time."""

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
