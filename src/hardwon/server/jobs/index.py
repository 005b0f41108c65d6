"""Reads each attached branch from its remote, as a push would send it, and with its reviews."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

import tomlkit

from hardwon.core import toml
from hardwon.core.errors import RefusedError
from hardwon.server.node import Node
from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project, as_it_is_now
from hardwon.server.records import intake
from hardwon.server.remote_fetch import remote_branch
from hardwon.server.scheduler import Job, last_run
from hardwon.server.settings import Settings
from hardwon.store.config import DEFAULTS, FORMAT
from hardwon.team.push.files import shared_at
from hardwon.team.push.paths import CONFIG, PUSHED, TRUSTED
from hardwon.team.push.rules import check_not_empty

# The others name a folder or a command on a device.
_HARMLESS_TABLES = ("sync", "deliver", "library", "protect", "profile")


def index(node: Node, project: Project, *, again: bool = False) -> dict[str, Any]:
    """Only once the branch has moved, so that a push from a clone that is ahead of the remote stands."""
    with node.database.reading() as db:
        project, last = as_it_is_now(db, project), last_run(db, JOB.name, project)
    if not (project.repository and project.branch):
        raise RefusedError(f"`{project.name}` has no attached repository.", "Attach one under Projects.")
    known = last.result if last and project.commit and not again else None
    with remote_branch(project.repository, project.branch, node.settings.git_remotes, node.scratch) as branch:
        if (head := branch.head()) and known and known["commit"] == head:
            return {**known, "upserted": 0, "unchanged": known["entries"], "retracted": 0, "changed": 0}
        commit = branch.fetch()
        shared = shared_at(branch.folder, commit, (*PUSHED, *TRUSTED))
    check_not_empty(shared.texts)
    if CONFIG in shared.texts:
        shared.texts[CONFIG] = _harmless(shared.texts[CONFIG], project)
    with node.changing(project, Itself(project.workspace, "the index job"), "index") as change:
        counts = intake.take(change, project, shared, "index", (*PUSHED, *TRUSTED), commit)
    return counts | {"skipped": intake.listed(shared.skipped) + counts["skipped"]}


def _harmless(text: str, project: Project) -> str:
    stated = toml.loads(text)
    tables = {
        table: {name: value for name, value in stated[table].items() if f"{table}.{name}" in DEFAULTS}
        for table in _HARMLESS_TABLES
        if table in stated
    }
    return tomlkit.dumps({"format": FORMAT, "id": project.id} | tables)


JOB = Job("index", timedelta(minutes=5), index, lambda: bool(Settings.from_environment().git_remotes))
