"""The ledger's routine events, compressed together by attempt.

Nearly all events say that a lesson arrived or that an edit was clean. As rows of `events` each would take
300 bytes; in a bundle it takes about 25. Every event is in exactly one of the two places, and both number
their events from one sequence.

`bundles` says what each bundle spans, `bodies` has its events, and `mentions` counts them by kind and lesson.
So a count opens no bundle, and a search opens only those that hold a match.
"""

from __future__ import annotations

import json
import sqlite3
import struct
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from hardwon.store.event_types import EventData, Kind
from hardwon.store.ledger.protocol import Recorded

TABLES = (
    """CREATE TABLE bundles (id INTEGER PRIMARY KEY, attempt TEXT NOT NULL, first_seq INTEGER NOT NULL,
       last_seq INTEGER NOT NULL, latest TEXT NOT NULL)""",
    "CREATE INDEX bundles_attempt ON bundles (attempt)",
    "CREATE INDEX bundles_last ON bundles (last_seq)",
    # `keys` has a checksum of each event's id, and `body` a line of JSON for each event.
    "CREATE TABLE bodies (bundle INTEGER PRIMARY KEY, keys BLOB NOT NULL, body BLOB NOT NULL)",
    """CREATE TABLE subjects (id INTEGER PRIMARY KEY, lesson TEXT NOT NULL, kind TEXT NOT NULL,
       UNIQUE (lesson, kind))""",
    """CREATE TABLE mentions (subject INTEGER NOT NULL, bundle INTEGER NOT NULL, events INTEGER NOT NULL,
       PRIMARY KEY (subject, bundle)) WITHOUT ROWID""",
)
ROUTINE_KINDS = frozenset(
    (
        "baseline",
        "delivered",
        "exposed",
        "found",
        "guard-ran",
        "held",
        "landed",
        "manifest",
        "scan",
        "stop",
        "write",
    )
)
_ANY_LESSON = ""  # The subject that counts all events of a kind.
_MOST_EVENTS = 512  # An attempt's last bundle is written again until it has this many.
_KEY_BYTES = 4
_MENTIONS = "subjects CROSS JOIN mentions ON subject = subjects.id"
_WITH_BUNDLES = f"{_MENTIONS} CROSS JOIN bundles ON bundles.id = bundle"
_AMONG = "IN (SELECT value FROM json_each(?))"
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Line(NamedTuple):
    """An event in a bundle. Its kind and lesson come first, so that others' lines need not be parsed."""

    kind: Kind
    lesson: str | None
    seq: int
    id: str
    at: str
    version: str | None
    data: EventData


class _Bundle(NamedTuple):
    id: int
    attempt: str
    first_seq: int
    last_seq: int
    latest: str


def is_routine(kind: str, attempt: str | None, data: dict[str, Any]) -> bool:
    return kind in ROUTINE_KINDS and attempt is not None and "fired" not in data


