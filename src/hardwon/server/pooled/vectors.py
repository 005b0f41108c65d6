"""A project's embeddings, in the database, so that no node makes them again."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

import sqlalchemy as sa

from hardwon.server.database import Database, upsert
from hardwon.server.tables.projects import vectors


class PooledVectors:
    path = "the database"

    def __init__(self, database: Database, project: str, model: str) -> None:
        self._database, self._owner = database, {"project": project, "model": model}

    def read(self, digests: Iterable[str]) -> dict[str, bytes]:
        wanted, query = set(digests), sa.select(vectors.c.digest, vectors.c.data).filter_by(**self._owner)
        with self._database.reading() as db:
            return {digest: data for digest, data in db.execute(query) if digest in wanted}

    def write(self, made: Mapping[str, bytes]) -> bool:
        rows = [self._owner | {"digest": digest, "data": data} for digest, data in sorted(made.items())]
        with suppress(sa.exc.IntegrityError), self._database.writing() as db:  # Or the project is gone.
            if rows:
                db.execute(upsert(db, vectors).on_conflict_do_nothing(), rows)
        return True


def delete_vectors(db: sa.Connection, project: str, *, but: Collection[str] = ()) -> None:
    mine = vectors.c.project == project
    if unused := set(db.scalars(sa.select(vectors.c.digest).where(mine))).difference(but):
        one = vectors.delete().where(mine, vectors.c.digest == sa.bindparam("unused"))
        db.execute(one, [{"unused": digest} for digest in sorted(unused)])
