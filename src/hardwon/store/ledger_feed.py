"""The ledger, as the assessment reads it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Sequence

from hardwon.core.conduct import Fact
from hardwon.store.ledger_fold import FIRED, with_data

_FACT = "SELECT id, at, kind, attempt, lesson, version, data FROM events"


class LedgerFeed:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def last(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(seq), 0) FROM events").fetchone()[0])

    def id_at(self, position: int) -> str | None:
        row = self._db.execute("SELECT id FROM events WHERE seq = ?", (position,)).fetchone()
        return str(row[0]) if row else None

    def attempts(self, kinds: Sequence[str], after: int, upto: int) -> list[str]:
        sql = f"SELECT DISTINCT attempt FROM events NOT INDEXED WHERE {_news(kinds)} AND attempt IS NOT NULL"
        return [attempt for (attempt,) in self._db.execute(sql, (after, upto, *kinds))]

    def facts_of(self, attempt: str, kinds: Sequence[str], upto: int) -> list[Fact]:
        sql = f"{_FACT} INDEXED BY events_attempt WHERE attempt = ? AND {_news(kinds)}"
        rows = self._db.execute(sql, (attempt, 0, upto, *kinds)).fetchall()
        return [Fact._make((*row[:-1], data)) for row, data in with_data(rows)]

    def findings(self, kinds: Sequence[str], after: int, upto: int) -> Iterator[Fact]:
        yield from self._facts(f"{_FACT} INDEXED BY events_kind WHERE {_news(kinds)}", after, upto, *kinds)
        unowned = f"{FIRED} AND seq > ? AND seq <= ? AND attempt IS NULL"
        yield from self._facts(f"{_FACT} INDEXED BY events_fired WHERE {unowned}", after, upto)

    def tallies(self, kinds: Sequence[str], after: int, upto: int) -> list[tuple[str, str, str, int, int]]:
        sql = (
            "SELECT lesson, coalesce(version, ''), kind, count(*), "
            "sum(iif(kind = 'delivered', coalesce(json_extract(data, '$.tokens'), 0), 0)) "
            f"FROM events NOT INDEXED WHERE {_news(kinds)} AND lesson IS NOT NULL GROUP BY 1, 2, 3"
        )
        return self._db.execute(sql, (after, upto, *kinds)).fetchall()

    def named(self, ids: Sequence[str]) -> list[Fact]:
        sql = f"{_FACT} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY at, id"
        return list(self._facts(sql, json.dumps(list(ids))))

    def _facts(self, sql: str, *values: object) -> Iterator[Fact]:
        for id, at, kind, attempt, lesson, version, data in self._db.execute(sql, values):
            yield Fact(id, at, kind, attempt, lesson, version, json.loads(data))


def _news(kinds: Sequence[str]) -> str:
    return f"seq > ? AND seq <= ? AND kind IN ({', '.join('?' * len(kinds))})"
