"""A new version, whenever what is admitted has changed. It reads the database, never a working copy."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError
from typing import Any, NamedTuple

import sqlalchemy as sa

from hardwon.core.lesson import Scope
from hardwon.core.lesson_fields import ID
from hardwon.core.review import Review, standing
from hardwon.server.database import Database
from hardwon.server.packages import versions
from hardwon.server.packages.versions import DELETED, RELEASED, REVOKED, ROLLED_BACK, STAGED, Rollout, Version
from hardwon.server.people import audit_log
from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project
from hardwon.server.records.working_copy import ORG
from hardwon.server.tables.packages import package_items, package_versions
from hardwon.server.tables.projects import records
from hardwon.store.layout import FOLDER
from hardwon.store.shelf import DAMAGED, Shelf
from hardwon.system.files import now
from hardwon.team.packages.format import SCOPES, Item, item_digest

_SIGNED_SOURCES = ("server", "index")  # A push brings no review. If one ever did, it would not count here.


class ReviewRecord(NamedTuple):
    shelf: str
    path: str
    body: str | None
    source: str


def review_records(project: Project) -> sa.Select[Any]:
    return sa.select(*records.c["shelf", "path", "body", "source", "revision"]).where(
        records.c.workspace == project.workspace,
        ((records.c.shelf == ORG) & records.c.path.startswith("reviews/"))
        | ((records.c.shelf == project.id) & records.c.path.startswith(f"{FOLDER}/reviews/")),
    )


def lesson_and_name(path: str) -> tuple[str, str]:
    """Of a review record."""
    id, _, name = path.partition("reviews/")[2].partition("/")
    return id, name


def catch_up(database: Database, project: Project, *, at_once: bool = False) -> int | None:
    """The number of the version that it cut, if it did. With `at_once`, the project's staging is passed over."""
    with database.reading() as db:
        if not _moved_since(db, project, versions.rollout_of(db, project).revision):
            return None
        rows = db.execute(review_records(project)).all()
    revision, items = max((row.revision for row in rows), default=0), admitted(rows)
    with database.writing() as db:
        rollout = versions.locked(db, project)
        if rollout.revision >= revision:
            return None  # Another request was quicker.
        if not _moved_since(db, project, revision):
            versions.update_rollout(db, project, revision=revision)
            return cut(db, project, replace(rollout, staging=None) if at_once else rollout, items)
    return catch_up(database, project, at_once=at_once)  # What it read may have been erased meanwhile.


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
    if items is None:
        wanted = versions.digests_by_lesson(db, project, number - 1)
    else:
        wanted = {item.lesson.id: name for name, item in items.items()}
    share, reason = first_share(db, project, rollout, live, wanted)
    added = {name: (items or {})[name] for name in after - before}
    rows = [
        {"digest": name, "lesson": it.lesson.id, "version": it.lesson.version, "body": it.encode()}
        for name, it in added.items()
    ]
    state, share = (RELEASED, 100) if share is None else (STAGED, share)
    removed = before - after
    new = Version(number, now(), rollout.target, len(after), len(rows), len(removed), state, share, reason)
    _store(db, project, new, rows, removed)
    return number


def cut_copy(db: sa.Connection, project: Project, original: Version) -> None:
    """A new version with what is left of that one's items, and with its target, state and share."""
    newest = versions.versions_of(db, project, live=True)[0].number
    before = versions.digests_of(db, project, newest)
    columns = package_items.c["digest", "lesson", "version", "body"]
    items = db.execute(sa.select(*columns).where(*versions.in_version(project, original.number))).all()
    rows = [row._asdict() for row in items if row.digest not in before]
    removed = before - {row.digest for row in items}
    counts = {"size": len(items), "added": len(rows), "removed": len(removed)}
    reason = f"It is version {original.number} without what was deleted."
    copy = Version(
        newest + 1,
        now(),
        original.target,
        state=original.state,
        share=original.share,
        reason=reason,
        **counts,
    )
    _store(db, project, copy, rows, removed)


def first_share(
    db: sa.Connection, project: Project, rollout: Rollout, live: Sequence[Version], wanted: Mapping[str, str]
) -> tuple[int | None, str | None]:
    """The share that a new version of these digests, by lesson, starts with, and why. None is all devices.

    Deciding something else must not undo a rollback or a revocation, whether that version added a lesson, removed
    one or changed the target.
    """
    withdrawn = [each for each in live if each.state in (ROLLED_BACK, REVOKED)]
    if not withdrawn:
        return rollout.staging, None
    current = versions.in_force(live)
    in_force = versions.digests_by_lesson(db, project, current.number if current else 0)
    changing = [id for id in wanted.keys() | in_force.keys() if wanted.get(id) != in_force.get(id)]
    is_retargeting = current is not None and rollout.target != current.target
    for version in withdrawn:
        packaged = versions.digests_by_lesson(db, project, version.number)
        repeats_an_item = any(wanted.get(id) == packaged.get(id) for id in changing)
        if repeats_an_item or (is_retargeting and rollout.target == version.target):
            return 0, f"It still holds what version {version.number} brought, which was {version.state}."
    return rollout.staging, None


