"""Records remember what the server wrote, even after a repository has sent the file back."""

import json
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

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
    written = []
    query = sa.select(column["workspace", "shelf", "path", "body", "source", "upstream"])
    for row in db.execute(query.where(column.body.is_not(None))):
        never_sent_back = row.source == "server" and row.upstream is None
        if never_sent_back or log.shows_written(row):
            written.append({"of": row.workspace, "on": row.shelf, "at": row.path, "texts": [row.body]})
    if written:
        one = (
            column.workspace == sa.bindparam("of"),
            column.shelf == sa.bindparam("on"),
            column.path == sa.bindparam("at"),
        )
        db.execute(_records.update().where(*one).values(written=sa.bindparam("texts")), written)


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
