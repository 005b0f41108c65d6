"""Tokens. Only their hashes are stored; each is 256 random bits, so a plain hash will do."""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from hardwon.evidence.counting.attempt_record import stamp
from hardwon.server.database import Database
from hardwon.server.errors import UnauthorizedError
from hardwon.server.people.access import DEVICE_SCOPES, SCOPES, Caller
from hardwon.server.tables.people import members, tokens, workspaces
from hardwon.system.files import now, random_id

# A `link` works once, and only to get a `session` in a browser or a `device` token.
LIFETIMES = {
    "personal": timedelta(days=90),
    "device": timedelta(days=365),
    "session": timedelta(days=14),
    "link": timedelta(days=7),
}
_NOTED_EVERY = timedelta(minutes=5)
_RETAINED_FOR = timedelta(days=30)  # So that whoever brings an old link is told what became of it.


@dataclass(frozen=True, slots=True)
class Issued:
    id: str
    secret: str  # Shown once.
    scopes: list[str]
    expires: str


@dataclass(frozen=True, slots=True)
class EndedLink:
    member: str  # The name of whom it was for.
    created: str


def from_now(span: timedelta) -> str:
    return stamp(datetime.now(UTC) + span)


def issue(
    db: sa.Connection,
    member: str,
    kind: str,
    name: str,
    scopes: Sequence[str] = SCOPES,
    lifetime: timedelta | None = None,
    parent: str | None = None,
    link_maker: str | None = None,
) -> Issued:
    """A token that comes from another takes over its `link_maker`, or the second name could be shed."""
    granted = [scope for scope in (DEVICE_SCOPES if kind == "device" else SCOPES) if scope in scopes]
    expires = from_now(LIFETIMES[kind] if lifetime is None else lifetime)
    new = Issued(random_id(), f"hwt_{secrets.token_urlsafe(32)}", granted, expires)
    about = {"member": member, "kind": kind, "name": name, "scopes": granted, "created": now()}
    made = {"parent": parent, "link_maker": link_maker, "expires": new.expires}
    db.execute(tokens.insert().values(id=new.id, hash=_hashed(new.secret), **about, **made))
    return new


def caller_with(database: Database, secret: str, kinds: Sequence[str]) -> Caller:
    with database.reading() as db:
        row = _live(db, secret, kinds)
    if (row.last_used or "") < from_now(-_NOTED_EVERY):
        with database.writing() as db:
            db.execute(tokens.update().where(tokens.c.id == row.id).values(last_used=now()))
    return _caller(row)


def spend_link(db: sa.Connection, secret: str) -> Caller:
    """Of two that bring it at once, one gets in."""
    row = _live(db, secret, ("link",))
    unspent = tokens.update().where(tokens.c.id == row.id, tokens.c.revoked.is_(None))
    if not db.execute(unspent.values(revoked=now(), last_used=now())).rowcount:
        raise _ended("link", "was used")
    return _caller(row)


def is_live() -> tuple[sa.ColumnElement[bool], ...]:
    return tokens.c.revoked.is_(None), tokens.c.expires > now()


def revoke_where(db: sa.Connection, *which: sa.ColumnElement[bool]) -> None:
    db.execute(tokens.update().where(tokens.c.revoked.is_(None), *which).values(revoked=now()))


def end_links(db: sa.Connection, *which: sa.ColumnElement[bool]) -> list[EndedLink]:
    """Returns those that still worked."""
    query = sa.select(members.c.name, tokens.c.created).select_from(tokens.join(members))
    unused = db.execute(query.where(tokens.c.kind == "link", *is_live(), *which).order_by(tokens.c.created))
    ended = [EndedLink(*row) for row in unused]
    revoke_where(db, tokens.c.kind == "link", *which)
    return ended


def has_session(db: sa.Connection, member: str) -> bool:
    theirs = sa.select(tokens.c.id).where(tokens.c.member == member, tokens.c.kind == "session", *is_live())
    return db.execute(theirs.limit(1)).first() is not None


def forget_old(db: sa.Connection) -> None:
    """Sessions and links that ended long ago. Other tokens stay: receipts and manifests name them."""
    ended = sa.func.coalesce(tokens.c.revoked, tokens.c.expires)
    db.execute(
        tokens.delete().where(tokens.c.kind.in_(("session", "link")), ended < from_now(-_RETAINED_FOR))
    )


def _live(db: sa.Connection, secret: str, kinds: Sequence[str]) -> sa.Row[Any]:
    whose = (members.c.name.label("member_name"), members.c.role, members.c.projects, members.c.removed)
    where = (members.c.workspace, workspaces.c.name.label("workspace_name"))
    query = sa.select(tokens, *whose, *where).select_from(tokens.join(members).join(workspaces))
    row = db.execute(query.where(tokens.c.hash == _hashed(secret), tokens.c.kind.in_(kinds))).first()
    if row is None:
        raise _ended(kinds[0], "is not known here")
    if row.removed:
        raise UnauthorizedError("You are no longer a member here.", "Ask an admin for an invitation.")
    if row.revoked:
        raise _ended(row.kind, "was used or withdrawn" if row.kind == "link" else "was revoked")
    if row.expires <= now():
        raise _ended(row.kind, "has expired")
    return row


def _ended(kind: str, how: str) -> UnauthorizedError:
    if kind in ("link", "session"):
        return UnauthorizedError(f"This {kind} {how}.", "Ask an admin for a new sign-in link.")
    remedy = "Run `hardwon team login` again." if kind == "device" else "Make a new one under Tokens."
    return UnauthorizedError(f"This token {how}.", remedy)


def _caller(row: sa.Row[Any]) -> Caller:
    return Caller(
        workspace=row.workspace,
        workspace_name=row.workspace_name,
        member=row.member,
        name=row.member_name,
        role=row.role,
        projects=None if row.projects is None else frozenset(row.projects),
        token=row.id,
        token_kind=row.kind,
        token_name=row.name,
        token_scopes=tuple(row.scopes),
        link_maker=row.link_maker,
    )


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