def _store(
    db: sa.Connection,
    project: Project,
    version: Version,
    added: Sequence[Mapping[str, str]],
    removed: set[str],
) -> None:
    """`added` are rows of `package_items`, and `removed` the digests that the version before had."""
    column, number = package_items.c, version.number
    if removed:
        one = (column.project == project.id, column.until.is_(None), column.digest == sa.bindparam("name"))
        db.execute(package_items.update().where(*one).values(until=number), [{"name": it} for it in removed])
    if added:
        db.execute(package_items.insert().values(project=project.id, since=number), added)
    logged = {name: getattr(version, name) for name in ("state", "share", "size", "added", "removed")}
    about = {"project": project.id, "number": number, "created": version.created, "reason": version.reason}
    db.execute(package_versions.insert().values(target=version.target.to_dict(), **about, **logged))
    by = Itself(project.workspace, "the server")
    audit_log.note(db, by, "package.cut", f"version {number}", project.id, **logged)


def admitted(rows: Iterable[sa.Row[Any] | ReviewRecord]) -> dict[str, Item]:
    """By digest. Each is the content of its review alone: a push can change a lesson's file, but not that."""
    by_id = {}
    for (_, id), reviews in sorted(
        reviews_by_lesson(rows).items()
    ):  # Of two with one id, the repository's wins.
        if item := item_from(reviews):
            by_id[id] = item
    return {item_digest(item.encode()): item for item in by_id.values()}


def reviews_by_lesson(rows: Iterable[sa.Row[Any] | ReviewRecord]) -> dict[tuple[str, str], list[Review]]:
    """By scope and id."""
    reviews: dict[tuple[str, str], list[Review]] = defaultdict(list)
    for row in rows:
        scope: Scope = "org" if row.shelf == ORG else "repo"
        id, name = lesson_and_name(row.path)
        is_review = ID.fullmatch(id) and name.endswith(".json") and "/" not in name
        if is_review and row.body and row.source in _SIGNED_SOURCES:
            with suppress(*DAMAGED):  # It does not count anywhere, and every page says so.
                shelf, data = Shelf(scope, "", scope), json.loads(row.body)
                reviews[scope, id].append(shelf.parse_review(name.removesuffix(".json"), id, data))
    return reviews


def item_from(reviews: Sequence[Review]) -> Item | None:
    """None if these reviews of one lesson put it in no package."""
    try:
        found = standing(reviews)
    except CycleError:
        return None
    review = found.decided
    if review is None or found.status != "admitted" or review.content.scope not in SCOPES:
        return None
    return Item(review.content, review.by, review.at, found.off, found.needs_revision, review.fingerprints)


def erase_items(db: sa.Connection, project: Project) -> None:
    """Old versions quote their lessons, so deleting what was published must reach them too.

    Erases the items whose text no review has any more. No version that had one goes out again.
    """
    versions.locked(db, project)
    live = versions.versions_of(db, project, live=True)
    item, version = package_items.c, package_versions.c
    reviews = reviews_by_lesson(db.execute(review_records(project)))
    reviewed = {(id, review.content.version) for (_, id), each in reviews.items() for review in each}
    packaged = set(
        map(tuple, db.execute(sa.select(item.lesson, item.version).where(item.project == project.id)))
    )
    if gone := [{"gone": id, "text": text_version} for id, text_version in packaged - reviewed]:
        its = (
            item.project == project.id,
            item.lesson == sa.bindparam("gone"),
            item.version == sa.bindparam("text"),
        )
        holds = sa.exists().where(*its, *versions.in_version(project, version.number))
        ended = package_versions.update().where(version.project == project.id, holds)
        db.execute(ended.values(state=versions.DELETED, share=0, reason="What it held was deleted."), gone)
        db.execute(package_items.delete().where(*its), gone)
        _go_on_without_them(db, project, live)


def _go_on_without_them(db: sa.Connection, project: Project, live: Sequence[Version]) -> None:
    """Copies of the versions that were ended take their places, so a staging or a rollback still holds."""
    ended = {each.number for each in versions.versions_of(db, project) if each.state == versions.DELETED}
    is_replacing = False
    for version in reversed(live):
        if version.state == versions.DELETED:
            continue
        is_replacing = is_replacing or version.number in ended
        is_passed_over = version.state == versions.STAGED and not version.share and version != live[0]
        if is_replacing and not is_passed_over:
            cut_copy(db, project, version)
