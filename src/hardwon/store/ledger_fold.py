"""The ledger's tables, and how spools are folded into them."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, NamedTuple

from hardwon.core.text import well_formed
from hardwon.store.config import NewerFormatError
from hardwon.store.damage import ledgers_set_aside
from hardwon.store.files import now, random_id, stamp

FIRED = "kind = 'guard-ran' AND instr(data, '\"fired\":[{')"  # A query must say it so to use the index.
_COUNT = (
    "INSERT INTO counts SELECT kind, count(*), 0 FROM events {} WHERE seq > {:d} GROUP BY kind "
    "ON CONFLICT DO UPDATE SET events = events + excluded.events"
)
_COUNT_TOKENS = (
    "UPDATE counts SET tokens = tokens + (SELECT total(json_extract(data, '$.tokens')) FROM events {} "
    "WHERE seq > {:d} AND kind = 'manifest') WHERE kind = 'manifest'"
)
# Each step runs once, in order, in the transaction that records it. Steps are only ever added.
MIGRATIONS = (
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
    (
        f"CREATE INDEX events_fired ON events (seq) WHERE {FIRED}",
        "CREATE TABLE counts (kind TEXT PRIMARY KEY, events INTEGER NOT NULL, tokens INTEGER NOT NULL)",
        _COUNT.format("INDEXED BY events_kind", 0),
        _COUNT_TOKENS.format("INDEXED BY events_kind", 0),
    ),
    # Otherwise each attempt's first event is read from a page of its own.
    ("CREATE INDEX events_about ON events (kind, at, seq, attempt, data) WHERE kind = 'attempt'",),
)
_CACHE_KB = 96 * 1024  # Ids are random, so a large fold touches their whole index.
_AFTERWARDS_KB = 32 * 1024  # Sorting for an index takes as much again.
_LARGE_BYTES = 1024**2
_READ_BYTES = 1024**2
_ROWS_AT_ONCE = 32
_INSERT, _VALUES = "INSERT OR IGNORE INTO events VALUES ", "(NULL, ?, ?, ?, ?, ?, ?, ?)"
_INSERT_MANY = _INSERT + ", ".join([_VALUES] * _ROWS_AT_ONCE)
_COARSEST_TICK_SECONDS = 2
_found_current: dict[str, tuple[str, ...]] = {}
_COLUMNS = ("id", "at", "kind", "attempt", "lesson", "version")
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


class _Unfolded(NamedTuple):
    changed: int
    name: str
    path: str
    offset: int
    size: int


def is_current(db: sqlite3.Connection, path: str, spools: Sequence[str]) -> bool:
    """A server asks at every page, so it stats each spool only once their folder has been touched."""
    if _format(db, path) != len(MIGRATIONS):
        return False
    stamps = stamp(path), *map(stamp, spools)
    if _found_current.get(path) == stamps:
        return True
    # A touch in the same tick of the file system's clock would not show.
    touched = [os.path.getmtime(folder) for folder in spools if os.path.isdir(folder)]
    settled = stamps[0] and touched and time.time() - max(touched) > _COARSEST_TICK_SECONDS
    current = not _unfolded(db, spools)
    if current and settled:
        _found_current[path] = stamps
    return current


def fold(db: sqlite3.Connection, path: str, spools: Sequence[str]) -> None:
    # Only a new ledger heeds the first. After the second, it would make the cache four times as large.
    db.execute("PRAGMA page_size = 16384")
    db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
    db.execute("BEGIN IMMEDIATE")
    with db:  # Offsets are committed with their rows, so a kill neither loses nor doubles one.
        for step in MIGRATIONS[_format(db, path) :]:
            for statement in step:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        due = _unfolded(db, spools)
        last = db.execute("SELECT coalesce(max(seq), 0) FROM events").fetchone()[0]
        if not last and ledgers_set_aside(os.path.dirname(path)):
            _begin_again(db)
        held = db.execute("SELECT total(offset) FROM spools").fetchone()[0]
        large = sum(each.size - each.offset for each in due) > max(held, _LARGE_BYTES)
        with _indexed_afterwards(db, large):
            for each in due:
                _fold_spool(db, each.name, each.path, each.offset)
        for sql in (_COUNT, _COUNT_TOKENS):
            db.execute(sql.format("INDEXED BY events_kind" if large else "NOT INDEXED", last))


def _begin_again(db: sqlite3.Connection) -> None:
    """At a position that the last ledger never reached, so that whoever has read part of that starts over."""
    first = (time.time_ns() // 10**6, random_id(16), now())
    db.execute("INSERT INTO events VALUES (?, ?, ?, 'ledger-set-aside', NULL, NULL, NULL, '{}')", first)


@contextmanager
def _indexed_afterwards(db: sqlite3.Connection, large: bool) -> Iterator[None]:
    """Where the ledger more than doubles, building its indexes anew is quicker than keeping them up."""
    sql = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = 'events' AND sql NOT NULL"
    indexes = db.execute(sql).fetchall() if large else []
    for name, _ in indexes:
        db.execute(f"DROP INDEX {name}")
    yield
    db.execute(f"PRAGMA cache_size = -{_AFTERWARDS_KB}")
    for _, statement in indexes:
        db.execute(statement)


def _format(db: sqlite3.Connection, path: str) -> int:
    format = int(db.execute("PRAGMA user_version").fetchone()[0])
    if format > len(MIGRATIONS):
        raise NewerFormatError(path)
    return format


def _unfolded(db: sqlite3.Connection, folders: Sequence[str]) -> list[_Unfolded]:
    """Oldest first. Any spool can grow, since a session can be resumed at any time."""
    offsets, due = dict(db.execute("SELECT name, offset FROM spools")), []
    for prefix, folder in zip(("", "spare/"), folders, strict=True):
        for name, found in _stats(folder):
            if (size := found.st_size) != (offset := offsets.get(key := prefix + name, 0)):
                # One that shrank was deleted and begun again. Events have ids, so none is added twice.
                start = offset if offset < size else 0
                due.append(_Unfolded(found.st_mtime_ns, key, os.path.join(folder, name), start, size))
    return sorted(due)


def _stats(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    try:
        # Through the folder's descriptor, the system does not walk the whole path for each file.
        opened = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
        try:
            with os.scandir(folder if opened is None else opened) as entries:
                for entry in entries:
                    if (name := entry.name).endswith(".jsonl") and name[0] != ".":
                        try:
                            yield name, entry.stat()
                        except FileNotFoundError:
                            continue
        finally:
            if opened is not None:
                os.close(opened)
    except (FileNotFoundError, NotADirectoryError):
        return


def spooled_events(folder: str) -> list[dict[str, Any]]:
    """All of them, for whoever has no ledger to fold them into."""
    events = []
    for name, _ in _stats(folder):
        with open(os.path.join(folder, name), "rb") as file:
            events += _events(file.readlines())
    return events


def with_data(rows: Sequence[tuple[Any, ...]]) -> Iterator[tuple[tuple[Any, ...], dict[str, Any]]]:
    """Each row with its last column parsed. One call is cheaper than many."""
    return zip(rows, json.loads(f"[{','.join([row[-1] for row in rows])}]"), strict=True)


def _fold_spool(db: sqlite3.Connection, name: str, path: str, offset: int) -> None:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        file.seek(offset)
        while lines := file.readlines(_READ_BYTES):
            whole = lines if lines[-1].endswith(b"\n") else lines[:-1]  # The last is still being written.
            offset += sum(map(len, whole))
            _insert(db, _rows(_events(whole)))
            if whole is not lines:
                break
        db.execute("INSERT OR REPLACE INTO spools VALUES (?, ?)", (name, offset))


def _insert(db: sqlite3.Connection, rows: list[tuple[Any, ...]]) -> None:
    rest = len(rows) - len(rows) % _ROWS_AT_ONCE
    batches = (rows[at : at + _ROWS_AT_ONCE] for at in range(0, rest, _ROWS_AT_ONCE))
    db.executemany(_INSERT_MANY, ([*chain.from_iterable(batch)] for batch in batches))
    db.executemany(_INSERT + _VALUES, rows[rest:])
    db.executemany(
        "INSERT INTO attempts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = json_patch(data, excluded.data)",
        [(row[3], row[1], row[6]) for row in rows if row[2] == "attempt" and row[3]],
    )


def _events(lines: list[bytes]) -> list[dict[str, Any]]:
    """An event with `lessons` is one receipt for each."""
    lines = [line for line in lines if len(line) > 1]
    try:  # One call is cheaper than many.
        parsed = json.loads(f"[{b','.join(lines).decode()}]")
    except (ValueError, RecursionError):
        parsed = []
    events = []
    for event in parsed if len(parsed) == len(lines) else map(_parsed, lines):
        if not (isinstance(event, dict) and "id" in event and "at" in event and "kind" in event):
            continue
        if "lessons" in event:
            each = enumerate(event.pop("lessons") or ())
            events += [{**event, "id": f"{event['id']}.{number}", **about} for number, about in each]
        else:
            events.append(event)
    return events


def _parsed(line: bytes) -> Any:
    try:
        return _decode(line.decode())[0]
    except (ValueError, RecursionError):  # Its writer was killed, or the disk was full.
        return None


def _rows(events: list[dict[str, Any]]) -> list[tuple[Any, ...]]:
    """A column at a time, which is quicker than an event at a time. What is left of each is its data."""
    for event in events:
        event.pop("twin", None)  # Only the hook needs it, and that reads the spool.
    columns = [_as_text([event.pop(name, None) for event in events]) for name in _COLUMNS]
    return list(zip(*columns, _encoded(events), strict=True))


def _as_text(values: list[Any]) -> list[Any]:
    with suppress(TypeError):
        if "".join([value for value in values if value is not None]).isascii():
            return values
    return [None if value is None else well_formed(str(value)) for value in values]


def _encoded(events: list[dict[str, Any]]) -> list[str]:
    """In one call, unless some event's own text holds what parts one from the next."""
    parts = _encode([each for event in events for each in (event, 0)])[1:-3].split(",0,")
    return parts if len(parts) == len(events) else [_encode(event) for event in events]
