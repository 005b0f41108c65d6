"""Takes a repository's files into its project, from a push or from the index job.

What the commit no longer has is retracted, but a truncated push retracts nothing, and a skipped file keeps
its earlier lessons. A lesson that was admitted here stays in force when its file goes, and waits in the
inbox.

An agent can read its device's token. With it, it can replace the instruction files and library pages that the
server shows, add lessons and case events under any name, change an admitted lesson's tags, refs and
provenance (which the next review signs), and supply the readings of watches. It cannot change what a package
holds, take the id of an organisation's lesson, or rewrite a case event that a member wrote here or the index
job read.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa

from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.text import shorten
from hardwon.server.node import Node
from hardwon.server.people import audit_log
from hardwon.server.people.access import Caller
from hardwon.server.projects import Project, as_it_is_now, own_records
from hardwon.server.records import reserved_paths
from hardwon.server.records.change import Change
from hardwon.server.tables.projects import projects, records
from hardwon.staleness.pushed_readings import RECORD, record_of
from hardwon.sync.run import sync
from hardwon.system import files
from hardwon.team.push.files import Shared, counts_of, shared_in
from hardwon.team.push.paths import CONFIG, PUSHED, checked_path, kind_of
from hardwon.team.push.rules import START_OVER, check_attached, check_not_empty
from hardwon.team.push.tree import MOST_BYTES, MOST_FILES, tree_of

_NOT_READ = "The server's own settings leave it out."
_ORG_ID = "One of the organisation's lessons has that id."
_FIXED = "The server has another event of that name, and an event never changes."


def take_push(
    node: Node,
    caller: Caller,
    project: Project,
    sent: Shared,
    *,
    repository: str,
    branch: str,
    commit: str,
    follows: str | None,
    dirty: bool,
    readings: Mapping[str, str],
) -> dict[str, Any]:
    """`follows` is the commit that the device found the server to hold, and this one to come after."""
    check_attached(project.to_json(), repository, branch)
    check_not_empty(sent.texts)
    shared = _chosen_again(node, project, sent)
    check_not_empty(shared.texts)
    own_skipped = dict(shared.skipped)
    shared.skipped |= sent.skipped
    shared.truncated = sent.truncated or shared.truncated
    with node.changing(project, caller, "push") as change:
        with node.database.reading() as db:
            project = as_it_is_now(db, project)
        check_attached(project.to_json(), repository, branch)
        if project.commit and project.commit not in (commit, follows):
            raise RefusedError(
                f"The server holds {project.commit[:10]}, and {commit[:10]} is not known to come after it.",
                f"Run `git pull`, and push again. {START_OVER}",
            )
        answer = take(change, project, shared, "push", PUSHED, commit, readings, dirty=dirty)
    return answer | {"skipped": listed(own_skipped) + answer["skipped"]}


def take(
    change: Change,
    project: Project,
    shared: Shared,
    source: str,
    kinds: Collection[str],
    commit: str,
    readings: Mapping[str, str] | None = None,
    **details: Any,
) -> dict[str, Any]:
    """Sync's counts. A file of these kinds that the repository no longer has is retracted."""

    with change.copy.database.reading() as db:
        refused = dict.fromkeys(reserved_paths.with_an_org_id(db, project, shared.texts), _ORG_ID)
        fixed = reserved_paths.case_events_not_pushed(db, project) if source == "push" else {}
        echoes = reserved_paths.own_withdrawals(db, project, shared.texts)
    refused |= {path: _FIXED for path, text in fixed.items() if shared.texts.get(path, text) != text}
    untaken = refused.keys() | fixed.keys() | echoes
    texts = {path: text for path, text in shared.texts.items() if path not in untaken}

    def covers(path: str) -> bool:
        if path == RECORD:
            return readings is not None or commit != project.commit
        kind = kind_of(path)
        may_be_unread = path in shared.skipped or (shared.truncated and kind in PUSHED)
        return kind in kinds and path not in fixed and not may_be_unread

    def hold(db: sa.Connection) -> None:
        attached = (projects.c.repository == project.repository, projects.c.branch == project.branch)
        update = projects.update().where(projects.c.id == project.id, *attached).values(commit=commit)
        if not db.execute(update).rowcount:
            raise RefusedError("Another branch was attached meanwhile.", "Try again.")
        if commit != project.commit:
            audit_log.note(
                db, change.by, f"{source}.commit", project.name, project.id, commit=commit, **details
            )

    change.open()  # So that the next sync counts only what this brings.
    change.take(texts | record_of(commit, readings or {}), source, covers)
    counts: dict[str, Any] = sync(change.copy.layout).to_json()
    change.also += [hold, lambda db: _check_room(db, project)]
    del counts["paths"]
    counts["skipped"] = listed(refused) + counts["skipped"]
    truncated = shared.truncated or counts["truncated"]
    counts["changed"] = sum(path != RECORD for path in change.taken)
    return counts | {"commit": commit, "truncated": truncated, "sent": counts_of(shared.texts)}


def listed(skipped: dict[str, str]) -> list[dict[str, str]]:
    return [{"path": path, "reason": why} for path, why in sorted(skipped.items())]


def _check_room(db: sa.Connection, project: Project) -> None:
    """A push that is truncated retracts nothing, so those could pile up without end."""
    totals = sa.select(sa.func.count(records.c.body), sa.func.sum(sa.func.length(records.c.body)))
    count, size = db.execute(totals.where(*own_records(project), records.c.upstream.is_not(None))).one()
    if count > MOST_FILES or (size or 0) > MOST_BYTES:
        raise RefusedError(
            f"`{project.name}` would hold more than {MOST_FILES:,} files or {MOST_BYTES >> 20} MB.",
            "Send a push that is not truncated, or have an admin delete what it published.",
        )


def _chosen_again(node: Node, project: Project, sent: Shared) -> Shared:
    """A client may be anything, so the server redacts and chooses for itself, by its own settings."""
    for path in sent.texts:
        if kind_of(checked_path(path)) not in PUSHED:
            raise HardwonError(
                f"{shorten(path, 120)} cannot be pushed.",
                "Send only instruction files, lessons, skills, cases and library pages.",
            )
    copy = node.copy_of(project)
    with copy.caught_up():
        config = copy.layout.config
        settings = {CONFIG: files.read_text(config, 1024**2)} if os.path.exists(config) else {}
    with tree_of(sent.texts | settings) as layout:
        shared = shared_in(layout)
    if not shared.truncated:
        unread = (path for path in sent.texts if path not in shared.texts and kind_of(path) != "ignores")
        shared.skipped = dict.fromkeys(unread, _NOT_READ) | shared.skipped
    return shared
