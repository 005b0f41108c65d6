"""Projects and their attached repositories."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, Field

from hardwon.server import projects
from hardwon.server.project_deletion import delete_project
from hardwon.server.requests.routing import Admin, InPath, Reader, ThisNode, team_api

router = team_api()


class NewProject(BaseModel):
    name: str = Field(max_length=64)


class Attachment(BaseModel):
    repository: str = Field(max_length=500, description="As `git remote get-url origin` prints it.")
    branch: str = Field(max_length=500)


@router.get("/projects")
def list_projects(node: ThisNode, caller: Reader) -> dict[str, Any]:
    with node.database.reading() as db:
        return {"projects": [each.to_json() for each in projects.visible_projects(db, caller)]}


@router.post("/projects", status_code=201)
def create_project(node: ThisNode, caller: Admin, new: NewProject) -> dict[str, Any]:
    with node.database.writing() as db:
        return projects.create_project(db, caller, new.name).to_json()


@router.get("/projects/{project}")
def show_project(found: InPath, _: Reader) -> dict[str, Any]:
    return found.to_json()


@router.delete("/projects/{project}")
def remove_project(node: ThisNode, found: InPath, caller: Admin) -> dict[str, Any]:
    """With its lessons, cases, receipts and packages. The audit log keeps its entries."""
    delete_project(node, caller, found)
    return {"deleted": found.id}


@router.put("/projects/{project}/repository")
def attach_repository(node: ThisNode, found: InPath, caller: Admin, given: Attachment) -> dict[str, Any]:
    with node.database.writing() as db:
        return projects.attach(db, caller, found, given.repository, given.branch).to_json()
