"""The index job's last result, and running it now."""

from __future__ import annotations

from dataclasses import asdict, replace
from functools import partial
from typing import Any

from hardwon.server.errors import UnavailableError
from hardwon.server.jobs.index import JOB, index
from hardwon.server.requests.routing import Ingester, InPath, Reader, ThisNode, team_api
from hardwon.server.scheduler import last_run, run_job

router = team_api()


@router.get("/projects/{project}/index")
def last_index(node: ThisNode, found: InPath, _: Reader) -> dict[str, Any]:
    with node.database.reading() as db:
        run = last_run(db, JOB.name, found)
    return asdict(run) if run else dict.fromkeys(("finished", "failure", "result"))


@router.post("/projects/{project}/index")
def index_now(node: ThisNode, found: InPath, _: Ingester) -> dict[str, Any]:
    """Reads the branch even if it has not moved."""
    if run := run_job(node, replace(JOB, run=partial(index, again=True)), found, timeout=0):
        return asdict(run)
    raise UnavailableError("The index job is running now.", "Try again in a moment.")
