"""Runs each project's periodic jobs once, on whichever node gets there first."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from hardwon.core.errors import HardwonError
from hardwon.server.database import OUTAGES, upsert
from hardwon.server.node import Node
from hardwon.server.people.tokens import from_now
from hardwon.server.projects import Project
from hardwon.server.requests.logs_and_metrics import JOB_RUNS, JOB_SECONDS
from hardwon.server.tables.projects import jobs, projects
from hardwon.system.files import now

TICK_SECONDS = 2.0
_log = logging.getLogger("hardwon.server")


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    every: timedelta
    run: Callable[[Node, Project], Mapping[str, Any]]  # What it returns is stored, for people to see.
    is_on: Callable[[], bool] = lambda: True  # One that is off still runs when someone asks for it.


@dataclass(frozen=True, slots=True)
class Run:
    finished: str
    failure: str | None
    result: Mapping[str, Any] | None


def last_run(db: sa.Connection, name: str, project: Project) -> Run | None:
    query = sa.select(jobs.c.finished, jobs.c.failure, jobs.c.result).where(*_row(name, project))
    row = db.execute(query).first()
    return Run(*row) if row and row.finished else None


def run_job(node: Node, job: Job, project: Project, *, timeout: float, if_due: bool = False) -> Run | None:
    """None if another node has it, or has just done it. If this node dies, the job is still due."""
    with node.database.lock(f"job {job.name} {project.id}", timeout) as is_locked:
        if not is_locked:
            return None
        with node.database.reading() as db:
            due = db.scalar(sa.select(jobs.c.due).where(*_row(job.name, project)))
        if if_due and now() < (due or "") <= _latest(job):
            return None
        with JOB_SECONDS.labels(job.name).time():
            run = _attempt(node, job, project)
        JOB_RUNS.labels(job.name, "failed" if run.failure else "done").inc()
        outcome = {"finished": run.finished, "failure": run.failure, "result": run.result}
        later = from_now(job.every)
        with node.database.writing() as db:
            # One that was made due meanwhile runs again.
            again = sa.case((jobs.c.due == (due or ""), later), else_=jobs.c.due)
            new = upsert(db, jobs).values(project=project.id, name=job.name, due=later, **outcome)
            db.execute(
                new.on_conflict_do_update(index_elements=["project", "name"], set_=outcome | {"due": again})
            )
        return run


def run_due(node: Node, job: Job) -> None:
    waiting = sa.exists().where(
        jobs.c.project == projects.c.id,
        jobs.c.name == job.name,
        jobs.c.due > now(),
        jobs.c.due <= _latest(job),
    )
    with node.database.reading() as db:
        due = [Project(*row) for row in db.execute(sa.select(projects).where(~waiting))]
    for project in due if job.is_on() else ():
        run_job(node, job, project, timeout=0, if_due=True)


def _latest(job: Job) -> str:
    """A later time was set by a clock that was far ahead. Nodes' clocks may differ a little."""
    return from_now(2 * job.every)


def keep_running(node: Node, job: Job, stop: threading.Event) -> None:
    """For a thread of its own, so that a long job holds up no other."""
    while not stop.wait(TICK_SECONDS):
        try:
            run_due(node, job)
            node.drop_idle_copies()
        except Exception as error:
            _log.warning("jobs not run", extra={"job": job.name}, exc_info=not isinstance(error, OUTAGES))


def _attempt(node: Node, job: Job, project: Project) -> Run:
    about = {"job": job.name, "project": project.id}
    try:
        result = job.run(node, project)
    except OUTAGES:
        raise
    except Exception as error:
        expected = isinstance(error, HardwonError)
        failure = str(error) if expected else "This is a bug in hardwon. The server's log has the details."
        _log.warning("job failed", extra=about | {"failure": failure}, exc_info=not expected)
        return Run(now(), failure, None)
    _log.info("job done", extra=about)
    return Run(now(), None, result)


def _row(name: str, project: Project) -> tuple[sa.ColumnElement[bool], ...]:
    return jobs.c.project == project.id, jobs.c.name == name
