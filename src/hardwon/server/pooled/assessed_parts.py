"""A project's last assessment, in the database. It is stored in parts, and only those that differ travel."""

from __future__ import annotations

import hashlib
import os
import threading
import zlib
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import zip_longest

import sqlalchemy as sa

from hardwon.server.database import Database
from hardwon.server.tables.receipts import assessments
from hardwon.system import files

PART_BYTES = 1024**2


class AssessedParts:
    def __init__(self, database: Database, project: str, path: str) -> None:
        self._database, self._project, self._path = database, project, path
        self._fetched: list[str] = []
        self._fetching = threading.Lock()

    def current_file(self) -> str:
        """There is none at that path until a pass has ended."""
        with self._fetching, self._database.reading() as db:
            while (wanted := self._digests(db)) != (self._fetched if os.path.exists(self._path) else []):
                if self._fetch(db, wanted):
                    self._fetched = wanted
        return self._path

    def store(self, path: str) -> None:
        with self._database.writing() as db:
            for number, (old, part) in enumerate(zip_longest(self._digests(db), _parts_of(path))):
                if part and _digest(part) == old:
                    continue
                db.execute(assessments.delete().filter_by(project=self._project, number=number))
                if part:
                    row = {"number": number, "digest": _digest(part), "store": zlib.compress(part, 1)}
                    db.execute(assessments.insert().values(project=self._project, **row))

    def _digests(self, db: sa.Connection) -> list[str]:
        query = sa.select(assessments.c.digest).filter_by(project=self._project)
        return list(db.scalars(query.order_by(assessments.c.number)))

    def _fetch(self, db: sa.Connection, wanted: list[str]) -> bool:
        """False if another pass ended meanwhile."""
        if not wanted:
            files.remove(self._path)
            return True
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        aside = files.name_aside(self._path)
        try:
            with open(aside, "wb") as file, closing(_parts_of(self._path)) as cached:
                for number, digest in enumerate(wanted):
                    if _digest(part := next(cached, b"")) != digest:
                        key = {"project": self._project, "number": number, "digest": digest}
                        if (packed := db.scalar(sa.select(assessments.c.store).filter_by(**key))) is None:
                            return False
                        part = zlib.decompress(packed)
                    file.write(part)
            files.replace(aside, self._path)
        finally:
            files.remove(aside)
        return True


def _parts_of(path: str) -> Generator[bytes, None, None]:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        while part := file.read(PART_BYTES):
            yield part


def _digest(part: bytes) -> str:
    return hashlib.sha256(part).hexdigest()
