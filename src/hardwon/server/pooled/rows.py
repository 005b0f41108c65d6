"""Adds events to a project's receipts: each once, in positions that only grow."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from hardwon.core.errors import NotFoundError
from hardwon.server.database import upsert
from hardwon.server.pooled import quota
from hardwon.server.tables.receipts import (
    assessments,
    attempts,
    kept_texts,
    receipt_months,
    receipt_positions,
    receipts,
)
from hardwon.system import files

OWN_COLUMNS = ("id", "at", "kind", "attempt", "lesson", "version")
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
# One parameter, which PostgreSQL takes apart many times faster than the driver can send rows.
_INSERT_FROM_JSON = sa.text(
    "INSERT INTO receipts SELECT * FROM json_populate_recordset(NULL::receipts, CAST(:rows AS json)) "
    "ON CONFLICT (project, id) DO NOTHING"
).execution_options(preserve_rowcount=True)


def row_of(event: Mapping[str, Any], project: str, device: str | None, clone: str | None) -> dict[str, Any]:
    data = dict(event)
    row = {name: data.pop(name, None) for name in OWN_COLUMNS}
    fired = "".join(f"\n{hit['lesson']}\n" for hit in data["fired"]) if "fired" in data else None
    whose = {"project": project, "device": device, "clone": clone}
    return row | whose | {"data": _encode(data), "tokens": data.get("tokens"), "fired": fired}


def take_turn(db: sa.Connection, project: str, count: int) -> int:
    """The first of `count` positions. Until this transaction ends, no other adds to the project."""
    last = receipt_positions.c.last
    new = upsert(db, receipt_positions).values(project=project, last=count)
    taken = new.on_conflict_do_update(index_elements=["project"], set_={"last": last + count})
    try:
        return int(db.execute(taken.returning(last)).scalar_one()) - count + 1
    except sa.exc.IntegrityError:
        raise NotFoundError("The project was deleted meanwhile.", "See `hardwon team projects`.") from None


def insert(db: sa.Connection, rows: Sequence[dict[str, Any]], first: int) -> int:
    """Returns how many were new. The positions of the others are given back."""
    stored = _insert(db, rows, first)
    if stored:
        project = rows[0]["project"]
        quota.count_in(db, project, quota.size_of(db, receipts, project, receipts.c.position >= first))
        month = {"project": project, "month": files.now()[:7], "first": first}
        db.execute(upsert(db, receipt_months).on_conflict_do_nothing(), month)
    return stored


def _insert(db: sa.Connection, rows: Sequence[dict[str, Any]], first: int) -> int:
    for position, row in enumerate(rows, first):
        row["position"] = position
    if not rows:
        return 0
    if db.dialect.name == "sqlite":
        stored = db.execute(upsert(db, receipts).on_conflict_do_nothing(), rows).rowcount
    else:
        stored = db.execute(_INSERT_FROM_JSON, {"rows": _encode(rows)}).rowcount
    if stored < len(rows):
        _close_gaps(db, rows, first)
    return stored


def _close_gaps(db: sa.Connection, rows: Sequence[dict[str, Any]], first: int) -> None:
    """Repeats are rare, so they pay for a second insert, and other batches for no search."""
    project = rows[0]["project"]
    added = receipts.delete().where(receipts.c.project == project, receipts.c.position >= first)
    positions = set(db.scalars(added.returning(receipts.c.position)))
    stored = _insert(db, [row for row in rows if row["position"] in positions], first)
    turn = receipt_positions.update().where(receipt_positions.c.project == project)
    db.execute(turn.values(last=first + stored - 1))


def delete_receipts(db: sa.Connection, project: str) -> int:
    """With all that came with them or was made of them. Returns how many."""
    take_turn(db, project, 1)  # So that nodes drop what they keep of the ledger.
    for table in (assessments, receipt_months):
        db.execute(table.delete().where(table.c.project == project))
    for table in (attempts, kept_texts):
        quota.delete_counted(db, table, project)
    return quota.delete_counted(db, receipts, project)
