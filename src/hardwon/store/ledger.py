"""The ledger: the spools, folded into one append-only database. The hook never opens it."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hardwon.core.errors import HardwonError, NotFoundError, StoreError
from hardwon.core.text import well_formed
from hardwon.store import files
from hardwon.store.config import NewerFormatError
from hardwon.store.layout import Layout
from hardwon.store.spool import spool_folder

# Each step runs once, in order, in the transaction that records it. Steps are only ever added.
_MIGRATIONS = (
    (
        """CREATE TABLE events (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, at TEXT NOT NULL,
           kind TEXT NOT NULL, attempt TEXT, lesson TEXT, version TEXT, data TEXT NOT NULL)""",
        "CREATE INDEX events_kind ON events (kind, at)",
        "CREATE INDEX events_attempt ON events (attempt) WHERE attempt IS NOT NULL",
        "CREATE INDEX events_lesson ON events (lesson, kind) WHERE lesson IS NOT NULL",
        "CREATE TRIGGER no_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'append-only'); END",
        "CREATE TRIGGER no_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'append-only'); END",
        "CREATE TABLE attempts (id TEXT PRIMARY KEY, started TEXT NOT NULL, data TEXT NOT NULL)",
        "CREATE TABLE spools (name TEXT PRIMARY KEY, offset INTEGER NOT NULL)",
    ),
)
_CACHE_KB = 96 * 1024  # Ids are random, so a large fold touches their whole index.
_decode = json.JSONDecoder().raw_decode
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True, slots=True)
class Recorded:
    seq: int
    id: str
    at: str
    kind: str
    attempt: str | None
    lesson: str | None
    version: str | None
    data: dict[str, Any]


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def events(
        self,
        kinds: Sequence[str] = (),
        *,
        attempt: str | None = None,
        lesson: str | None = None,
        newest: int | None = None,
    ) -> list[Recorded]:
        """Oldest first; with `newest`, that many, newest first."""
        where, values = _conditions(kinds, attempt, lesson)
        order = "at, seq" if newest is None else f"at DESC, seq DESC LIMIT {newest:d}"
        rows = self.db.execute(f"SELECT * FROM events WHERE {where} ORDER BY {order}", values)
        return [Recorded(*row[:-1], json.loads(row[-1])) for row in rows]  # type: ignore[call-arg]

    def count(self, kinds: Sequence[str], *, attempt: str | None = None, lesson: str | None = None) -> int:
        where, values = _conditions(kinds, attempt, lesson)
        return int(self.db.execute(f"SELECT count(*) FROM events WHERE {where}", values).fetchone()[0])

    def total(self, kind: str, field: str) -> int:
        sql = "SELECT total(json_extract(data, ?)) FROM events WHERE kind = ?"
        return int(self.db.execute(sql, (f"$.{field}", kind)).fetchone()[0])

    def attempts_by_lesson(self, kinds: Sequence[str]) -> dict[str, int]:
        """For each lesson, how many attempts have a receipt of one of these kinds."""
        where, values = _conditions(kinds, None, None)
        sql = f"SELECT lesson, count(DISTINCT attempt) FROM events WHERE {where} GROUP BY lesson"
        return dict(self.db.execute(sql, values))

    def attempts(self) -> dict[str, dict[str, Any]]:
        """All that is known of each, oldest first: `started`, `agent`, `model`, `parent` and so on."""
        rows = self.db.execute("SELECT id, started, data FROM attempts ORDER BY started, id")
        return {id: {"id": id, "started": started, **json.loads(data)} for id, started, data in rows}

    def attempt(self, prefix: str) -> dict[str, Any]:
        known = self.attempts()
        found = [prefix] if prefix in known else [id for id in known if prefix and id.startswith(prefix)]
        if not found:
            raise NotFoundError(f"No attempt has the id `{prefix}`.", "See `hardwon receipt list`.")
        if found[1:]:
            raise HardwonError(f"`{prefix}` starts {len(found)} attempts' ids.", "Give more of the id.")
        return known[found[0]]


def _conditions(kinds: Sequence[str], attempt: str | None, lesson: str | None) -> tuple[str, list[str]]:
    parts, values = [f"kind IN ({', '.join('?' * len(kinds))})" if kinds else "1"], list(kinds)
    if attempt is not None:
        parts.append("attempt = ?")
        values.append(attempt)
    if lesson is not None:
        fired = "SELECT 1 FROM json_each(data, '$.fired') WHERE json_extract(value, '$.lesson') = ?"
        in_run = not kinds or "guard-ran" in kinds
        parts.append(f"(lesson = ? OR kind = 'guard-ran' AND EXISTS ({fired}))" if in_run else "lesson = ?")
        values += [lesson] * (1 + in_run)
    return " AND ".join(parts), values


def ledger_path(layout: Layout) -> str:
    return os.path.join(layout.shared, "ledger.db")


@contextmanager
def open_ledger(layout: Layout) -> Iterator[Ledger]:
    """With every spool folded in. Where .git is read-only, the folding is done on a copy in memory."""
    path = ledger_path(layout)
    try:
        with closing(connect(path)) as db:
            _catch_up(db, layout)
            yield Ledger(db)
    except sqlite3.DatabaseError as error:
        if "locked" in str(error):
            raise StoreError(f"Another process holds the ledger {path}.", "Try again when it ends.") from None
        raise StoreError(
            f"The ledger {path} cannot be read: {error}.",
            "Move it aside and keep it; the next command folds the spools into a new one.",
        ) from None


def connect(path: str) -> sqlite3.Connection:
    """To a copy in memory, where the file cannot be written."""
    folder = os.path.dirname(path)
    with suppress(OSError):
        os.makedirs(folder, exist_ok=True)
    if (
        os.path.isdir(folder)
        and os.access(folder, os.W_OK)
        and (os.access(path, os.W_OK) or not os.path.exists(path))
    ):
        return sqlite3.connect(path, timeout=20, isolation_level=None)
    db = sqlite3.connect(":memory:", isolation_level=None)
    if os.path.exists(path):
        with closing(sqlite3.connect(f"{Path(path).as_uri()}?mode=ro", uri=True)) as stored:
            stored.backup(db)
    return db


def _catch_up(db: sqlite3.Connection, layout: Layout) -> None:
    if _format(db, layout) == len(_MIGRATIONS) and not _unfolded(db, layout):
        return
    db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
    db.execute("BEGIN IMMEDIATE")
    with db:  # Offsets are committed with their rows, so a kill neither loses nor doubles one.
        for step in _MIGRATIONS[_format(db, layout) :]:
            for statement in step:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
        for name, offset in _unfolded(db, layout):
            _fold(db, os.path.join(spool_folder(layout), name), offset)


def _format(db: sqlite3.Connection, layout: Layout) -> int:
    format = int(db.execute("PRAGMA user_version").fetchone()[0])
    if format > len(_MIGRATIONS):
        raise NewerFormatError(ledger_path(layout))
    return format


def _unfolded(db: sqlite3.Connection, layout: Layout) -> list[tuple[str, int]]:
    offsets = dict(db.execute("SELECT name, offset FROM spools"))
    folder = spool_folder(layout)
    sizes = {name: os.stat(f"{folder}/{name}").st_size for name in files.names_in(folder)}
    # A spool that shrank was deleted and begun again. Events have ids, so reading one twice adds nothing.
    return [
        (name, offsets.get(name, 0) if offsets.get(name, 0) < size else 0)
        for name, size in sizes.items()
        if size != offsets.get(name, 0) and name.endswith(".jsonl")
    ]


def _fold(db: sqlite3.Connection, path: str, offset: int) -> None:
    def rows() -> Iterator[tuple[Any, ...]]:
        nonlocal offset
        for line in file:
            if not line.endswith(b"\n"):
                return  # Still being written.
            offset += len(line)
            if len(line) == 1 or not (event := _parsed(line)):
                continue
            if "lessons" in event:  # It is one receipt for each.
                for number, about in enumerate(event.pop("lessons") or ()):
                    yield _row({**event, "id": f"{event['id']}.{number}", **about})
                continue
            yield (row := _row(event))
            if row[2] == "attempt" and row[3]:
                attempts.append((row[3], row[1], row[6]))

    attempts: list[tuple[str, str, str]] = []
    with open(path, "rb") as file:
        file.seek(offset)
        db.executemany("INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows())
    db.executemany(
        "INSERT INTO attempts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = json_patch(data, excluded.data)",
        attempts,
    )
    db.execute("INSERT OR REPLACE INTO spools VALUES (?, ?)", (os.path.basename(path), offset))


def _parsed(line: bytes) -> dict[str, Any] | None:
    try:
        event = _decode(line.decode())[0]
    except (ValueError, RecursionError):  # Its writer was killed, or the disk was full.
        return None
    return event if isinstance(event, dict) and "id" in event and "at" in event and "kind" in event else None


def _row(event: dict[str, Any]) -> tuple[Any, ...]:
    """Takes the columns out of the event. A first report spends most of its time here."""
    take = event.pop
    columns = (
        take("id"),
        take("at"),
        take("kind"),
        take("attempt", None),
        take("lesson", None),
        take("version", None),
    )
    try:
        if "".join([value for value in columns if value is not None]).isascii():
            return (*columns, _encode(event))
    except TypeError:
        pass
    return (*(None if value is None else well_formed(str(value)) for value in columns), _encode(event))
