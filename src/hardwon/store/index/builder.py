"""Writing the next index, aside from the one that hooks are reading."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hardwon.core import globs
from hardwon.core.entry import SEARCHABLE, Entry
from hardwon.core.firmness import firmness_of
from hardwon.core.item import Item
from hardwon.core.lesson import Lesson
from hardwon.core.paths import fixed_prefix, is_literal
from hardwon.store.index import word_tables
from hardwon.store.index.checksum import seal
from hardwon.store.index.entries import decode_entry, encode_entry
from hardwon.store.index.meta import Meta
from hardwon.store.index.reader import Index, open_index
from hardwon.system import files

_SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE stamps (folder TEXT, bulk INT, path TEXT, stamp TEXT, PRIMARY KEY (folder, bulk, path)) WITHOUT ROWID;
CREATE TABLE record_files (id TEXT PRIMARY KEY, path TEXT, stamp TEXT, settled INT) WITHOUT ROWID;
CREATE INDEX record_files_unsettled ON record_files (id) WHERE NOT settled;
CREATE TABLE lessons (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, unit TEXT NOT NULL, gone INT NOT NULL DEFAULT 0,
    status, scope, kind, severity, name, workflow, required, pinned, off, stale, guard_mode, waiting,
    everywhere, on_request, source_path, line, globs, version, twin, native TEXT NOT NULL DEFAULT '',
    location, heading, description, body, entry, package, replaces, pieces, replaced TEXT NOT NULL DEFAULT '',
    firmness, muted INT NOT NULL DEFAULT 0, unmuted, caveats, excerpts,
    tied, said_in, rules
);
CREATE INDEX lessons_tied ON lessons (tied) WHERE tied;
CREATE INDEX lessons_text ON lessons (n, heading, body); -- Literal search reads a quarter as much.
CREATE INDEX lessons_unit ON lessons (unit);
CREATE INDEX lessons_name ON lessons (name) WHERE name IS NOT NULL;
CREATE INDEX lessons_everywhere ON lessons (everywhere) WHERE everywhere;
CREATE TABLE places (prefix, n, narrowed, PRIMARY KEY (prefix, n)) WITHOUT ROWID;
CREATE INDEX places_n ON places (n);
CREATE TABLE guards (n INTEGER PRIMARY KEY, globs, type, language, literals, spec, occasion);
CREATE TABLE guard_places (prefix, n, PRIMARY KEY (prefix, n)) WITHOUT ROWID;
"""


