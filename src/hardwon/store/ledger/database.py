"""The ledger: the spools, folded into one append-only database. The hook never opens it."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from hardwon.core.errors import StoreError
from hardwon.core.text import well_formed
from hardwon.store import damage
from hardwon.store.layout import Layout
from hardwon.store.ledger.bundles import Bundles
from hardwon.store.ledger.feed import LedgerFeed
from hardwon.store.ledger.fold import FIRED, fold, is_current, with_data
from hardwon.store.ledger.pages import LedgerPages
from hardwon.store.ledger.protocol import AFTER_ALL, only_attempt
from hardwon.store.ledger.protocol import Ledger as Ledger
from hardwon.store.ledger.protocol import Recorded as Recorded
from hardwon.store.spool.events import is_packing_due, spool_folders
from hardwon.system.files import stamp


class DeviceLedger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db, self.feed, self.pages = db, LedgerFeed(db), LedgerPages(db)
        self._bundles = Bundles(db)

    def events(
        self,
        kinds: Sequence[str] = (),
        *,
        attempt: str | None = None,
        lesson: str | None = None,
        newest: int | None = None,
    ) -> list[Recorded]:
        where, values = _conditions(kinds, attempt, lesson)
        at = "+at" if lesson else "at"  # The plus keeps SQLite from reading all of a kind, for its order.
        order = f"{at}, seq" if newest is None else f"{at} DESC, seq DESC LIMIT {newest:d}"
        found = self._recorded(f"SELECT * FROM events WHERE {where} ORDER BY {order}", values)
        if newest is None:
            found += self._bundles.events(kinds, attempt, lesson)
        else:
            found += self._bundles.newest(kinds, attempt, lesson, newest)
        return sorted(found, key=lambda event: (event.at, event.seq), reverse=newest is not None)[:newest]

    def after(self, seq: int, kinds: Sequence[str], most: int) -> list[Recorded]:
        """In the order in which they were folded in."""
        where, values = _conditions(kinds, None, None)
        upto = self.feed.last()  # Another process may fold between the two reads.
        sql = f"SELECT * FROM events NOT INDEXED WHERE seq > {seq:d} AND {where} ORDER BY seq LIMIT {most:d}"
        found = self._recorded(sql, values) + self._bundles.first_after(seq, kinds, most)
        return sorted((event for event in found if event.seq <= upto), key=lambda event: event.seq)[:most]

    def count_after(self, seq: int, kinds: Sequence[str]) -> int:
        where, values = _conditions(kinds, None, None)
        sql = f"SELECT count(*) FROM events NOT INDEXED WHERE seq > {seq:d} AND {where}"
        return int(self.db.execute(sql, values).fetchone()[0]) + self._bundles.count_after(seq, kinds)

    def runs_that_fired(self) -> list[Recorded]:
        return self._recorded(f"SELECT * FROM events INDEXED BY events_fired WHERE {FIRED} ORDER BY at, seq")

    def count(self, kinds: Sequence[str], *, attempt: str | None = None, lesson: str | None = None) -> int:
        where, values = _conditions(kinds, attempt, lesson)
        if attempt is None and lesson is None:
            return int(
                self.db.execute(f"SELECT total(events) FROM counts WHERE {where}", values).fetchone()[0]
            )
        [(in_rows,)] = self.db.execute(f"SELECT count(*) FROM events WHERE {where}", values)
        return int(in_rows) + self._bundles.count(kinds, attempt, lesson)

    def tokens_injected(self) -> int:
        return int(self.db.execute("SELECT total(tokens) FROM counts").fetchone()[0])

    def attempts_with(self, kinds: Sequence[str], lesson: str) -> set[str]:
        where, values = _conditions(kinds, None, lesson)
        sql = f"SELECT json_group_array(attempt) FROM events WHERE {where} AND +attempt IS NOT NULL"
        in_rows = set(json.loads(self.db.execute(sql, values).fetchone()[0]))
        return in_rows | self._bundles.attempts_with(kinds, lesson)

    def starts(self) -> list[tuple[str, str, str | None]]:
        return self.db.execute(
            "SELECT id, started, json_extract(data, '$.workflow') FROM attempts"
        ).fetchall()

    def children(self, attempt: str) -> list[str]:
        sql = "SELECT id FROM attempts WHERE json_extract(data, '$.parent') = ? ORDER BY started, id"
        return [id for (id,) in self.db.execute(sql, (attempt,))]

    def attempts(self) -> dict[str, dict[str, Any]]:
        return self._attempts("1")

    def attempts_among(self, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        return self._attempts("id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def attempt(self, prefix: str) -> dict[str, Any]:
        start = well_formed(prefix)
        return only_attempt(start, self._attempts("id >= ? AND id < ?", start, start + AFTER_ALL))

    def ever_said(self, field: str) -> list[tuple[str | None, Any]]:
        sql = (
            "SELECT attempt, data FROM events INDEXED BY events_about WHERE kind = 'attempt' ORDER BY at, seq"
        )
        return [(row[0], data.get(field)) for row, data in with_data(self.db.execute(sql).fetchall())]

    def _attempts(self, where: str, *values: str) -> dict[str, dict[str, Any]]:
        sql = f"SELECT id, started, data FROM attempts WHERE {where} ORDER BY started, id"
        rows = self.db.execute(sql, values).fetchall()
        return {row[0]: {"id": row[0], "started": row[1], **data} for row, data in with_data(rows)}

    def _recorded(self, sql: str, values: Sequence[str] = ()) -> list[Recorded]:
        rows = self.db.execute(sql, values).fetchall()
        return [Recorded(*row[:-1], data) for row, data in with_data(rows)]  # type: ignore[call-arg]


def _conditions(kinds: Sequence[str], attempt: str | None, lesson: str | None) -> tuple[str, list[str]]:
    in_runs = lesson is not None and (not kinds or "guard-ran" in kinds)
    kind = "+kind" if in_runs or attempt is not None else "kind"  # The plus rules out the wider index.
    parts, values = [f"{kind} IN ({', '.join('?' * len(kinds))})" if kinds else "1"], list(kinds)
    if attempt is not None:
        parts = [f"+{parts[0]}", "attempt = ?"]  # The plus keeps SQLite from reading all of a kind.
        values.append(attempt)
    if lesson is not None:
        if in_runs:
            named = "SELECT 1 FROM json_each(data, '$.fired') WHERE json_extract(value, '$.lesson') = ?"
            fired = f"SELECT seq FROM events INDEXED BY events_fired WHERE {FIRED} AND EXISTS ({named})"
            parts.append(f"(lesson = ? OR seq IN ({fired}))")
            values += [lesson, lesson]
        else:
            parts.append("lesson = ?")
            values.append(lesson)
    return " AND ".join(parts), values


def ledger_path(layout: Layout) -> str:
    return os.path.join(layout.shared, "ledger.db")


def ledger_mark(layout: Layout) -> str:
    """Changes when the ledger does."""
    hosted = layout.parts.ledger
    return hosted.mark() if hosted else stamp(ledger_path(layout))


def open_ledger(layout: Layout) -> AbstractContextManager[Ledger]:
    hosted = layout.parts.ledger
    return nullcontext(hosted.open()) if hosted else open_device_ledger(layout)


@contextmanager
def open_device_ledger(layout: Layout) -> Iterator[DeviceLedger]:
    """With every spool folded in. Where .git is read-only, the folding is done on a copy in memory."""
    path = ledger_path(layout)
    try:
        with closing(_sound(path, spool_folders(layout))) as db:
            if is_packing_due(layout) and _is_writable(path):
                _pack(layout, db)
            yield DeviceLedger(db)
    except damage.SYMPTOMS as error:
        if not damage.is_not_the_files_fault(error):
            if not damage.set_aside_if_damaged(path):
                raise
            raise StoreError(
                f"The ledger {path} was damaged, and has been set aside.",
                "Try again: a new one is made from the spools.",
            ) from None
        if "locked" in str(error):
            raise StoreError(f"Another process holds the ledger {path}.", "Try again when it ends.") from None
        raise damage.cannot_write(path, error) from None


def ledger_warnings(layout: Layout, *, check: bool = False) -> list[str]:
    """Damage shows when it is read. `check` reads the whole file."""
    if check and os.path.exists(path := ledger_path(layout)):
        damage.set_aside_if_damaged(path)
    return damage.ledger_warnings(layout.shared)


def _pack(layout: Layout, db: sqlite3.Connection) -> None:
    from hardwon.store.spool.packing import pack

    pack(layout, durable=False)  # The ledger has their events on the disk already.
    path, spools = ledger_path(layout), spool_folders(layout)
    if not is_current(db, path, spools):  # Now, so that the next reader finds nothing changed.
        fold(db, path, spools)


def _sound(path: str, spools: Sequence[str]) -> sqlite3.Connection:
    try:
        return _folded(path, spools)
    except damage.SYMPTOMS as error:
        if damage.is_not_the_files_fault(error):
            raise
        damage.set_aside_if_damaged(path)  # If it is sound now, another process has done that.
    return _folded(path, spools)


def _folded(path: str, spools: Sequence[str]) -> sqlite3.Connection:
    as_it_is = os.path.exists(path) and not _is_writable(path)  # A copy is made only to fold something.
    db = _read_only(path) if as_it_is else connect(path)
    try:
        if not is_current(db, path, spools):
            if as_it_is:
                db.close()
                db = connect(path)
            fold(db, path, spools)
    except BaseException:
        db.close()
        raise
    return db


def connect(path: str) -> sqlite3.Connection:
    """To a copy in memory, where the file cannot be written."""
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)
    if _is_writable(path):
        return sqlite3.connect(path, timeout=20, isolation_level=None)
    db = sqlite3.connect(":memory:", isolation_level=None)
    if os.path.exists(path):
        with closing(_read_only(path)) as stored:
            stored.backup(db)
    return db


def _is_writable(path: str) -> bool:
    folder = os.path.dirname(path)
    usable = os.path.isdir(folder) and os.access(folder, os.W_OK)
    return usable and (os.access(path, os.W_OK) or not os.path.exists(path))


def _read_only(path: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{Path(path).as_uri()}?mode=ro", uri=True, timeout=20, isolation_level=None)
