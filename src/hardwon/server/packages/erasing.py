"""Old versions quote their lessons, so deleting what was published must reach them too."""

from __future__ import annotations

import sqlalchemy as sa

from hardwon.server.packages import versions
from hardwon.server.packages.cutting import review_records, reviews_by_lesson
from hardwon.server.projects import Project
from hardwon.server.tables.packages import package_items, package_versions


def erase_items(db: sa.Connection, project: Project) -> None:
    """Those whose text no review has any more. No version that held one goes out again."""
    versions.locked(db, project)
    item, version = package_items.c, package_versions.c
    reviews = reviews_by_lesson(db.execute(review_records(project)))
    kept = {(id, review.content.version) for (_, id), each in reviews.items() for review in each}
    packaged = set(
        map(tuple, db.execute(sa.select(item.lesson, item.version).where(item.project == project.id)))
    )
    if gone := [{"gone": id, "text": text_version} for id, text_version in packaged - kept]:
        its = (
            item.project == project.id,
            item.lesson == sa.bindparam("gone"),
            item.version == sa.bindparam("text"),
        )
        holds = sa.exists().where(*its, *versions.held_by(project, version.number))
        ended = package_versions.update().where(version.project == project.id, holds)
        db.execute(ended.values(state=versions.DELETED, share=0, reason="What it held was deleted."), gone)
        db.execute(package_items.delete().where(*its), gone)
