"""What search and `near` ask of the index. The hook needs none of it."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.store.index.entries import Filters, decode_entry
from hardwon.store.index.reader import Index

_SERVED = "status IN ('synced', 'admitted') AND kind != 'skill'"


def digests(index: Index) -> dict[int, str]:
    """Of the searched text of each lesson, by row."""
    return dict(index.db.execute("SELECT n, digest FROM contents"))


def allowed_rows(index: Index, filters: Filters) -> set[int] | None:
    """None when every searchable lesson is allowed."""
    if not (filters.statuses or filters.kinds or filters.scopes or filters.tags):
        return None
    columns = {"status": filters.statuses, "kind": filters.kinds, "scope": filters.scopes}
    conditions = [f"{name} IN ({', '.join('?' * len(values))})" for name, values in columns.items() if values]
    if filters.tags:
        conditions.append("""instr(entry, '"tags": ')""")
    sql = f"SELECT n, {'entry' if filters.tags else 'NULL'} FROM contents JOIN lessons USING (n) WHERE "
    rows = index.db.execute(
        sql + " AND ".join(conditions), [each for values in columns.values() for each in values]
    )
    return {row for row, entry in rows if entry is None or filters.allow(decode_entry(entry))}


def texts_holding(index: Index, literal: str) -> list[tuple[int, str]]:
    """Row and text of each lesson in which it stands, whatever the case of its ASCII letters."""
    pattern = "%" + literal.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_") + "%"
    sql = (
        "SELECT n, ifnull(heading, '') || char(10) || body FROM lessons INDEXED BY lessons_text "
        r"WHERE (body LIKE ?1 ESCAPE '\' OR heading LIKE ?1 ESCAPE '\') AND +n IN (SELECT n FROM contents)"
    )
    return index.db.execute(sql, (pattern,)).fetchall()


def pinned_rows(index: Index) -> set[int]:
    return {row for (row,) in index.db.execute("SELECT n FROM contents WHERE pinned")}


def served_rows(index: Index, rows: Sequence[int]) -> set[int]:
    """Those that are synced or admitted, and no skill."""
    return {row for (row,) in index.among(f"SELECT n FROM lessons WHERE n IN ? AND {_SERVED}", rows)}


def citations(index: Index, path: str, *, below: bool) -> list[tuple[int, str, str]]:
    """Row, cited path and source path of what may cite the path or, with `below`, something in it."""
    condition = "instr('/' || ref || '/', '/' || ?1 || '/')" if below else "refs.name = ?1"
    sql = (
        "SELECT n, ref, CASE status WHEN 'synced' THEN source_path ELSE '' END FROM refs CROSS JOIN lessons "
        f"USING (n) WHERE {condition} AND {_SERVED} ORDER BY status = 'synced', source_path, line"
    )
    return index.db.execute(sql, (path.rpartition("/")[2],)).fetchall()


def globs_at(index: Index, rows: Sequence[int]) -> dict[int, str]:
    """Each lesson's globs, as JSON."""
    return dict(index.among("SELECT n, globs FROM lessons WHERE n IN ?", rows))
