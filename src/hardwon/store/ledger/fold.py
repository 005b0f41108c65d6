"""The ledger's tables, and how spools are folded into them."""

from __future__ import annotations

import io
import json
import os
import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, cast

from hardwon.core.text import well_formed
from hardwon.store.config import NewerFormatError
from hardwon.store.damage import is_not_the_files_fault, ledgers_set_aside
from hardwon.store.event_types import EventData
from hardwon.store.ledger import bundles
from hardwon.store.ledger.bundles import Bundles, BundleWriter, Line, encoded, is_routine, tokens_of
from hardwon.store.ledger.spools import new_lines, note_progress, spool_paths, unfolded
from hardwon.store.spool.parts import bytes_of
from hardwon.system.files import now, random_id, stamp

FIRED = "kind = 'guard-ran' AND instr(data, '\"fired\":[{')"  # A query must say it so to use the index.
_COUNT = (
    "INSERT INTO counts SELECT kind, count(*), 0 FROM events {} WHERE seq > {:d} GROUP BY kind "
    "ON CONFLICT (kind) DO UPDATE SET events = events + excluded.events"
)
_COUNT_TOKENS = (
    "UPDATE counts SET tokens = tokens + (SELECT total(json_extract(data, '$.tokens')) FROM events {} "
    "WHERE seq > {:d} AND kind = 'manifest') WHERE kind = 'manifest'"
)
_NO_DELETE = "CREATE TRIGGER no_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'append-only'); END"
# Each step runs once, in order, in the transaction that records it. Steps are only ever added.
MIGRATIONS = (
    (
        """CREATE TABLE events (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, at TEXT NOT NULL,
           kind TEXT NOT NULL, attempt TEXT, lesson TEXT, version TEXT, data TEXT NOT NULL)""",
        "CREATE INDEX events_kind ON events (kind, at)",
        "CREATE INDEX events_attempt ON events (attempt) WHERE attempt IS NOT NULL",
        "CREATE INDEX events_lesson ON events (lesson, kind) WHERE lesson IS NOT NULL",
        "CREATE TRIGGER no_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'append-only'); END",
        _NO_DELETE,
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
    (
        *bundles.TABLES,
        "ALTER TABLE spools ADD COLUMN packed INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE spools ADD COLUMN folded INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE spools ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0",
        "DELETE FROM spools",  # They are read once more, which gives each its checksum.
    ),
)
_FIRST_WITH_BUNDLES = 4
_CACHE_KB = 32 * 1024
_READ_BYTES = 1024**2
_FEWEST_PAGES_TO_FREE = 256
_COARSEST_TICK_SECONDS = 2
_found_current: dict[str, tuple[str, ...]] = {}
_COLUMNS = ("id", "at", "kind", "attempt", "lesson", "version")
_decode = json.JSONDecoder().raw_decode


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
    current = not unfolded(db, spools)
    if current and settled:
        _found_current[path] = stamps
    return current


def fold(db: sqlite3.Connection, path: str, spools: Sequence[str]) -> None:
    db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
    db.execute("BEGIN IMMEDIATE")
    with db:  # Offsets are committed with their rows, so a kill neither loses nor doubles one.
        _migrate(db, path)
        if not last_seq(db) and ledgers_set_aside(os.path.dirname(path)):
            _begin_again(db)
        writer = _Writer(db)
        for spool in unfolded(db, spools):
            data, progress = new_lines(spool)
            unread = io.BytesIO(data)
            while lines := unread.readlines(_READ_BYTES):
                writer.add(_events(lines))
            note_progress(db, spool, progress)
        writer.store_counts()
    _give_space_back(db)


def last_seq(db: sqlite3.Connection) -> int:
    [(last_row,)] = db.execute("SELECT coalesce(max(seq), 0) FROM events")
    return max(int(last_row), Bundles(db).last())


class _Writer:
    """Numbers events as they come, and adds each that is new to a bundle or as a row."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._bundles = BundleWriter(db)
        self._began_after = self._last = last_seq(db)
        self._bundled: Counter[str] = Counter()
        self._tokens = 0

    def add(self, events: list[dict[str, Any]]) -> None:
        for event in events:
            event.pop("twin", None)  # Only the hook needs it, and that reads the spool.
        # A column at a time, which is quicker than an event at a time. What is left of each is its data.
        columns = [_as_text([event.pop(name, None) for event in events]) for name in _COLUMNS]
        routine: defaultdict[str, list[Line]] = defaultdict(list)
        rows, of_rows = [], []
        for id, at, kind, attempt, lesson, version, data in zip(*columns, events, strict=True):
            if id is None or at is None:
                continue
            self._last += 1
            if is_routine(kind, attempt, data):
                routine[attempt].append(Line(kind, lesson, self._last, id, at, version, data))
            else:
                rows.append((self._last, id, at, kind, attempt, lesson, version))
                of_rows.append(data)
        for row, text in zip(rows, encoded(of_rows), strict=True):
            self._add_row(*row, text)
        for attempt, lines in routine.items():
            added = self._bundles.add(attempt, lines)
            self._bundled.update([line.kind for line in added])
            self._tokens += sum([tokens_of(line) for line in added if line.kind == "manifest"])

    def store_counts(self) -> None:
        self._db.executemany(
            "INSERT INTO counts VALUES (?, ?, 0) "
            "ON CONFLICT (kind) DO UPDATE SET events = events + excluded.events",
            self._bundled.items(),
        )
        for sql in (_COUNT, _COUNT_TOKENS):
            self._db.execute(sql.format("NOT INDEXED", self._began_after))
        self._db.execute("UPDATE counts SET tokens = tokens + ? WHERE kind = 'manifest'", (self._tokens,))

    def _add_row(self, *row: Any) -> None:
        _, _, at, kind, attempt, _, _, data = row
        is_new = self._db.execute(
            "INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row
        ).rowcount
        if is_new and kind == "attempt" and attempt:
            merge = "ON CONFLICT (id) DO UPDATE SET data = json_patch(data, excluded.data)"
            self._db.execute(f"INSERT INTO attempts VALUES (?, ?, ?) {merge}", (attempt, at, data))


def _migrate(db: sqlite3.Connection, path: str) -> None:
    format = _format(db, path)
    for step in MIGRATIONS[format:]:
        for statement in step:
            db.execute(statement)
    if format < _FIRST_WITH_BUNDLES:
        _bundle_rows(db)
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _bundle_rows(db: sqlite3.Connection) -> None:
    """Each event keeps its number, so an assessment and a server go on from where they were."""
    writer, moved = BundleWriter(db), []
    sql = "SELECT * FROM events WHERE attempt IS NOT NULL ORDER BY attempt, seq"
    for attempt, rows in groupby(db.execute(sql), key=lambda row: row[4]):
        lines = [
            Line(kind, lesson, seq, id, at, version, cast(EventData, data))
            for (seq, id, at, kind, _, lesson, version, _), data in with_data(list(rows))
            if is_routine(kind, attempt, data)
        ]
        moved.append(json.dumps([line.seq for line in writer.add(attempt, lines)]))
    db.execute("DROP TRIGGER no_delete")
    db.executemany("DELETE FROM events WHERE seq IN (SELECT value FROM json_each(?))", zip(moved))
    db.execute(_NO_DELETE)


def _give_space_back(db: sqlite3.Connection) -> None:
    """After a migration. If that is cut short, or the disk has no room for it, the next fold tries again."""
    [(free,)], [(pages,)] = db.execute("PRAGMA freelist_count"), db.execute("PRAGMA page_count")
    if free > max(pages // 2, _FEWEST_PAGES_TO_FREE):
        try:
            db.execute("PRAGMA page_size = 4096")  # Larger pages would be half empty around a bundle.
            db.execute("VACUUM")
        except sqlite3.OperationalError as error:
            if not is_not_the_files_fault(error):
                raise


def _begin_again(db: sqlite3.Connection) -> None:
    """At a position that the last ledger never reached, so that whoever has read part of that starts over."""
    first = (time.time_ns() // 10**6, random_id(16), now())
    db.execute("INSERT INTO events VALUES (?, ?, ?, 'ledger-set-aside', NULL, NULL, NULL, '{}')", first)


def _format(db: sqlite3.Connection, path: str) -> int:
    format = int(db.execute("PRAGMA user_version").fetchone()[0])
    if format > len(MIGRATIONS):
        raise NewerFormatError(path)
    return format


def spooled_events(folder: str) -> list[dict[str, Any]]:
    """All of them, for whoever has no ledger to fold them into."""
    events = []
    for path in spool_paths(folder):
        events += _events((bytes_of(path) or b"").split(b"\n"))
    return events


def with_data(rows: Sequence[tuple[Any, ...]]) -> Iterator[tuple[tuple[Any, ...], dict[str, Any]]]:
    """Each row with its last column parsed. One call is cheaper than many."""
    return zip(rows, json.loads(f"[{','.join([row[-1] for row in rows])}]"), strict=True)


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


def _as_text(values: list[Any]) -> list[Any]:
    with suppress(TypeError):
        if "".join([value for value in values if value is not None]).isascii():
            return values
    return [None if value is None else well_formed(str(value)) for value in values]
