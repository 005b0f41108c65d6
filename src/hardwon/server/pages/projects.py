"""Projects: making one, its repository and index job, and deleting."""

from __future__ import annotations

from typing import Annotated

from fastapi import Depends, Request, Response

from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.server import projects
from hardwon.server.api.index import index_now
from hardwon.server.jobs.index import JOB
from hardwon.server.packages import versions
from hardwon.server.project_deletion import delete_project
from hardwon.server.projects import Project, find_project
from hardwon.server.records.published import delete_published
from hardwon.server.requests.routing import Admin, Ingester, OnPage, Reader, ThisNode, team_pages
from hardwon.server.scheduler import last_run
from hardwon.web.forms import Form, Posted
from hardwon.web.render import done, page, url

router = team_pages()


def _posted_project(node: ThisNode, caller: Reader, form: Posted) -> Project:
    """By its id, so that a form which was left open never reaches a new project of the same name."""
    with node.database.reading() as db:
        return find_project(db, caller, form.text("id"))


InForm = Annotated[Project, Depends(_posted_project)]


@router.get("/projects")
def list_projects(request: Request, node: ThisNode, caller: Reader) -> Response:
    with node.database.reading() as db:
        found = [(it, last_run(db, JOB.name, it)) for it in projects.visible_projects(db, caller)]
    values = {"found": found, "is_indexing": bool(node.settings.git_remotes)}
    # `team bind` links here with the form filled in.
    return page(request, "team/projects.html", me=caller, given=request.query_params, **values)


@router.get("/project")
def show_project(request: Request, node: ThisNode, caller: Reader, project: OnPage) -> Response:
    with node.database.reading() as db:
        run = last_run(db, JOB.name, project)
    values = {"project": project, "run": run, "is_indexing": bool(node.settings.git_remotes)}
    return page(request, "team/project.html", me=caller, **values)


@router.post("/projects/new")
def create(request: Request, node: ThisNode, caller: Admin, form: Posted) -> Response:
    with node.database.writing() as db:
        project = projects.create_project(db, caller, form.text("name"))
        if form.text("repository"):
            projects.attach(db, caller, project, form.text("repository"), form.text("branch"))
    return _back_to(request, project, f"Made `{project.name}`.")


@router.post("/projects/attach")
def attach(request: Request, node: ThisNode, caller: Admin, project: InForm, form: Posted) -> Response:
    with node.database.writing() as db:
        attached = projects.attach(db, caller, project, form.text("repository"), form.text("branch"))
    branch = f"`{attached.branch}` of {attached.repository}"
    if attached == project:
        return _back_to(request, project, f"Nothing changed: {branch} is attached already.")
    then = " The next push is taken whatever its commit." if project.commit else ""
    return _back_to(request, project, f"Attached {branch}.{then}")


@router.post("/projects/index")
def run_index(request: Request, node: ThisNode, caller: Ingester, project: InForm) -> Response:
    run = index_now(node, project, caller)
    if run["failure"]:
        return _back_to(request, project, "")  # The page shows it.
    changed = run["result"]["changed"]
    outcome = f"{counted(changed, 'file')} changed" if changed else "Nothing changed"
    return _back_to(request, project, f"Read the branch. {outcome}.")


@router.post("/projects/unpublish")
def unpublish(request: Request, node: ThisNode, caller: Admin, project: InForm, form: Posted) -> Response:
    _check_meant(project, form)
    deleted = delete_published(node, caller, project)
    counts = f"{counted(deleted['files'], 'file')} and {counted(deleted['receipts'], 'receipt')}"
    if not (deleted["files"] or deleted["receipts"]):
        return _back_to(request, project, "Nothing was deleted: all that is here was written on the server.")
    with node.database.reading() as db:
        live = versions.versions_of(db, project, live=True)
    note = f"Deleted {counts}."
    if live and live[0].state == versions.STAGED:
        note += f" What is left waits in version {live[0].number} until an admin promotes it."
    return _back_to(request, project, note)


@router.post("/projects/delete")
def delete(request: Request, node: ThisNode, caller: Admin, project: InForm, form: Posted) -> Response:
    caller.require_all_projects()
    _check_meant(project, form)
    delete_project(node, caller, project)
    return done(request, "/projects", f"Deleted `{project.name}`.")


def _check_meant(project: Project, form: Form) -> None:
    if form.text("name") != project.name:
        raise HardwonError("That is not this project's name.", f"Type `{project.name}` to go ahead.")


def _back_to(request: Request, project: Project, note: str) -> Response:
    return done(request, url("/project", project=project.name), note)
