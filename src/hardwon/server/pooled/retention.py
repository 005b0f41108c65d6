"""Deletes a project's old receipts, a calendar month at a time.

Age counts from arrival, since a device can give a receipt any time. An attempt goes whole, once its last
receipt is old: half of one would be assessed wrongly. What a person recorded here about no attempt stays.
"""

from __future__ import annotations

import sqlalchemy as sa

from hardwon.server.database import Database
from hardwon.server.pooled import quota, rows
from hardwon.server.tables.receipts import attempts, kept_texts, receipt_months, receipt_positions, receipts

_POSITIONS_AT_ONCE = 5000  # In one transaction, for which devices wait.


def first_month_retained(today: str, months: int) -> str:
    """So that each receipt stays for at least that many months."""
    year, month = divmod(max(int(today[:4]) * 12 + int(today[5:7]) - 1 - months, 0), 12)
    return f"{year:04d}-{month + 1:02d}"


def receipts_since(db: sa.Connection, project: str) -> str | None:
    """The day from which every receipt that arrived is still there. None if none has expired."""
    since: str | None = db.scalar(sa.select(receipt_positions.c.since).filter_by(project=project))
    return since


def delete_older(database: Database, project: str, month: str) -> int:
    """Those that arrived before that month. Returns how many. If it is cut short, the next call goes on."""
    old_months = (receipt_months.c.project == project, receipt_months.c.month < month)
    with database.reading() as db:
        if not db.scalar(sa.select(sa.exists().where(*old_months))):
            return 0
        retained_from = _first_position_from(db, project, month)
    deleted = position = 0
    while positions := _next_positions(database, project, position, retained_from):
        position = positions[-1]
        with database.writing() as db:
            deleted += _delete_among(
                db, project, receipts.c.position.between(positions[0], position), retained_from
            )
    with database.writing() as db:
        rows.take_turn(db, project, 1)  # So that nodes drop what they keep of the ledger.
        _delete_unneeded(db, project, retained_from)
        db.execute(receipt_months.delete().where(*old_months))
        db.execute(receipt_positions.update().filter_by(project=project).values(since=f"{month}-01"))
    return deleted


def _first_position_from(db: sa.Connection, project: str, month: str) -> int:
    # Read first, so that a receipt which arrives between the two queries is past it.
    last = db.scalar(sa.select(receipt_positions.c.last).filter_by(project=project)) or 0
    later = (receipt_months.c.project == project, receipt_months.c.month >= month)
    return int(db.scalar(sa.select(sa.func.min(receipt_months.c.first)).where(*later)) or last + 1)


def _next_positions(database: Database, project: str, after: int, retained_from: int) -> list[int]:
    query = sa.select(receipts.c.position).filter_by(project=project).order_by(receipts.c.position)
    old = receipts.c.position.between(after + 1, retained_from - 1)
    with database.reading() as db:
        return list(db.scalars(query.where(old).limit(_POSITIONS_AT_ONCE)))


def _delete_among(db: sa.Connection, project: str, among: sa.ColumnElement[bool], retained_from: int) -> int:
    rows.take_turn(db, project, 0)  # No attempt gets a new receipt meanwhile.
    of_project = sa.select(receipts.c.attempt).filter_by(project=project)
    named = [id for id in db.scalars(of_project.where(among).distinct()) if id]
    each = of_project.where(receipts.c.attempt.in_(named)).group_by(receipts.c.attempt)
    ended = list(db.scalars(each.having(sa.func.max(receipts.c.position) < retained_from)))
    deleted = quota.delete_counted(db, receipts, project, receipts.c.attempt.in_(ended))
    quota.delete_counted(db, attempts, project, attempts.c.id.in_(ended))
    from_devices = (among, receipts.c.attempt.is_(None), receipts.c.clone.is_not(None))
    return deleted + quota.delete_counted(db, receipts, project, *from_devices)


def _delete_unneeded(db: sa.Connection, project: str, retained_from: int) -> None:
    """Attempts that were only ever named, and texts that came before every receipt that could name them."""
    has_receipts = sa.exists().where(receipts.c.project == project, receipts.c.attempt == attempts.c.id)
    quota.delete_counted(db, attempts, project, ~has_receipts)
    from_devices = sa.select(receipts.c.position).where(
        receipts.c.project == project, receipts.c.clone.is_not(None)
    )
    oldest = db.scalar(from_devices.order_by(receipts.c.position).limit(1)) or retained_from
    quota.delete_counted(db, kept_texts, project, kept_texts.c.position < min(oldest, retained_from))