class Bundles:
    """In each query, no `kinds` means all."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def events(self, kinds: Sequence[str], attempt: str | None, lesson: str | None) -> list[Recorded]:
        holding = self._holding(kinds, attempt, lesson)
        return [event for bundle in holding for event in self._events(bundle, kinds, lesson)]

    def newest(
        self, kinds: Sequence[str], attempt: str | None, lesson: str | None, most: int
    ) -> list[Recorded]:
        found: list[Recorded] = []
        for bundle in self._holding(kinds, attempt, lesson, order="latest DESC") if most > 0 else ():
            if len(found) == most and bundle.latest < found[-1].at:
                break
            found += self._events(bundle, kinds, lesson)
            found.sort(key=lambda event: (event.at, event.seq), reverse=True)
            del found[most:]
        return found

    def first_after(self, seq: int, kinds: Sequence[str], most: int) -> list[Recorded]:
        found: list[Recorded] = []
        for bundle in self._spanning(seq, self.last()):
            if found and len(found) == most and bundle.first_seq > found[-1].seq:
                break
            found += [event for event in self._events(bundle, kinds) if event.seq > seq]
            found.sort(key=lambda event: event.seq)
            del found[most:]
        return found

    def between(self, kinds: Sequence[str], after: int, upto: int) -> Iterator[tuple[str, list[Line]]]:
        """Each bundle's attempt, and its events with `after < seq <= upto`."""
        if kinds and ROUTINE_KINDS.isdisjoint(kinds):
            return
        for bundle in self._spanning(after, upto):
            yield bundle.attempt, [line for line in self._lines(bundle.id, kinds) if after < line.seq <= upto]

    def of_attempt(self, attempt: str, kinds: Sequence[str]) -> list[Line]:
        return [line for bundle in self._holding((), attempt) for line in self._lines(bundle.id, kinds)]

    def attempts(self, kinds: Sequence[str], after: int, upto: int) -> list[str]:
        """Those with such an event in the range. Only a bundle that crosses an end of it is opened."""
        holding = {bundle.id for bundle in self._holding(kinds)}
        found = []
        for bundle in self._spanning(after, upto):
            if after < bundle.first_seq and bundle.last_seq <= upto:
                has_one = bundle.id in holding
            else:
                has_one = any(after < line.seq <= upto for line in self._lines(bundle.id, kinds))
            if has_one:
                found.append(bundle.attempt)
        return found

    def named(self, ids: Collection[str], attempt: str | None = None) -> list[Recorded]:
        found, wanted = [], None
        for bundle in self._holding((), attempt) if ids else ():
            wanted = wanted or set(map(_key, ids))
            [(keys,)] = self._db.execute("SELECT keys FROM bodies WHERE bundle = ?", (bundle.id,))
            if not wanted.isdisjoint(struct.unpack(f"<{len(keys) // _KEY_BYTES}I", keys)):
                found += [event for event in self._events(bundle, ()) if event.id in ids]
        return found

    def last(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(last_seq), 0) FROM bundles").fetchone()[0])

    def count(self, kinds: Sequence[str], attempt: str | None, lesson: str | None) -> int:
        if attempt is not None:
            return len(self.events(kinds, attempt, lesson))
        sql = f"SELECT total(events) FROM {_MENTIONS} WHERE lesson = ? AND kind {_AMONG}"
        return int(self._db.execute(sql, _subjects(kinds, lesson)).fetchone()[0])

    def count_after(self, seq: int, kinds: Sequence[str]) -> int:
        sql = (
            f"SELECT total(events) FROM {_WITH_BUNDLES} WHERE lesson = ? AND kind {_AMONG} AND first_seq > ?"
        )
        [(in_later_bundles,)] = self._db.execute(sql, (*_subjects(kinds, None), seq))
        crossing = [line for bundle in self._spanning(seq, seq) for line in self._lines(bundle.id, kinds)]
        return int(in_later_bundles) + sum(line.seq > seq for line in crossing)

    def attempts_with(self, kinds: Sequence[str], lesson: str) -> set[str]:
        sql = f"SELECT json_group_array(attempt) FROM {_WITH_BUNDLES} WHERE lesson = ? AND kind {_AMONG}"
        return set(json.loads(self._db.execute(sql, _subjects(kinds, lesson)).fetchone()[0]))

    def _holding(
        self, kinds: Sequence[str], attempt: str | None = None, lesson: str | None = None, order: str = "id"
    ) -> Iterator[_Bundle]:
        values: tuple[str, ...] = ()
        if attempt is not None:
            where, values = "attempt = ?", (attempt,)
        elif kinds or lesson is not None:
            where = f"id IN (SELECT bundle FROM {_MENTIONS} WHERE lesson = ? AND kind {_AMONG})"
            values = _subjects(kinds, lesson)
        else:
            where = "1"
        rows = self._db.execute(f"SELECT * FROM bundles WHERE {where} ORDER BY {order}", values).fetchall()
        return map(_Bundle._make, rows)

    def _spanning(self, after: int, upto: int) -> Iterator[_Bundle]:
        sql = "SELECT * FROM bundles WHERE last_seq > ? AND first_seq <= ? ORDER BY first_seq"
        return map(_Bundle._make, self._db.execute(sql, (after, upto)).fetchall())

    def _events(self, bundle: _Bundle, kinds: Sequence[str], lesson: str | None = None) -> list[Recorded]:
        return [
            Recorded(it.seq, it.id, it.at, it.kind, bundle.attempt, it.lesson, it.version, it.data)
            for it in self._lines(bundle.id, kinds, lesson)
        ]

    def _lines(self, bundle: int, kinds: Sequence[str], lesson: str | None = None) -> list[Line]:
        [(body,)] = self._db.execute("SELECT body FROM bodies WHERE bundle = ?", (bundle,))
        after_kind = "," if lesson is None else f",{_encode(lesson)},"
        openings = tuple(
            f'["{kind}"{after_kind}'.encode() for kind in ROUTINE_KINDS if not kinds or kind in kinds
        )
        wanted = [line for line in zlib.decompress(body).split(b"\n") if line.startswith(openings)]
        return _parsed(wanted)