class IndexBuilder:
    """Starts from a copy of the last index. Without a path it works in memory."""

    def __init__(self, last: Index | None, path: str | None) -> None:
        self._path = path
        self._aside = f"{path}.next" if path else None  # One name will do: sync holds a lock.
        if self._aside:
            files.remove(self._aside)
        self.db = sqlite3.connect(self._aside or ":memory:")
        self.db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        if last:
            last.db.backup(self.db)
        else:
            self.db.executescript(_SCHEMA + word_tables.SCHEMA)
        self._words = word_tables.Writer(self.db)

    def set_meta(self, meta: Meta) -> None:
        rows = [(key, json.dumps(value)) for key, value in meta.items()]
        self.db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)

    def set_stamps(self, rows: Iterable[tuple[str, int, str, str]]) -> None:
        self.db.execute("DELETE FROM stamps")
        self.db.executemany("INSERT OR REPLACE INTO stamps VALUES (?, ?, ?, ?)", rows)

    def set_record_files(self, rows: Iterable[tuple[str, str, str]]) -> None:
        """Id, path from the shelf and stamp. A record is settled when its file says what was admitted."""
        settled = "EXISTS (SELECT 1 FROM lessons WHERE id = ?1 AND status = 'admitted' AND NOT waiting)"
        self.db.execute("DELETE FROM record_files")
        self.db.executemany(f"INSERT INTO record_files VALUES (?1, ?2, ?3, {settled})", rows)

    def versions_in(self, unit: str) -> dict[str, tuple[str, str | None]]:
        """Version and heading by id. A unit is an instruction file, or one record on a shelf."""
        rows = self.db.execute("SELECT id, version, heading FROM lessons WHERE unit = ?", (unit,))
        return {id: (version, heading) for id, version, heading in rows}

    def put(
        self,
        unit: str,
        entry: Entry,
        *,
        twin: str,
        location: str,
        replaces: str | None = None,
        package: str | None = None,
    ) -> None:
        """`replaces` is the key of the piece of an instruction file that an admitted import came from.

        `package` puts one of the repository's own files under that package's target.
        """
        lesson = entry.lesson
        self.delete(lesson.id)
        plain = globs.expand(lesson.paths)
        is_page = entry.status == "synced" and lesson.kind == "skill"
        placed = entry.status in SEARCHABLE and not is_page
        row = _delivered(entry) | {
            "unit": unit,
            "waiting": _is_waiting(entry),
            # Also the order at an attempt's start.
            "everywhere": 0 if plain or not placed else 2 if entry.status == "synced" else 1,
            "globs": json.dumps(plain),
            "twin": twin,
            "location": location,
            "replaces": replaces,
            "tied": entry.rule is not None,
            "package": package or lesson.package,
            "entry": encode_entry(entry),
        }
        sql = f"INSERT INTO lessons ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        n = self.db.execute(sql, tuple(row.values())).lastrowid
        assert n is not None
        if placed and plain:
            self.db.executemany("INSERT OR IGNORE INTO places VALUES (?, ?, ?)", _places(plain, n))
        if entry.status in SEARCHABLE:
            self._words.add(n, lesson)

    def delete(self, id: str) -> None:
        if row := self.db.execute("SELECT n FROM lessons WHERE id = ?", (id,)).fetchone():
            self._words.remove(row[0])
            for table in ("lessons", "places"):
                self.db.execute(f"DELETE FROM {table} WHERE n = ?", row)

    def mark_gone(self, ids: Iterable[str]) -> None:
        self.db.executemany("UPDATE lessons SET gone = 1 WHERE id = ?", ((id,) for id in ids))

    def take_gone(self) -> list[Entry]:
        gone = [decode_entry(entry) for (entry,) in self.db.execute("SELECT entry FROM lessons WHERE gone")]
        for entry in gone:
            self.delete(entry.lesson.id)
        return gone

    def count(self, condition: str) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM lessons WHERE {condition}").fetchone()[0])

    def texts(self) -> list[tuple[int, str, str, str, str, str, str]]:
        """Row, id, status, source path, twin, globs and native agents of each lesson."""
        return self.db.execute(
            "SELECT n, id, status, source_path, twin, globs, native FROM lessons"
        ).fetchall()

    def set_native(self, agents_by_row: Mapping[int, str]) -> None:
        changes = ((agents, row) for row, agents in agents_by_row.items())
        self.db.executemany("UPDATE lessons SET native = ? WHERE n = ?", changes)

    def replacers(self) -> list[tuple[int, str, Entry]]:
        rows = self.db.execute("SELECT n, replaces, entry FROM lessons WHERE replaces IS NOT NULL")
        return [(row, key, decode_entry(entry)) for row, key, entry in rows]

    def section_pieces(self) -> list[tuple[int, str | None, str]]:
        """Row, the keys of its pieces if they were worked out, and the keys of those that are replaced."""
        sql = "SELECT n, pieces, replaced FROM lessons WHERE status = 'synced' AND kind != 'skill'"
        return self.db.execute(sql).fetchall()

    def lesson_at(self, row: int) -> Lesson:
        return decode_entry(
            self.db.execute("SELECT entry FROM lessons WHERE n = ?", (row,)).fetchone()[0]
        ).lesson

    def set_pieces(self, row: int, keys: str) -> None:
        self.db.execute("UPDATE lessons SET pieces = ? WHERE n = ?", (keys, row))

    def set_replaced(self, row: int, keys: str, rest: str) -> None:
        self.db.execute("UPDATE lessons SET replaced = ?, body = ? WHERE n = ?", (keys, rest, row))

    def tied(self) -> list[tuple[int, Entry, str]]:
        """Row, entry and `said_in` of each lesson that was drafted from a rule."""
        rows = self.db.execute("SELECT n, entry, said_in FROM lessons WHERE tied")
        return [(row, decode_entry(entry), said_in or "") for row, entry, said_in in rows]

    def set_tie(self, row: int, entry: Entry, said_in: str) -> None:
        values = (encode_entry(entry), _is_waiting(entry), said_in, row)
        self.db.execute("UPDATE lessons SET entry = ?, waiting = ?, said_in = ? WHERE n = ?", values)

    def section_rules(self) -> list[tuple[int, str, str | None]]:
        """Row, source path, and its rules as JSON if they were worked out."""
        sql = "SELECT n, source_path, rules FROM lessons WHERE status = 'synced'"
        return self.db.execute(sql).fetchall()

    def set_rules(self, row: int, rules: str) -> None:
        self.db.execute("UPDATE lessons SET rules = ? WHERE n = ?", (rules, row))

    def twin_at(self, row: int) -> str:
        return str(self.db.execute("SELECT twin FROM lessons WHERE n = ?", (row,)).fetchone()[0])

    def guarded(self) -> list[tuple[int, Entry]]:
        """Lessons whose guard is in force. Only a repository's lesson displaces an organisation's or a package's."""
        rows = self.db.execute(
            """SELECT n, entry FROM lessons AS this
               WHERE guard_mode IS NOT NULL AND status IN ('admitted', 'synced') AND (required OR NOT off)
               AND NOT ((scope = 'org' OR package NOT NULL) AND NOT required AND EXISTS (
                   SELECT 1 FROM lessons
                   WHERE name = this.name AND scope = 'repo' AND status = 'admitted' AND kind != 'skill'
                   AND (this.scope = 'org' OR package IS NULL)))
               ORDER BY id"""
        )
        return [(row, decode_entry(entry)) for row, entry in rows]

    def packaged_ids(self) -> set[str]:
        return {id for (id,) in self.db.execute("SELECT id FROM lessons WHERE package NOT NULL")}

    def set_guards(self, guards: Iterable[tuple[int, Lesson, Sequence[str], dict[str, Any]]]) -> None:
        self.db.execute("DELETE FROM guards")
        self.db.execute("DELETE FROM guard_places")
        for n, lesson, literals, spec in guards:
            assert lesson.guard
            plain = globs.expand(lesson.paths)
            row = (n, json.dumps(plain), lesson.guard.type, lesson.guard.language, "\n".join(literals))
            self.db.execute(
                "INSERT INTO guards VALUES (?, ?, ?, ?, ?, ?, ?)",
                (*row, json.dumps(spec), lesson.guard.occasion),
            )
            places = (place[:2] for place in _places(plain, n))
            self.db.executemany("INSERT OR IGNORE INTO guard_places VALUES (?, ?)", places)

    def finish(self) -> Index:
        self._words.finish()
        self.db.commit()
        if self._aside and self._path:
            self.db.close()
            seal(self._aside)
            files.replace(self._aside, self._path)
            placed = open_index(self._path)
            assert placed
            return placed
        return Index(self.db)


