"""Whether a change that is about to be committed will reach devices, or wait for an admin."""

from __future__ import annotations

import json
from collections.abc import Mapping

import sqlalchemy as sa

from hardwon.core.review import Review
from hardwon.core.text import counted, shorten
from hardwon.server.packages import cutting, versions
from hardwon.server.packages.cutting import ReviewRecord
from hardwon.server.projects import Project
from hardwon.server.records.change import Change
from hardwon.server.records.change_rights import is_review
from hardwon.server.records.working_copy import ORG, Key
from hardwon.server.tables.projects import projects
from hardwon.store.shelf import Shelf

_DONE = {
    "admit": "Admitted",
    "reject": "Rejected",
    "flag": "Flagged",
    "reconfirm": "Reconfirmed",
    "expire": "Expired",
    "off": "Switched off",
    "on": "Switched on",
}


def waiting_notice(change: Change) -> str | None:
    """What was decided, and who gets it meanwhile. None if every device gets it at its next pull.

    It cuts no version, so that a run of decisions still makes one.
    """
    copy = change.copy
    with copy.database.reading() as db:
        of_workspace = sa.select(projects).where(projects.c.workspace == copy.project.workspace)
        holding = [
            it for it in (Project(*row) for row in db.execute(of_workspace).all()) if _may_hold(db, it)
        ]
        if not holding:
            return None
        written = {key: body for key, body in copy.changes().items() if body and is_review(key)}
        shares = {it.id: share for it in holding if (share := _share(db, it, written)) is not None}
    if not shares:
        return None
    reviews = [_parsed(key, body) for key, body in written.items()]
    here = shares.pop(copy.project.id, None)
    return f"{_decided(reviews)} {_reach(here, len(shares))}"


def _may_hold(db: sa.Connection, project: Project) -> bool:
    if versions.rollout_of(db, project).staging is not None:
        return True
    return any(each.state != versions.RELEASED for each in versions.versions_of(db, project, live=True))


def _share(db: sa.Connection, project: Project, written: Mapping[Key, str]) -> int | None:
    """Of the project's devices, those that will get these reviews. None is all."""
    new = [ReviewRecord(*key, body, "server") for key, body in written.items() if key[0] in (ORG, project.id)]
    if not new:
        return None
    items = cutting.admitted([*db.execute(cutting.review_records(project)), *new])
    wanted = {item.lesson.id: name for name, item in items.items()}
    live = versions.versions_of(db, project, live=True)
    current = versions.in_force(live)
    in_force = versions.digests_by_lesson(db, project, current.number if current else 0)
    ids = {cutting.lesson_and_name(record.path)[0] for record in new}
    if all(wanted.get(id) == in_force.get(id) for id in ids):
        return None
    if live and wanted == versions.digests_by_lesson(db, project, live[0].number):
        return live[0].share  # No new version comes of it.
    return cutting.first_share(db, project, versions.rollout_of(db, project), live, wanted)[0]


def _parsed(key: Key, body: str) -> Review:
    id, name = cutting.lesson_and_name(key[1])
    return Shelf("repo", "", "").parse_review(name.removesuffix(".json"), id, json.loads(body))


def _decided(reviews: list[Review]) -> str:
    if len(reviews) > 1:
        return f"Recorded {counted(len(reviews), 'decision')}."
    review = reviews[0]
    return f"{_DONE.get(review.decision, 'Decided')} “{shorten(review.content.title, 60).rstrip('.')}”."


def _reach(share: int | None, other_projects: int) -> str:
    elsewhere = counted(other_projects, "other project")
    if share is None:
        return f"In {elsewhere} the change waits until an admin promotes it under Rollout."
    meanwhile = f"only {share}% of devices get it" if share else "agents keep what they have"
    also = f" It waits in {elsewhere} too." if other_projects else ""
    return f"The change waits: {meanwhile} until an admin promotes it under Rollout.{also}"
