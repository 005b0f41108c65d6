"""Old versions quote their lessons, so deleting what was published must reach them too."""

from __future__ import annotations

from collections.abc import Sequence

import sqlalchemy as sa

from hardwon.server.packages import versions
from hardwon.server.packages.cutting import cut_copy, review_records, reviews_by_lesson
from hardwon.server.packages.versions import Version
from hardwon.server.projects import Project
from hardwon.server.tables.packages import package_items, package_versions


def erase_items(db: sa.Connection, project: Project) -> None:
    """Those whose text no review has any more. No version that held one goes out again."""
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
