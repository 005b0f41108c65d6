"""Deleting a project."""

from __future__ import annotations

import sqlalchemy as sa

from hardwon.server.node import Node
from hardwon.server.people import audit_log
from hardwon.server.people.access import ADMIN, Caller
from hardwon.server.projects import Project, own_records
from hardwon.server.tables.people import members
from hardwon.server.tables.projects import projects, records


def delete_project(node: Node, caller: Caller, project: Project) -> None:
    """The workspace's own lessons and the audit log stay. A role that had only this project now has none."""
    caller.require(ADMIN)
    caller.require_all_projects()

    def delete(db: sa.Connection) -> None:
        db.execute(records.delete().where(*own_records(project)))
        db.execute(projects.delete().where(projects.c.id == project.id))  # Its other rows go with it.
        for member in db.execute(sa.select(members).where(members.c.workspace == project.workspace)).all():
            if project.id in (member.projects or ()):
                left = [id for id in member.projects if id != project.id]
                db.execute(members.update().where(members.c.id == member.id).values(projects=left))
        audit_log.note(db, caller, "project.delete", project.name, project.id)

    with node.changing(project, caller, "project.delete") as change:
        change.also.append(delete)
    with change.copy.lock:  # Other nodes drop theirs when it has been idle for a day.
        change.copy.discard()
