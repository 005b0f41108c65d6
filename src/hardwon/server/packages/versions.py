"""A project's versions, and which of them a device gets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from hardwon.core.errors import NotFoundError
from hardwon.core.package_target import Target
from hardwon.core.text import digest
from hardwon.server.database import upsert
from hardwon.server.projects import Project
from hardwon.server.tables.packages import package_items, package_versions, rollouts

STAGED, RELEASED, ROLLED_BACK, REVOKED = "staged", "released", "rolled back", "revoked"
DELETED = "deleted"  # It held something that an admin has erased.
MAX_NUMBER = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Version:
    number: int
    created: str
    target: Target
    size: int
    added: int
    removed: int
    state: str
    share: int
    reason: str | None

    def to_json(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in self.__slots__ if name != "number"}
        return {"version": self.number, **data, "target": self.target.to_dict()}


@dataclass(frozen=True, slots=True)
class Rollout:
    """A project's settings."""

    sequence: int = 0
    revision: int = 0
    staging: int | None = None
    target: Target = field(default_factory=Target)


def rollout_of(db: sa.Connection, project: Project) -> Rollout:
    row = db.execute(sa.select(rollouts).where(rollouts.c.project == project.id)).first()
    return _rollout(row) if row else Rollout()


def locked(db: sa.Connection, project: Project) -> Rollout:
    """Until the transaction ends. Whatever changes or signs a project's versions takes this first."""
    new = upsert(db, rollouts).values(project=project.id, sequence=0, revision=0, target=Target().to_dict())
    locking = new.on_conflict_do_update(index_elements=["project"], set_={"sequence": rollouts.c.sequence})
    return _rollout(db.execute(locking.returning(*rollouts.c)).one())


def update_rollout(db: sa.Connection, project: Project, **values: Any) -> None:
    db.execute(rollouts.update().where(rollouts.c.project == project.id).values(values))


def versions_of(db: sa.Connection, project: Project, *, live: bool = False) -> list[Version]:
    """Newest first. With `live`, only back to the one in force."""
    column = package_versions.c
    query = sa.select(package_versions).where(column.project == project.id).order_by(column.number.desc())
    if live:
        released = sa.select(sa.func.max(column.number)).where(
            column.project == project.id, column.state == RELEASED
        )
        query = query.where(column.number >= sa.func.coalesce(released.correlate(None).scalar_subquery(), 0))
    return [
        Version(row.number, row.created, Target.from_dict(row.target), *row[4:]) for row in db.execute(query)
    ]


def numbered(versions: Sequence[Version], number: int) -> Version:
    for version in versions:
        if version.number == number:
            return version
    raise NotFoundError(f"There is no version {number}.", "See the versions under Rollout.")


def in_force(versions: Sequence[Version]) -> Version | None:
    """What a device gets that is in no staged share."""
    return next((each for each in versions if each.state == RELEASED), None)


def due_to(device: str, versions: Sequence[Version]) -> Version | None:
    """A device keeps its place in the queue, so a wider share holds all of a narrower one."""
    place = int(digest(device, 8), 16) % 100
    return next((each for each in versions if place < each.share), None)


def shares_of(versions: Sequence[Version]) -> dict[int | None, int]:
    """The percentage of devices that is due each version, newest first. None stands for no version."""
    shares: dict[int | None, int] = {}
    taken = 0
    for version in versions:
        if version.share > taken:
            shares[version.number] = version.share - taken
            taken = version.share
    if taken < 100:
        shares[None] = 100 - taken
    return shares


def in_version(project: Project, number: int | sa.ColumnElement[int]) -> tuple[sa.ColumnElement[bool], ...]:
    """Selects that version's rows of `package_items`."""
    column = package_items.c
    return (
        column.project == project.id,
        column.since <= number,
        column.until.is_(None) | (column.until > number),
    )


def digests_of(db: sa.Connection, project: Project, number: int) -> set[str]:
    return set(db.scalars(sa.select(package_items.c.digest).where(*in_version(project, number))))


def digests_by_lesson(db: sa.Connection, project: Project, number: int) -> dict[str, str]:
    query = sa.select(package_items.c.lesson, package_items.c.digest).where(*in_version(project, number))
    return dict(db.execute(query).all())


def texts_of(db: sa.Connection, project: Project, number: int) -> dict[str, str]:
    query = sa.select(package_items.c.digest, package_items.c.body).where(*in_version(project, number))
    return dict(db.execute(query).all())


def _rollout(row: sa.Row[Any]) -> Rollout:
    return Rollout(row.sequence, row.revision, row.staging, Target.from_dict(row.target))
