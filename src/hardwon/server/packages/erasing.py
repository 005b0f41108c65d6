"""Old versions quote their lessons, so deleting what was published must reach them too."""

from __future__ import annotations

import sqlalchemy as sa

from hardwon.server.packages import versions
from hardwon.server.packages.cutting import lesson_and_name, review_records
from hardwon.server.projects import Project
from hardwon.server.tables.packages import package_items, package_versions


def erase_items(db: sa.Connection, project: Project) -> None:
    """Those of lessons that have no review left. No version that held one goes out again."""
    versions.locked(db, project)
    item, version = package_items.c, package_versions.c
    kept = {lesson_and_name(row.path)[0] for row in db.execute(review_records(project)) if row.body}
    packaged = set(db.scalars(sa.select(item.lesson).where(item.project == project.id)))
    if gone := [{"gone": lesson} for lesson in packaged - kept]:
        its = (item.project == project.id, item.lesson == sa.bindparam("gone"))
        holds = sa.exists().where(*its, *versions.held_by(project, version.number))
        ended = package_versions.update().where(version.project == project.id, holds)
        db.execute(ended.values(state=versions.DELETED, share=0, reason="What it held was deleted."), gone)
        db.execute(package_items.delete().where(*its), gone)
