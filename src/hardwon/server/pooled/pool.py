"""What a working copy reads in the database, where a device has files beside its ledger."""

from __future__ import annotations

import gzip
import io
import os
import shutil
import threading
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from hardwon.server.database import Database, upsert
from hardwon.server.pooled.ledger import PooledLedger
from hardwon.server.pooled.queries import Queries
from hardwon.server.pooled.vectors import PooledVectors
from hardwon.server.tables.projects import projects
from hardwon.server.tables.receipts import assessments, kept_texts, receipt_positions
from hardwon.store import files
from hardwon.store.ledger_protocol import Recorded
from hardwon.team.remotes import repository_key


class ProjectPool:
    def __init__(self, database: Database, project: str, org_folder: str, assessed: str) -> None:
        self.org_folder = org_folder
        self._database, self._project, self._queries = database, project, Queries(database, project)
        self._assessed, self._assessed_mark = assessed, ""
        self._fetching = threading.Lock()

    def repository(self) -> str | None:
        query = sa.select(projects.c.repository, projects.c.name).where(projects.c.id == self._project)
        return next((repository_key(it) if it else name for it, name in self._queries.rows(query)), None)

    def ledger(self, pending: Sequence[Recorded] = ()) -> PooledLedger:
        return PooledLedger(self._queries, pending)

    def ledger_mark(self) -> str:
        return str(self._one(receipt_positions.c.last))

    def kept_text(self, name: str) -> str | None:
        text: str | None = self._one(kept_texts.c.body, kept_texts.c.digest == name)
        return text

    def vectors(self, model: str) -> PooledVectors:
        return PooledVectors(self._database, self._project, model)

    def assessed_path(self) -> str:
        with self._fetching:
            mark = self._one(assessments.c.mark) or ""
            if mark != self._assessed_mark or (mark and not os.path.exists(self._assessed)):
                self._fetch_assessed()
                self._assessed_mark = mark  # If a pass ended meanwhile, the next call fetches again.
        return self._assessed

    def store_assessed(self, path: str) -> None:
        """From now on, every node reports from that file."""
        with open(path, "rb") as file, io.BytesIO() as packed:
            with gzip.open(packed, "wb", compresslevel=1) as packer:
                shutil.copyfileobj(file, packer)
            row = {"mark": files.random_id(), "store": packed.getvalue()}
        with self._database.writing() as db:
            new = upsert(db, assessments).values(project=self._project, **row)
            changed = {name: new.excluded[name] for name in row}
            db.execute(new.on_conflict_do_update(index_elements=["project"], set_=changed))

    def _fetch_assessed(self) -> None:
        if (packed := self._one(assessments.c.store)) is None:
            return files.remove(self._assessed)
        os.makedirs(os.path.dirname(self._assessed), exist_ok=True)
        aside = files.name_aside(self._assessed)
        try:
            with gzip.open(io.BytesIO(packed)) as unpacker, open(aside, "wb") as file:
                shutil.copyfileobj(unpacker, file)
            files.replace(aside, self._assessed)
        finally:
            files.remove(aside)

    def _one(self, column: sa.ColumnClause[Any], *where: sa.ColumnElement[bool]) -> Any:
        assert column.table is not None
        found = self._queries.rows(sa.select(column).where(column.table.c.project == self._project, *where))
        return found[0][0] if found else None
