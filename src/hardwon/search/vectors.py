"""Embeddings by model and content, shared by a repository's worktrees. Deleting the file loses only time."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress

from hardwon.store.layout import Layout
from hardwon.system import files

_SCHEMA = """CREATE TABLE IF NOT EXISTS vectors (
    model TEXT NOT NULL, digest TEXT NOT NULL, data BLOB NOT NULL, UNIQUE (model, digest))"""
_LOCK_SECONDS = 2
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Vectors:
    def __init__(self, layout: Layout, model: str) -> None:
        self.path = os.path.join(layout.shared, "vectors.db")
        self._model = model

    def read(self, digests: Iterable[str]) -> dict[str, bytes]:
        sql = "SELECT digest, data FROM json_each(?) CROSS JOIN vectors ON model = ? AND digest = value"
        if not os.path.isfile(self.path):
            return {}
        try:
            with closing(self._connect()) as db:
                return dict(db.execute(sql, (json.dumps(list(digests)), self._model)))
        except sqlite3.Error as error:
            if "no such table" not in str(error):  # Another process is creating it.
                self._drop_if_damaged(error)
            return {}

    def write(self, vectors: Mapping[str, bytes]) -> bool:
        """Whether they were saved."""
        try:
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            with closing(self._connect()) as db, db:
                db.execute(_SCHEMA)
                rows = [(self._model, digest, data) for digest, data in vectors.items()]
                db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        except (sqlite3.Error, OSError) as error:
            self._drop_if_damaged(error)
            return False
        return True

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, timeout=_LOCK_SECONDS)

    def _drop_if_damaged(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorcode", None) in _DAMAGED:
            with suppress(OSError):
                files.remove(self.path)
