"""Projects. Each has at most one attached repository and branch."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from typing import Any

import sqlalchemy as sa

from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.text import shorten
from hardwon.server import names
from hardwon.server.database import upsert
from hardwon.server.people import audit_log
from hardwon.server.people.access import Caller
from hardwon.server.tables.projects import jobs, projects, records
from hardwon.system.files import now, random_id
from hardwon.team.remotes import repository_key, without_credentials


@dataclass(frozen=True, slots=True)
class Project:
    id: str
    workspace: str
    name: str
    created: str
    repository: str | None = None
    branch: str | None = None
    commit: str | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def visible_projects(db: sa.Connection, caller: Caller) -> list[Project]:
    query = sa.select(projects).where(projects.c.workspace == caller.workspace).order_by(projects.c.name)
    return [Project(*row) for row in db.execute(query) if caller.sees(row.id)]


def find_project(db: sa.Connection, caller: Caller, given: str) -> Project:
    """By id or name. One that the caller may not see is answered exactly as one that does not exist."""
    named = sa.or_(projects.c.id == given, projects.c.name == given)
    query = sa.select(projects).where(projects.c.workspace == caller.workspace, named)
    for row in db.execute(query.order_by(projects.c.id != given)):
        if caller.sees(row.id):
            return Project(*row)
    raise no_such_project()


def as_it_is_now(db: sa.Connection, project: Project) -> Project:
    if row := db.execute(sa.select(projects).where(projects.c.id == project.id)).first():
        return Project(*row)
    raise no_such_project()


def no_such_project() -> NotFoundError:
    return NotFoundError("There is no such project.", "See `hardwon team projects`.")


def own_records(project: Project) -> tuple[sa.ColumnElement[bool], ...]:
    """Selects its rows of `records`, without the organisation's."""
    return records.c.workspace == project.workspace, records.c.shelf == project.id


def create_project(db: sa.Connection, caller: Caller, name: str) -> Project:
    caller.require_all_projects()
    project = Project(random_id(), caller.workspace, names.slug(name, "project"), now())
    new = upsert(db, projects).values(project.to_json()).on_conflict_do_nothing()
    if not db.scalar(new.returning(projects.c.id)):
        raise RefusedError(f"There is a project called `{name}`.", "Choose another name.")
    audit_log.note(db, caller, "project.create", name, project.id)
    return project


def attach(db: sa.Connection, caller: Caller, project: Project, repository: str, branch: str) -> Project:
    """Any commit may come next, so attaching a branch again is the way out after it was rewritten."""
    repository, branch = without_credentials(repository), branch.strip()
    for given, of in ((repository, "a git remote"), (branch, "a branch")):
        if not given or len(given) > 500 or given[0] == "-" or not given.isprintable():
            raise HardwonError(f"`{shorten(given, 70)}` is not {of}.", "Write it as git prints it.")
    same_repository = repository_key(repository) == repository_key(project.repository or "")
    if not same_repository:  # The index job would read it, whoever's it is.
        caller.require_all_projects()
    values = {"repository": repository, "branch": branch, "commit": None}
    db.execute(projects.update().where(projects.c.id == project.id).values(values))
    db.execute(jobs.update().where(jobs.c.project == project.id).values(due=now()))
    audit_log.note(
        db, caller, "project.attach", project.name, project.id, repository=repository, branch=branch
    )
    return replace(project, repository=repository, branch=branch, commit=None)
