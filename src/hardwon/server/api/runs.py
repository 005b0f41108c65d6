"""A member's device takes the runs that the member queued."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from fastapi import Path
from pydantic import BaseModel, Field

from hardwon.server import run_queue
from hardwon.server.requests.routing import InPath, Reader, Reporter, ThisNode, team_api

router = team_api()
RunId = Annotated[str, Path(max_length=64)]


class RunReport(BaseModel):
    """A device that does not share sends the state alone."""

    state: Literal["running", "done", "failed", "cancelled"]
    reason: str | None = Field(None, max_length=2000)
    base: str | None = Field(None, max_length=64, description="The commit that it started from.")
    branch: str | None = Field(None, max_length=200)
    attempt: str | None = Field(None, max_length=300)
    changed: int | None = Field(None, ge=0, le=10**9, description="How many files.")


@router.get("/projects/{project}/runs")
def list_runs(node: ThisNode, found: InPath, caller: Reader) -> dict[str, Any]:
    """The caller's queued runs, oldest first, and those that this device claimed and has not seen out."""
    with node.database.reading() as db:
        own = run_queue.own_runs(db, caller, found)
    return {
        "runs": [
            {name: run[name] for name in ("id", "state", "queued")}
            | {"playbook": run["pinned"]}
            | {"issue": {name: run[name] for name in ("number", "title", "body", "labels")}}
            for run in own
        ]
    }


@router.post("/projects/{project}/runs/{run}/claim")
def claim_run(node: ThisNode, found: InPath, caller: Reporter, run: RunId) -> dict[str, str]:
    """Succeeds once."""
    with node.database.writing() as db:
        run_queue.claim(db, caller, found, run)
    return {"state": "running"}


@router.post("/projects/{project}/runs/{run}/report")
def report_run(
    node: ThisNode, found: InPath, caller: Reporter, run: RunId, said: RunReport
) -> dict[str, bool]:
    """Sent every few seconds while it runs, and at its end. With `cancel`, the device stops it."""
    with node.database.writing() as db:
        result = said.model_dump(exclude={"state"})
        return {"cancel": run_queue.report(db, caller, found, run, said.state, result)}
