"""Deletes the receipts that are past the retention."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

from hardwon.server.node import Node
from hardwon.server.people import audit_log
from hardwon.server.people.audit_log import Itself
from hardwon.server.pooled.retention import delete_older, first_month_retained
from hardwon.server.projects import Project
from hardwon.server.scheduler import Job
from hardwon.system import files


def expire(node: Node, project: Project) -> dict[str, Any]:
    month = first_month_retained(files.now(), node.settings.receipt_months)
    deleted = delete_older(node.database, project.id, month)
    if deleted:
        with node.database.writing() as db:
            by = Itself(project.workspace, "the retention")
            audit_log.note(
                db, by, "receipts.expire", project.name, project.id, receipts=deleted, before=month
            )
    return {"deleted": deleted}


JOB = Job("expire", timedelta(hours=1), expire)
