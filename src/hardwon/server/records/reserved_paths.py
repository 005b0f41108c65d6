"""Which of a project's paths a repository's files may not touch, since a member's work stands there."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping

import sqlalchemy as sa

from hardwon.core.review import FROM_A_ROLLOUT
from hardwon.server.projects import Project, own_records
from hardwon.server.records.working_copy import ORG
from hardwon.server.tables.projects import records
from hardwon.store.layout import FOLDER
from hardwon.team.push.paths import record_at

_OF_A_LESSON = ("lessons", "skills", "reviews")


def with_an_org_id(db: sa.Connection, project: Project, paths: Iterable[str]) -> set[str]:
    """One id is one lesson, so each would hide the organisation's, and take its place in a package."""
    of_organisation = (
        records.c.workspace == project.workspace,
        records.c.shelf == ORG,
        records.c.body.is_not(None),
    )
    taken = {
        _lesson_at(f"{FOLDER}/{path}")
        for path in db.scalars(sa.select(records.c.path).where(*of_organisation))
    }
    return {path for path in paths if (id := _lesson_at(path)) and id in taken}


def case_events_not_pushed(db: sa.Connection, project: Project) -> Mapping[str, str]:
    """Texts by path, of those that a member wrote here or the index job read."""
    query = sa.select(records.c.path, records.c.body).where(
        *own_records(project),
        records.c.path.startswith(f"{FOLDER}/cases/"),
        records.c.source != "push",
        records.c.body.is_not(None),
    )
    return dict(db.execute(query).all())


def own_withdrawals(db: sa.Connection, project: Project, texts: Mapping[str, str]) -> set[str]:
    """The paths of what pulls wrote of this project's rollbacks. Read back, they would undo the next promotion."""
    withdrawals = {
        path
        for path, text in texts.items()
        if record_at(path)[0] == "reviews" and json.loads(text)["decision"] in FROM_A_ROLLOUT
    }
    if not withdrawals:
        return withdrawals
    query = sa.select(records.c.path).where(
        *own_records(project), records.c.path.startswith(f"{FOLDER}/reviews/"), records.c.written.is_not(None)
    )
    reviewed_here = set(map(_lesson_at, db.scalars(query)))
    return {path for path in withdrawals if _lesson_at(path) in reviewed_here}


def _lesson_at(path: str) -> str | None:
    kind, id = record_at(path)
    return id if kind in _OF_A_LESSON else None
