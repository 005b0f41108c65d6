"""What each clone on each device says it has. It is the device's own word, and is only shown."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import sqlalchemy as sa
from pydantic import BaseModel, Field

from hardwon.core.errors import RefusedError
from hardwon.server.database import upsert
from hardwon.server.packages.versions import MAX_NUMBER
from hardwon.server.people.access import Caller
from hardwon.server.projects import Project
from hardwon.server.tables.packages import device_manifests
from hardwon.server.tables.people import members, tokens
from hardwon.system.files import now

_MOST_CLONES = 50  # Of one project on one device. Those heard from longest ago make room.
_Word = Annotated[str, Field(max_length=200)]
_Sentence = Annotated[str, Field(max_length=2000)]
_Number = Annotated[int, Field(ge=1, le=MAX_NUMBER)]


class DeviceAgent(BaseModel):
    name: _Word
    version: _Word | None = None
    channels: list[_Word] = Field(default=[], max_length=20)
    cannot: dict[_Word, _Sentence] = Field(default={}, max_length=20)


class PackageRefusal(BaseModel):
    code: _Word
    problem: _Sentence
    at: _Word


class DeviceManifest(BaseModel):
    clone: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    hardwon: _Word | None = None
    repository: _Sentence | None = None
    staged: _Number | None = None
    installed: _Number | None = None
    loaded: _Number | None = None
    expires: _Word | None = None
    key: _Word | None = None
    agents: list[DeviceAgent] | None = Field(default=None, max_length=20)  # Not told while sharing is off.
    refusal: PackageRefusal | None = None
    bound: bool = Field(True, description="False as the clone's last word: it is then no longer listed.")


@dataclass(frozen=True, slots=True)
class Clone:
    device: str  # Its token's id.
    name: str
    member: str
    token_expires: str
    reported: str
    manifest: DeviceManifest


def report(db: sa.Connection, caller: Caller, project: Project, manifest: DeviceManifest) -> None:
    if caller.token_kind != "device":
        raise RefusedError(
            "Only a device can report what it has installed.", "Run `hardwon team login` on it."
        )
    column, said = device_manifests.c, {"reported": now(), "manifest": manifest.model_dump()}
    # An earlier login of this device, whose token it had lost, may have reported the same clone.
    its_logins = sa.select(tokens.c.id).where(
        tokens.c.member == caller.member, tokens.c.name == caller.token_name
    )
    stale = its_logins.where(tokens.c.id != caller.token) if manifest.bound else its_logins
    this_clone = (column.project == project.id, column.clone == manifest.clone)
    db.execute(device_manifests.delete().where(*this_clone, column.token.in_(stale)))
    if not manifest.bound:
        return
    new = upsert(db, device_manifests).values(
        project=project.id, token=caller.token, clone=manifest.clone, **said
    )
    db.execute(new.on_conflict_do_update(index_elements=["project", "token", "clone"], set_=said))
    mine = (column.project == project.id, column.token == caller.token)
    query = sa.select(column.clone).where(*mine).order_by(column.reported.desc()).offset(_MOST_CLONES)
    if surplus := db.scalars(query).all():
        db.execute(device_manifests.delete().where(*mine, column.clone.in_(surplus)))


def hand_over(db: sa.Connection, old_token: str, new_token: str) -> None:
    """After a second login, the device's clones stay listed, under its new token."""
    db.execute(device_manifests.update().where(device_manifests.c.token == old_token).values(token=new_token))


def clones_of(db: sa.Connection, project: Project) -> list[Clone]:
    """Not those of a token that was revoked, or of a member who was removed."""
    column = device_manifests.c
    query = (
        sa.select(tokens.c.id, tokens.c.name, members.c.name, tokens.c.expires)
        .add_columns(column.reported, column.manifest)
        .select_from(device_manifests.join(tokens).join(members))
        .where(column.project == project.id, tokens.c.revoked.is_(None), members.c.removed.is_(None))
        .order_by(members.c.name, tokens.c.name, tokens.c.id, column.clone)
    )
    return [
        Clone(device, name, member, expires, reported, DeviceManifest.model_validate(manifest))
        for device, name, member, expires, reported, manifest in db.execute(query)
    ]
