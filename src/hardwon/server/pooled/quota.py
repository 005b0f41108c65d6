"""How much room a project's receipts take, with their texts and attempts.

`receipt_positions.used` is the sum of the sizes below over the project's rows. Whoever adds or deletes any
holds the project's turn (`rows.take_turn`), and keeps that sum right.
"""

from __future__ import annotations

import sqlalchemy as sa

from hardwon.server.errors import OverQuotaError
from hardwon.server.settings import Settings
from hardwon.server.tables.receipts import attempts, kept_texts, receipt_marks, receipt_positions, receipts

_MEGABYTE = 10**6
_A_ROW = sa.literal_column("300", sa.Integer)  # Its short columns, and its place in the indexes.
_length, _coalesce = sa.func.length, sa.func.coalesce
_INDEXED = receipts.c.id + _coalesce(receipts.c.attempt, "") + _coalesce(receipts.c.lesson, "")
_SIZES = {
    receipts: _A_ROW
    + _length(receipts.c.data)
    + _length(_coalesce(receipts.c.fired, ""))
    + 2 * _length(_INDEXED),
    attempts: _A_ROW + 2 * _length(attempts.c.id),
    kept_texts: _A_ROW + _length(kept_texts.c.body),
    receipt_marks: _A_ROW,
}


def size_of(db: sa.Connection, table: sa.Table, project: str, *where: sa.ColumnElement[bool]) -> int:
    """About what those rows take on the disk, in bytes."""
    return int(
        db.scalar(sa.select(sa.func.sum(_SIZES[table])).where(table.c.project == project, *where)) or 0
    )


def count_in(db: sa.Connection, project: str, size: int) -> None:
    if size:
        mine = receipt_positions.update().where(receipt_positions.c.project == project)
        db.execute(mine.values(used=receipt_positions.c.used + size))


def delete_counted(db: sa.Connection, table: sa.Table, project: str, *where: sa.ColumnElement[bool]) -> int:
    """Returns how many rows."""
    count_in(db, project, -size_of(db, table, project, *where))
    return db.execute(table.delete().where(table.c.project == project, *where)).rowcount


def used(db: sa.Connection, project: str) -> int:
    return db.scalar(sa.select(receipt_positions.c.used).filter_by(project=project)) or 0


def is_full(size: int, settings: Settings) -> bool:
    return size >= settings.receipt_megabytes * _MEGABYTE


def refusal(settings: Settings) -> OverQuotaError:
    return OverQuotaError(
        f"The project's receipts have reached their quota of {settings.receipt_megabytes:,} MB, so it takes "
        "no more. They stay on this device, and are sent when there is room.",
        "Ask the server's operator to raise HARDWON_RECEIPT_MEGABYTES, or to lower HARDWON_RECEIPT_MONTHS.",
    )
