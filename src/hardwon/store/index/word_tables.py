"""The index's tables for finding lessons by their words and by what they cite. The hook imports this."""

from __future__ import annotations

from collections import Counter

from hardwon.core import quick_json
from hardwon.core.text import digest, well_formed
from hardwon.store.index.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable, Sequence

    from hardwon.core.lesson import Lesson
    from hardwon.store.index.reader import Index

# `spread` counts the lessons that hold each term, which FTS5 can only tell by reading all their rows.
SCHEMA = """
CREATE VIRTUAL TABLE words USING fts5(title, context, body, tokenize = 'ascii');
CREATE TABLE spread (term TEXT PRIMARY KEY, lessons INT) WITHOUT ROWID;
CREATE TABLE totals (lessons INT, length INT);
INSERT INTO totals VALUES (0, 0);
CREATE TABLE contents (n INTEGER PRIMARY KEY, digest TEXT, is_page INT, pinned INT);
CREATE TABLE refs (n INT, ref TEXT, name TEXT, PRIMARY KEY (n, ref)) WITHOUT ROWID;
CREATE INDEX refs_name ON refs (name);
"""


def searched_text(lesson: Lesson) -> tuple[str, str, str]:
    """Title, context and body. A lesson without a heading has only its tags for a title."""
    title = (lesson.heading, lesson.name if not lesson.heading else None, *lesson.tags)
    context = (lesson.context or lesson.description, *_place(lesson))
    body = (lesson.text, lesson.rationale, *lesson.alternatives)
    return _lines(title), _lines(context), _lines(body)


class Writer:
    """Counts are saved once, by `finish`: a statement of many rows makes FTS5 write out all that it holds."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._spread: Counter[str] = Counter()
        self._lessons = self._length = 0

    def add(self, row: int, lesson: Lesson) -> None:
        db, text = self._db, searched_text(lesson)
        refs = {path for ref in lesson.refs if (path := _cited_path(ref))}
        cited = "" if lesson.heading else " ".join(sorted(refs))  # A section's are in its text.
        fields = terms(text[0]), terms(f"{text[1]} {cited}"), terms(text[2])
        db.execute("INSERT INTO words (rowid, title, context, body) VALUES (?, ?, ?, ?)", (row, *fields))
        self._count(fields, 1)
        is_page = lesson.kind == "skill" and lesson.heading is not None
        content = (row, digest("\0".join(text), 24), is_page, lesson.pinned)
        db.execute("INSERT INTO contents VALUES (?, ?, ?, ?)", content)
        db.executemany(
            "INSERT INTO refs VALUES (?, ?, ?)", [(row, ref, ref.rpartition("/")[2]) for ref in refs]
        )

    def remove(self, row: int) -> None:
        db = self._db
        if fields := db.execute("SELECT title, context, body FROM words WHERE rowid = ?", (row,)).fetchone():
            self._count(fields, -1)
            for table, key in (("words", "rowid"), ("contents", "n"), ("refs", "n")):
                db.execute(f"DELETE FROM {table} WHERE {key} = ?", (row,))

    def finish(self) -> None:
        sql = "INSERT INTO spread VALUES (?1, ?2) ON CONFLICT (term) DO UPDATE SET lessons = lessons + ?2"
        self._db.executemany(sql, sorted(self._spread.items()))
        sql = "UPDATE totals SET lessons = lessons + ?, length = length + ?"
        self._db.execute(sql, (self._lessons, self._length))

    def _count(self, fields: Sequence[str], change: int) -> None:
        count = self._spread.update if change > 0 else self._spread.subtract
        count(set("".join(fields).split()))
        self._lessons += change
        self._length += change * len(fields[2])


def totals(index: Index) -> tuple[int, int]:
    """How many lessons can be searched, and the length of all their bodies' terms."""
    lessons, length = index.db.execute("SELECT lessons, length FROM totals").fetchone()
    return lessons, length


def spread(index: Index, wanted: Iterable[str]) -> dict[str, int]:
    """How many lessons hold each term. One that none holds is left out."""
    sql = "SELECT term, lessons FROM json_each(?) CROSS JOIN spread ON term = value WHERE lessons"
    return dict(index.db.execute(sql, (quick_json.dumps(list(wanted)),)))


def scores(
    index: Index,
    wanted: Sequence[str],
    most: int = -1,
    *,
    among: Iterable[int] | None = None,
    pages: bool = True,
) -> dict[int, float]:
    """BM25 by row, best first, of the lessons that hold any of the terms."""
    if not wanted:
        return {}
    sql = "SELECT rowid, -bm25(words) AS score FROM words WHERE words MATCH ?"
    values = [" OR ".join(f'"{term}"' for term in wanted)]  # A term holds no punctuation.
    if among is not None:
        sql += " AND +rowid IN (SELECT value FROM json_each(?))"
        values.append(quick_json.dumps(list(among)))
    if not pages:
        sql += " AND NOT (SELECT is_page FROM contents WHERE n = words.rowid)"
    sql += f" ORDER BY score DESC, rowid DESC LIMIT {most:d}"
    return dict(index.db.execute(sql, values))


def fields_at(index: Index, rows: Iterable[int]) -> list[tuple[int, str, str, str]]:
    """Row, and the terms of its title, context and body."""
    return index.among("SELECT rowid, title, context, body FROM words WHERE rowid IN ?", rows)


def _place(lesson: Lesson) -> Sequence[str]:
    """What a path says of the subject: not the folders and names that every instruction file has."""
    if not (lesson.heading and lesson.source_path):
        return lesson.paths
    *folders, name = lesson.source_path.split("/")
    stem = name.lstrip(".").partition(".")[0]
    return [" ".join(part for part in (*folders, stem) if part[:1] != "." and part not in _USUAL_NAMES)]


_USUAL_NAMES = (
    "AGENTS", "CLAUDE", "GEMINI", "SKILL", "LEARNINGS", "CORRAL", "copilot-instructions", "cursorrules",
    "clinerules", "windsurfrules", "instructions", "learnings", "rules", "skills", "src",
)  # fmt: skip


def _lines(parts: Iterable[str | None]) -> str:
    return well_formed("\n".join(filter(None, parts)))


def _cited_path(ref: str) -> str:
    """Without the symbol, line or anchor."""
    path = well_formed(ref).replace("\\", "/").removeprefix("mdc:").removeprefix("@")
    return "" if "://" in path else path.partition(":")[0].partition("#")[0].strip().rstrip("/")
