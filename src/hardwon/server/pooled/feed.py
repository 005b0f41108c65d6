"""A project's receipts, as the assessment reads them."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import sqlalchemy as sa

from hardwon.server.pooled.queries import FIRED, Condition, Queries
from hardwon.server.tables.receipts import receipts
from hardwon.store.ledger.events import Fact
from hardwon.store.ledger.protocol import Recorded


class PooledFeed:
    def __init__(self, queries: Queries, pending: Sequence[Recorded]) -> None:
        self._queries, self._pending = queries, pending

    def last(self) -> int:
        [(last,)] = self._queries.of_receipts([sa.func.max(receipts.c.position)])
        return int(last or 0)

    def id_at(self, position: int) -> str | None:
        found = self._queries.of_receipts([receipts.c.id], receipts.c.position == position)
        return str(found[0][0]) if found else None

    def attempts(self, kinds: Sequence[str], after: int, upto: int) -> list[str]:
        found = self._queries.of_receipts([receipts.c.attempt], *_news(kinds, after, upto), by=1)
        return [attempt for (attempt,) in found if attempt]

    def facts_of(self, attempt: str, kinds: Sequence[str], upto: int) -> list[Fact]:
        found = self._queries.recorded(self._of_an_attempt, attempt=attempt, kinds=kinds, upto=upto)
        # Every clone's main worktree has the same name, and no event says it.
        clone = next((each.data["clone"] for each in found if "clone" in each.data), "")
        return [Fact("", "", "attempt", attempt, None, None, {"worktree": f"{clone}/"}), *map(_fact, found)]

    def findings(self, kinds: Sequence[str], after: int, upto: int) -> list[Fact]:
        unowned = (FIRED, receipts.c.position.between(after + 1, upto), receipts.c.attempt.is_(None))
        return self._facts(*_news(kinds, after, upto)) + self._facts(*unowned)

    def tallies(self, kinds: Sequence[str], after: int, upto: int) -> list[tuple[str, str, str, int, int]]:
        columns = [*receipts.c["lesson", "version", "kind"], sa.func.count(), sa.func.sum(receipts.c.tokens)]
        found = self._queries.of_receipts(columns, *_news(kinds, after, upto), by=3)
        return [
            (lesson, version, kind, count, (tokens or 0) if kind == "delivered" else 0)
            for lesson, version, kind, count, tokens in found
        ]

    def named(self, ids: Sequence[str]) -> list[Fact]:
        found = self._facts(receipts.c.id.in_(ids)) + [_fact(it) for it in self._pending if it.id in ids]
        return sorted(found, key=lambda fact: (fact.at, fact.id))

    @functools.cached_property
    def _of_an_attempt(self) -> sa.Executable:
        """Built once for a pass. The sum and the join leave the planner only the attempt's index."""
        return self._queries.events(
            receipts.c.attempt == sa.bindparam("attempt"),
            (receipts.c.kind + "").in_(sa.bindparam("kinds", expanding=True)),
            receipts.c.position + 0 <= sa.bindparam("upto"),
        )

    def _facts(self, *where: Condition) -> list[Fact]:
        return [_fact(each) for each in self._queries.recorded(self._queries.events(*where))]


def _news(kinds: Sequence[str], after: int, upto: int) -> tuple[Condition, ...]:
    return receipts.c.position.between(after + 1, upto), receipts.c.kind.in_(kinds)


def _fact(event: Recorded) -> Fact:
    return Fact(event.id, event.at, event.kind, event.attempt, event.lesson, event.version, event.data)
