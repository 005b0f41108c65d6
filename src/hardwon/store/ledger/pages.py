"""The ledger a page at a time: counts for a few lessons, and a few attempts."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from hardwon.store.ledger.bundles import Bundles
from hardwon.store.ledger.protocol import as_families

_AMONG = "IN (SELECT value FROM json_each(?))"
_PARENT = "json_extract(data, '$.parent')"


class LedgerPages:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._bundles = Bundles(db)

    def use_counts(self, lessons: Sequence[str]) -> dict[str, tuple[int, int]]:
        receipts = "FROM events INDEXED BY events_lesson WHERE lesson = value AND kind"
        sql = (
            f"SELECT value, (SELECT count(*) {receipts} = 'delivered'), "
            f"(SELECT count(DISTINCT attempt) {receipts} = 'used') FROM json_each(?)"
        )
        return {
            id: (given + self._bundles.count(("delivered",), None, id), used)
            for id, given, used in self._db.execute(sql, (json.dumps(list(lessons)),)).fetchall()
        }

    def root_attempts(self) -> list[str]:
        sql = (
            f"SELECT id FROM attempts WHERE {_PARENT} IS NULL OR {_PARENT} NOT IN (SELECT id FROM attempts) "
            "ORDER BY started DESC, id"
        )
        return [id for (id,) in self._db.execute(sql)]

    def families(self, ids: Sequence[str]) -> list[dict[str, Any]]:
        among = json.dumps(list(ids))
        sql = (
            f"SELECT id, started, data FROM attempts WHERE id {_AMONG} OR {_PARENT} {_AMONG} ORDER BY started"
        )
        found = {
            id: {"id": id, "started": started, **json.loads(data)}
            for id, started, data in self._db.execute(sql, (among, among))
        }
        counts = [(id, kind, count) for id in found for kind, count in self._lessons_by_kind(id).items()]
        return as_families(ids, found, counts)

    def _lessons_by_kind(self, attempt: str) -> dict[str, int]:
        lessons: defaultdict[str, set[str | None]] = defaultdict(set)
        for kind, lesson in self._db.execute("SELECT kind, lesson FROM events WHERE attempt = ?", (attempt,)):
            lessons[kind].add(lesson)
        for line in self._bundles.of_attempt(attempt, ()):
            lessons[line.kind].add(line.lesson)
        return {kind: len(named - {None}) for kind, named in sorted(lessons.items())}
