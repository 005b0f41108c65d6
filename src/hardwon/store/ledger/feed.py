"""The ledger, as the assessment reads it."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hardwon.store.ledger.bundles import Bundles, Line, tokens_of
from hardwon.store.ledger.events import Fact
from hardwon.store.ledger.fold import FIRED, last_seq, with_data

_FACT = "SELECT id, at, kind, attempt, lesson, version, data FROM events"


class LedgerFeed:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._bundles = Bundles(db)

    def last(self) -> int:
        return last_seq(self._db)

    def id_at(self, position: int) -> str | None:
        row = self._db.execute("SELECT id FROM events WHERE seq = ?", (position,)).fetchone()
        if row:
            return str(row[0])
        bundled = self._bundles.between((), position - 1, position)
        return next((line.id for _, lines in bundled for line in lines), None)

    def attempts(self, kinds: Sequence[str], after: int, upto: int) -> list[str]:
        sql = f"SELECT DISTINCT attempt FROM events NOT INDEXED WHERE {_news(kinds)} AND attempt IS NOT NULL"
        in_rows = [attempt for (attempt,) in self._db.execute(sql, (after, upto, *kinds))]
        return list(dict.fromkeys(self._bundles.attempts(kinds, after, upto) + in_rows))

    def facts_of(self, attempt: str, kinds: Sequence[str], upto: int) -> list[Fact]:
        sql = f"{_FACT} INDEXED BY events_attempt WHERE attempt = ? AND {_news(kinds)}"
        rows = self._db.execute(sql, (attempt, 0, upto, *kinds)).fetchall()
        bundled = [
            _fact(attempt, line) for line in self._bundles.of_attempt(attempt, kinds) if line.seq <= upto
        ]
        return [Fact._make((*row[:-1], data)) for row, data in with_data(rows)] + bundled

    def findings(self, kinds: Sequence[str], after: int, upto: int) -> Iterator[Fact]:
        yield from self._facts(f"{_FACT} INDEXED BY events_kind WHERE {_news(kinds)}", after, upto, *kinds)
        unowned = f"{FIRED} AND seq > ? AND seq <= ? AND attempt IS NULL"
        yield from self._facts(f"{_FACT} INDEXED BY events_fired WHERE {unowned}", after, upto)
        for attempt, lines in self._bundles.between(kinds, after, upto):
            yield from (_fact(attempt, line) for line in lines)

    def tallies(self, kinds: Sequence[str], after: int, upto: int) -> list[tuple[str, str, str, int, int]]:
        sql = (
            "SELECT lesson, coalesce(version, ''), kind, count(*), "
            "sum(coalesce(CASE kind WHEN 'delivered' THEN json_extract(data, '$.tokens') END, 0)) "
            f"FROM events NOT INDEXED WHERE {_news(kinds)} AND lesson IS NOT NULL GROUP BY 1, 2, 3"
        )
        totals: defaultdict[tuple[str, str, str], list[int]] = defaultdict(lambda: [0, 0])
        for lesson, version, kind, receipts, tokens in self._db.execute(sql, (after, upto, *kinds)):
            totals[lesson, version, kind] = [receipts, tokens]
        for _, lines in self._bundles.between(kinds, after, upto):
            for line in lines:
                if line.lesson is not None:
                    total = totals[line.lesson, line.version or "", line.kind]
                    total[0] += 1
                    total[1] += tokens_of(line) if line.kind == "delivered" else 0
        return [(*about, receipts, tokens) for about, (receipts, tokens) in totals.items()]

    def named(self, ids: Sequence[str]) -> list[Fact]:
        sql = f"{_FACT} WHERE id IN (SELECT value FROM json_each(?))"
        found = list(self._facts(sql, json.dumps(list(ids))))
        for it in self._bundles.named(set(ids) - {fact.id for fact in found}):
            found.append(Fact(it.id, it.at, it.kind, it.attempt, it.lesson, it.version, it.data))
        return sorted(found, key=lambda fact: (fact.at, fact.id))

    def _facts(self, sql: str, *values: object) -> Iterator[Fact]:
        for id, at, kind, attempt, lesson, version, data in self._db.execute(sql, values):
            yield Fact(id, at, kind, attempt, lesson, version, json.loads(data))


def _fact(attempt: str, line: Line) -> Fact:
    return Fact(line.id, line.at, line.kind, attempt, line.lesson, line.version, line.data)


def _news(kinds: Sequence[str]) -> str:
    return f"seq > ? AND seq <= ? AND kind IN ({', '.join('?' * len(kinds))})"
