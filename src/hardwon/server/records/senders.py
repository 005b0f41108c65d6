"""A pushed lesson or case event can claim any name, so each is shown with the member whose token sent it."""

from __future__ import annotations

from dataclasses import replace

import sqlalchemy as sa

from hardwon.cases.records import Case, case_from
from hardwon.core.lesson import Lesson
from hardwon.server.projects import Project, own_records
from hardwon.server.tables.projects import records
from hardwon.store.layout import FOLDER


def with_senders(db: sa.Connection, project: Project, case: Case) -> Case:
    folder = f"{FOLDER}/cases/{case.id}/"
    query = sa.select(records.c.path, records.c.source, records.c.sender).where(
        *own_records(project),
        records.c.path.startswith(folder, autoescape=True),
        records.c.source != "server",
    )
    how_it_came = {
        path.removeprefix(folder).removesuffix(".json"): _in_words(source, sender)
        for path, source, sender in db.execute(query)
    }
    events = [
        replace(event, by=f"{event.by} ({how_it_came[event.id]})") if event.id in how_it_came else event
        for event in case.timeline
    ]
    return case_from(case.id, events)


def how_lesson_came(db: sa.Connection, project: Project, lesson: Lesson) -> str | None:
    """None if it began on the server, which knows its author. An edit there leaves a claimed author in place."""
    paths = (f"{FOLDER}/lessons/{lesson.id}.md", f"{FOLDER}/skills/{lesson.id}/SKILL.md")
    query = sa.select(records).where(*own_records(project), records.c.path.in_(paths))
    row = db.execute(query.order_by(records.c.body.is_(None), records.c.revision.desc())).first()
    if row is None or row.body in (row.written or ()):
        return None
    if row.source != "server":
        # Whoever pushed the file's deletion did not send its words.
        return _in_words(row.source, row.sender if row.body is not None else None)
    if row.sender:
        return _in_words("push", row.sender)
    return "from the repository" if row.upstream else None


def _in_words(source: str, sender: str | None) -> str:
    if source != "push":
        return "read from the repository"
    return f"pushed by {sender}" if sender else "pushed from a clone"