class BundleWriter:
    """For one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._subjects: dict[tuple[str, str], int] = {}

    def add(self, attempt: str, lines: Sequence[Line]) -> list[Line]:
        """`lines` are in the order of their `seq`. Returns those that the attempt did not have yet."""
        new: dict[str, Line] = {}
        for line in lines:
            new.setdefault(line.id, line)
        for event in Bundles(self._db).named(new, attempt):
            del new[event.id]
        added = rest = list(new.values())
        while rest:
            bundle, earlier = self._with_room(attempt, rest[0])
            room = _MOST_EVENTS - len(earlier)
            self._extend(bundle, earlier, rest[:room])
            rest = rest[room:]
        return added

    def _with_room(self, attempt: str, first: Line) -> tuple[int, list[Line]]:
        """The id and the events of the attempt's last bundle, or of a new one."""
        sql = "SELECT id, body FROM bundles JOIN bodies ON bundle = id WHERE attempt = ? ORDER BY id DESC LIMIT 1"
        for id, body in self._db.execute(sql, (attempt,)).fetchall():
            lines = zlib.decompress(body).split(b"\n")
            if len(lines) < _MOST_EVENTS:
                return id, _parsed(lines)
        sql = "INSERT INTO bundles VALUES (NULL, ?1, ?2, ?2, ?3)"
        return self._db.execute(sql, (attempt, first.seq, first.at)).lastrowid or 0, []

    def _extend(self, bundle: int, earlier: Sequence[Line], lines: Sequence[Line]) -> None:
        # By time, an exposure stands near its delivery, and so compresses to little.
        merged = sorted([*earlier, *lines], key=attrgetter("at"))
        keys = struct.pack(f"<{len(merged)}I", *[_key(line.id) for line in merged])
        body = zlib.compress("\n".join(encoded(merged)).encode())
        self._db.execute("INSERT OR REPLACE INTO bodies VALUES (?, ?, ?)", (bundle, keys, body))
        self._db.execute(
            "UPDATE bundles SET last_seq = ?, latest = max(latest, ?) WHERE id = ?",
            (lines[-1].seq, max([line.at for line in lines]), bundle),
        )
        counts = Counter([(_ANY_LESSON, line.kind) for line in lines])
        counts.update([(line.lesson, line.kind) for line in lines if line.lesson])
        self._db.executemany(
            "INSERT INTO mentions VALUES (?, ?, ?) "
            "ON CONFLICT (subject, bundle) DO UPDATE SET events = events + excluded.events",
            [(self._subject(about), bundle, events) for about, events in counts.items()],
        )

    def _subject(self, about: tuple[str, str]) -> int:
        if about not in self._subjects:
            self._db.execute("INSERT OR IGNORE INTO subjects VALUES (NULL, ?, ?)", about)
            [(id,)] = self._db.execute("SELECT id FROM subjects WHERE lesson = ? AND kind = ?", about)
            self._subjects[about] = id
        return self._subjects[about]


def encoded(values: Sequence[object]) -> list[str]:
    """The JSON of each. In one call, unless some value's own text holds what parts one from the next."""
    parts = _encode([each for value in values for each in (value, 0)])[1:-3].split(",0,")
    return parts if values and len(parts) == len(values) else [_encode(value) for value in values]


def tokens_of(line: Line) -> int:
    tokens = line.data.get("tokens")
    return tokens if isinstance(tokens, int) else 0


def _parsed(lines: Sequence[bytes]) -> list[Line]:
    return list(map(Line._make, json.loads(b"[%s]" % b",".join(lines))))


def _key(id: str) -> int:
    return zlib.crc32(id.encode(errors="replace"))


def _subjects(kinds: Sequence[str], lesson: str | None) -> tuple[str, str]:
    return lesson or _ANY_LESSON, json.dumps(list(kinds or ROUTINE_KINDS))
