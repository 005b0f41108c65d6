"""The ledger a page at a time: counts for a few lessons, and a few attempts."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from hardwon.store.ledger import Ledger

_AMONG = "IN (SELECT value FROM json_each(?))"
_PARENT = "json_extract(data, '$.parent')"


def use_counts(ledger: Ledger, lessons: Sequence[str]) -> dict[str, tuple[int, int]]:
    """For each lesson, how often a hook delivered it, and how many attempts cited it."""
    receipts = "FROM events INDEXED BY events_lesson WHERE lesson = value AND kind"
    sql = (
        f"SELECT value, (SELECT count(*) {receipts} = 'delivered'), "
        f"(SELECT count(DISTINCT attempt) {receipts} = 'used') FROM json_each(?)"
    )
    return {id: (given, used) for id, given, used in ledger.db.execute(sql, (json.dumps(list(lessons)),))}


def root_attempts(ledger: Ledger) -> list[str]:
    """Newest first. A child whose parent was never recorded stands alone."""
    sql = (
        f"SELECT id FROM attempts WHERE {_PARENT} IS NULL OR {_PARENT} NOT IN (SELECT id FROM attempts) "
        "ORDER BY started DESC, id"
    )
    return [id for (id,) in ledger.db.execute(sql)]


def families(ledger: Ledger, ids: Sequence[str]) -> list[dict[str, Any]]:
    """These attempts, each followed by its children, with the number of `lessons` for each kind of receipt."""
    among = json.dumps(list(ids))
    sql = f"SELECT id, started, data FROM attempts WHERE id {_AMONG} OR {_PARENT} {_AMONG} ORDER BY started"
    found = {
        id: {"id": id, "started": started, "parent": None, **json.loads(data), "lessons": {}}
        for id, started, data in ledger.db.execute(sql, (among, among))
    }
    sql = (
        "SELECT attempt, kind, count(DISTINCT lesson) FROM events INDEXED BY events_attempt "
        f"WHERE attempt {_AMONG} GROUP BY 1, 2"
    )
    for id, kind, count in ledger.db.execute(sql, (json.dumps(list(found)),)):
        found[id]["lessons"][kind] = count
    children = defaultdict(list)
    for attempt in found.values():
        children[attempt["parent"]].append(attempt)
    return [each for id in ids for each in (found[id], *children[id])]
