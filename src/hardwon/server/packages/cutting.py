"""A new version, whenever what is admitted has changed. It reads the database, never a working copy."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError
from typing import Any

import sqlalchemy as sa

from hardwon.core.fields import ID
from hardwon.core.review import Review, standing
from hardwon.server import audit_log
from hardwon.server.audit_log import Itself
from hardwon.server.database import Database
from hardwon.server.packages import versions
from hardwon.server.packages.versions import DELETED, RELEASED, REVOKED, ROLLED_BACK, STAGED, Rollout, Version
from hardwon.server.projects import Project
from hardwon.server.tables.packages import package_items, package_versions
from hardwon.server.tables.projects import records
from hardwon.server.working_copy import ORG
from hardwon.store.files import now
from hardwon.store.layout import FOLDER
from hardwon.store.shelf import DAMAGED, Shelf
from hardwon.team.package import SCOPES, Item, item_digest

_SIGNED_SOURCES = ("server", "index")  # A push brings no review. If one ever did, it would not count here.


def review_records(project: Project) -> sa.Select[Any]:
    return sa.select(records).where(
        records.c.workspace == project.workspace,
        ((records.c.shelf == ORG) & records.c.path.startswith("reviews/"))
        | ((records.c.shelf == project.id) & records.c.path.startswith(f"{FOLDER}/reviews/")),
    )


def lesson_and_name(path: str) -> tuple[str, str]:
    """Of a review record."""
    id, _, name = path.partition("reviews/")[2].partition("/")
    return id, name


def catch_up(database: Database, project: Project) -> int | None:
    """The number of the version that it cut, if it did."""
    with database.reading() as db:
        if not _moved_since(db, project, versions.rollout_of(db, project).revision):
            return None
        rows = db.execute(review_records(project)).all()
    revision, items = max((row.revision for row in rows), default=0), _admitted(rows)
    with database.writing() as db:
        rollout = versions.locked(db, project)
        if rollout.revision >= revision:
            return None  # Another request was quicker.
        if not _moved_since(db, project, revision):
            versions.update_rollout(db, project, revision=revision)
            return cut(db, project, rollout, items)
    return catch_up(database, project)  # What it read may have been erased meanwhile.


def _moved_since(db: sa.Connection, project: Project, revision: int) -> bool:
    return bool(db.scalar(sa.select(review_records(project).where(records.c.revision > revision).exists())))


def cut(
    db: sa.Connection, project: Project, rollout: Rollout, items: Mapping[str, Item] | None
) -> int | None:
    """`items` are by digest; None keeps those of the newest version. The caller has locked the rollout."""
    live = versions.versions_of(db, project, live=True)
    number = live[0].number + 1 if live else 1
    before = versions.digests_of(db, project, number - 1)
    after = before if items is None else set(items)
    if after == before and (not live or (live[0].target == rollout.target and live[0].state != DELETED)):
        return None
    share, reason = rollout.staging, None
    if withdrawn := _brought_back(db, project, live, after):
        share, reason = (
            0,
            f"It still holds what version {withdrawn.number} brought, which was {withdrawn.state}.",
        )
    _store_items(db, project, number, {name: (items or {})[name] for name in after - before}, before - after)
    state = {"state": RELEASED, "share": 100} if share is None else {"state": STAGED, "share": share}
    counts = {"size": len(after), "added": len(after - before), "removed": len(before - after)}
    about = {"project": project.id, "number": number, "created": now(), "target": rollout.target.to_dict()}
    db.execute(package_versions.insert().values(reason=reason, **about, **state, **counts))
    by = Itself(project.workspace, "the server")
    audit_log.note(db, by, "package.cut", f"version {number}", project.id, **state, **counts)
    return number


def _brought_back(
    db: sa.Connection, project: Project, live: Sequence[Version], items: set[str]
) -> Version | None:
    """Admitting something else must not undo a rollback or a revocation."""
    withdrawn = [each for each in live if each.state in (ROLLED_BACK, REVOKED)]
    if withdrawn and (current := versions.in_force(live)):
        items = items - versions.digests_of(db, project, current.number)
    return next((each for each in withdrawn if items & versions.digests_of(db, project, each.number)), None)


def _store_items(
    db: sa.Connection, project: Project, number: int, added: Mapping[str, Item], removed: set[str]
) -> None:
    column = package_items.c
    if removed:
        one = (column.project == project.id, column.until.is_(None), column.digest == sa.bindparam("name"))
        db.execute(package_items.update().where(*one).values(until=number), [{"name": it} for it in removed])
    if added:
        rows = [
            {"digest": name, "lesson": it.lesson.id, "version": it.lesson.version, "body": it.encode()}
            for name, it in added.items()
        ]
        db.execute(package_items.insert().values(project=project.id, since=number), rows)


def _admitted(rows: Iterable[sa.Row[Any]]) -> dict[str, Item]:
    """Each is the content of its review alone: a push can change a lesson's file, but not that."""
    reviews: dict[tuple[str, str], list[Review]] = defaultdict(list)
    for row in rows:
        scope = "org" if row.shelf == ORG else "repo"
        id, name = lesson_and_name(row.path)
        is_review = ID.fullmatch(id) and name.endswith(".json") and "/" not in name
        if is_review and row.body and row.source in _SIGNED_SOURCES:
            with suppress(*DAMAGED):  # It does not count anywhere, and every page says so.
                shelf, data = Shelf(scope, "", scope), json.loads(row.body)
                reviews[scope, id].append(shelf.parse_review(name.removesuffix(".json"), id, data))
    by_id = {}
    for (_, id), each in sorted(reviews.items()):  # Of two with one id, the repository's wins.
        with suppress(CycleError):
            found = standing(each)
            if (review := found.decided) and found.status == "admitted" and review.content.scope in SCOPES:
                by_id[id] = Item(
                    review.content, review.by, review.at, found.off, found.needs_revision, review.fingerprints
                )
    return {item_digest(item.encode()): item for item in by_id.values()}
