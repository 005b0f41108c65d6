"""The index's tables for finding lessons by their words."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from hardwon.core.lesson import Lesson

SCHEMA = "CREATE VIRTUAL TABLE words USING fts5(title, body, tokenize = 'porter unicode61');"


def add(db: sqlite3.Connection, row: int, lesson: Lesson) -> None:
    db.execute("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", (row, lesson.title, lesson.text))


def remove(db: sqlite3.Connection, row: int) -> None:
    db.execute("DELETE FROM words WHERE rowid = ?", (row,))
