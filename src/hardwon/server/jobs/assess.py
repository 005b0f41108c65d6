"""The hourly assessment of a project's pooled receipts, and the sweep after it."""

from __future__ import annotations

import os
import shutil
import tempfile
from datetime import timedelta
from typing import Any

from hardwon.core.errors import StoreError
from hardwon.evidence.counting.assessment import HOUR, is_hourly, run_pass
from hardwon.evidence.counting.assessment_store import assessed_at
from hardwon.learn.sweep.run import run_sweep, survey
from hardwon.server.errors import UnavailableError
from hardwon.server.node import Node
from hardwon.server.people.audit_log import Itself
from hardwon.server.pooled import quota
from hardwon.server.pooled.retention import receipts_since
from hardwon.server.projects import Project
from hardwon.server.scheduler import Job, run_job

_LOCK_TIMEOUT_SECONDS = 30


def assess(node: Node, project: Project) -> dict[str, Any]:
    """It goes on from the last pass of any node, on a copy, so readers never wait for it."""
    copy = node.copy_of(project)
    workspace = copy.open()
    with node.database.reading() as db:
        since = receipts_since(db, project.id)
        is_full = quota.is_full(quota.used(db, project.id), node.settings)
    with tempfile.TemporaryDirectory(dir=node.scratch) as scratch:
        path = os.path.join(scratch, "assessment.db")
        if os.path.exists(last := copy.assessment.path()):
            shutil.copyfile(last, path)
        with assessed_at(path) as store:
            if store.get("receipts_since") != since:  # It still counts receipts that have expired.
                with store.writing():
                    store.start_over()
            run_pass(workspace, store)
            with store.writing():
                store.put("receipts_since", since)
                store.put("over_quota", is_full)
            at = store.get("at")
        copy.assessment.store(path)
    swept = survey(workspace)
    if swept.plan.due:
        with node.changing(project, Itself(project.workspace, "the sweep"), "sweep") as change:
            swept = run_sweep(change.open())
    return {"assessed_at": at, "proposed": swept.proposed, "warnings": swept.warnings}


JOB = Job("assess", timedelta(seconds=HOUR), assess, is_hourly)


def assess_now(node: Node, project: Project) -> list[str]:
    """Returns the warnings. Call it outside any change."""
    run = run_job(node, JOB, project, timeout=_LOCK_TIMEOUT_SECONDS)
    if run is None:
        raise UnavailableError("Another assessment is running.", "Assess again when it has ended.")
    if run.result is None:
        raise StoreError(f"The assessment failed. {run.failure}", "The last report still stands.")
    return list(run.result["warnings"])


def assess_judgement(node: Node, project: Project) -> None:
    """After one was committed. If the pass fails, nobody should think that the judgement did."""
    try:
        assess_now(node, project)
    except (UnavailableError, StoreError) as error:
        raise type(error)(
            f"It is on record, and not counted yet. {error.problem}", "Assess again later."
        ) from None