_COPIED = (
    "scope", "kind", "severity", "name", "workflow", "required", "pinned", "on_request", "source_path", "line",
    "description", "package",
)  # fmt: skip


def item_of(entry: Entry) -> Item:
    """As delivery would see it once indexed, less what depends on other lessons and files."""
    values = _delivered(entry) | {"twin": entry.lesson.id, "native": "", "location": ""}
    return Item(values.get(name) for name in Item.__slots__)


def _delivered(entry: Entry) -> dict[str, Any]:
    lesson = entry.lesson
    return {
        "id": lesson.id,
        "version": lesson.version,
        "status": entry.status,
        "off": entry.off,
        "stale": entry.stale,
        "guard_mode": lesson.guard.mode if lesson.guard else None,
        "heading": lesson.title if lesson.heading or lesson.kind == "skill" else None,
        "body": _body(lesson),
        "firmness": 0 if lesson.kind == "skill" else firmness_of(f"{lesson.heading or ''}\n{lesson.text}"),
    } | {name: getattr(lesson, name) for name in _COPIED}


def _places(plain: list[str], n: int) -> list[tuple[str, int, bool]]:
    wanted = [glob for glob in plain if glob[0] != "!"]
    return [(fixed_prefix(glob), n, not is_literal(glob)) for glob in wanted] or [("", n, False)]


def _is_waiting(entry: Entry) -> bool:
    flags = (entry.pending, entry.conflict, entry.needs_revision, entry.stale, entry.questions)
    return (entry.status == "proposed" or any(flags)) and not entry.lesson.package


def _body(lesson: Lesson) -> str:
    why = f"\nWhy: {lesson.rationale}" if lesson.rationale else ""
    rejected = f"\nRejected: {'; '.join(lesson.alternatives)}" if lesson.alternatives else ""
    return lesson.text + why + rejected
