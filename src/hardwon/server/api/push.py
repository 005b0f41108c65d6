"""What a repository sends to its project, and what comes back to its files."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BaseModel, Field

from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed
from hardwon.server.records.decided import decided_on_server
from hardwon.server.records.intake import take_push
from hardwon.server.records.published import delete_published
from hardwon.server.requests.routing import Admin, Ingester, InPath, Reader, ThisNode, team_api
from hardwon.staleness.pushed_readings import READING
from hardwon.team.push.files import Shared
from hardwon.team.push.tree import MOST_FILES

router = team_api()
_Commit = Annotated[str, Field(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})$")]
_Watch = Annotated[str, Field(max_length=5000)]
_Reading = Annotated[str, Field(pattern=READING)]


class Push(BaseModel):
    repository: str = Field(max_length=500)
    branch: str = Field(max_length=500)
    commit: _Commit
    follows: _Commit | None = Field(None, description="The project's commit, which this one comes after.")
    dirty: bool = Field(False, description="Whether the files are the work tree's, not the commit's.")
    files: dict[str, str] = Field(max_length=MOST_FILES, description="Texts by path.")
    readings: dict[_Watch, _Reading] = Field(
        {}, max_length=MOST_FILES, description="A hash of what each watch names at the commit."
    )
    skipped: list[str] = Field([], max_length=MOST_FILES, description="Paths whose earlier lessons stay.")
    truncated: str | None = Field(None, max_length=5000, description="Why. Nothing is then retracted.")


@router.post("/projects/{project}/push")
def push(node: ThisNode, found: InPath, caller: Ingester, given: Push) -> dict[str, Any]:
    truncated = given.truncated and redact(well_formed(given.truncated))
    sent = Shared(given.files, dict.fromkeys(given.skipped, ""), truncated)
    origin = given.model_dump(include={"repository", "branch", "commit", "follows", "dirty", "readings"})
    return take_push(node, caller, found, sent, **origin)


@router.delete("/projects/{project}/published")
def delete_what_was_published(node: ThisNode, found: InPath, caller: Admin) -> dict[str, Any]:
    return dict(delete_published(node, caller, found))


@router.get("/projects/{project}/decisions")
def decisions(node: ThisNode, found: InPath, _: Reader) -> dict[str, Any]:
    return decided_on_server(node.database, found)
