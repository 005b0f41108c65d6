"""Records remember what the server wrote, even after a repository has sent the file back."""

import json
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

from hardwon.core.review import Review
from hardwon.store.shelf import DAMAGED, Shelf, format_lesson
from hardwon.team.push.paths import record_at

revision = "0002"
down_revision = "0001"

_NEW_LESSON = ("lessons.new", "api.lessons", "lesson.repropose", "skills.new", "skills.import")
_LOGGED_WITHIN = timedelta(minutes=1)
_records = sa.table(
    "records",
    *map(sa.column, ("workspace", "shelf", "path", "body", "source", "upstream")),
    sa.column("written", sa.JSON),
)
_audit_log = sa.table(
    "audit_log",
    *map(sa.column, ("project", "at", "actor", "action", "subject")),
    sa.column("details", sa.JSON),
)


def upgrade() -> None:
    op.add_column("records", sa.Column("written", sa.JSON(none_as_null=True)))
    db, column = op.get_bind(), _records.c
    log = _Log(db)
    query = sa.select(*column["workspace", "shelf", "path", "body", "source", "upstream"])
    rows = db.execute(query.where(column.body.is_not(None))).all()
    rows = [row for row in rows if _never_sent_back(row) or log.shows_written(row)]
    reviewed = _reviewed_texts(rows)
    written = [
        {"of": row.workspace, "on": row.shelf, "at": row.path, "texts": _texts_of(row, reviewed)}
        for row in rows
    ]
    if written:
        one = (
            column.workspace == sa.bindparam("of"),
            column.shelf == sa.bindparam("on"),
            column.path == sa.bindparam("at"),
        )
        db.execute(_records.update().where(*one).values(written=sa.bindparam("texts")), written)


def _never_sent_back(row: sa.Row[Any]) -> bool:
    return row.source == "server" and row.upstream is None


def _reviewed_texts(rows: list[sa.Row[Any]]) -> dict[tuple[str, str], list[Review]]:
    """By shelf and lesson, oldest first. A lesson's earlier texts survive only in its reviews."""
    reviews = defaultdict(list)
    for row in rows:
        kind, id = record_at(row.path)
        if kind == "reviews":
            with suppress(*DAMAGED):
                reviews[row.shelf, id].append(
                    Shelf("repo", "", "").parse_review("", id, json.loads(row.body))
                )
    return {key: sorted(each, key=lambda review: review.at) for key, each in reviews.items()}


def _texts_of(row: sa.Row[Any], reviewed: dict[tuple[str, str], list[Review]]) -> list[str]:
    kind, id = record_at(row.path)
    if kind not in ("lessons", "skills") or (row.shelf, id) not in reviewed:
        return [row.body]
    earlier = [format_lesson(review.content) for review in reviewed[row.shelf, id]]
    return [*earlier, row.body] if _never_sent_back(row) else earlier


class _Log:
    """Only the audit log knows where a file began that a repository has sent back."""

    def __init__(self, db: sa.Connection) -> None:
        self._lessons: set[tuple[str, str]] = set()
        self._reviews: dict[tuple[str, ...], list[datetime]] = defaultdict(list)
        action = _audit_log.c.action
        query = sa.select(_audit_log).where(action.in_(_NEW_LESSON) | action.like("review.%"))
        for entry in db.execute(query):
            if entry.action in _NEW_LESSON:
                self._lessons |= {(entry.project, path) for path in entry.details["paths"]}
            else:
                key = (entry.project, entry.subject, entry.action, entry.details["version"], entry.actor)
                self._reviews[key].append(datetime.fromisoformat(entry.at))

    def shows_written(self, row: sa.Row[Any]) -> bool:
        if not row.path.startswith(".hardwon/reviews/"):
            return (row.shelf, row.path) in self._lessons
        try:
            review = json.loads(row.body)
            made = datetime.fromisoformat(review["at"])
            key = (
                row.shelf,
                review["lesson"],
                f"review.{review['decision']}",
                review["version"],
                review["by"],
            )
            return any(made <= logged <= made + _LOGGED_WITHIN for logged in self._reviews.get(key, ()))
        except (ValueError, LookupError, TypeError):  # The server writes no damaged review.
            return False
