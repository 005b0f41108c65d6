"""The tokens that members hold: listing them, making a personal one, and revoking any.

No token makes one with a scope that it lacks. Revoking a token also ends the unused links that it made and,
for a personal token, the personal tokens that it made. A device stays logged in until its own token is
revoked.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.text import shorten
from hardwon.server import names
from hardwon.server.errors import ForbiddenError
from hardwon.server.people import audit_log, tokens
from hardwon.server.people.access import ADMIN, ROLES, SCOPES, Caller
from hardwon.server.people.members import is_within, visible_members
from hardwon.server.tables.people import members
from hardwon.server.tables.people import tokens as rows

MOST_DAYS = 365
MOST_PERSONAL = 50  # For one member. Each has a rate limit of its own.


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    kind: str
    name: str
    member: str
    member_name: str
    scopes: list[str]  # Those that work, given the member's role today.
    created: str
    expires: str
    last_used: str | None
    link_maker: str | None


def live_tokens(db: sa.Connection, caller: Caller) -> list[Token]:
    """The caller's own, and for an admin those of the members within their projects. Newest first."""
    roles = {
        it.id: it.role
        for it in visible_members(db, caller)
        if it.id == caller.member or (ADMIN in caller.scopes and is_within(caller, it.projects))
    }
    query = sa.select(rows, members.c.name.label("member_name")).join(members)
    query = query.where(members.c.workspace == caller.workspace, *tokens.is_live())
    found = []
    for row in db.execute(query.order_by(rows.c.created.desc(), rows.c.id)):
        if row.member in roles:
            scopes = [scope for scope in row.scopes if scope in ROLES[roles[row.member]]]
            found.append(
                Token(
                    id=row.id,
                    kind=row.kind,
                    name=row.name,
                    member=row.member,
                    member_name=row.member_name,
                    scopes=scopes,
                    created=row.created,
                    expires=row.expires,
                    last_used=row.last_used,
                    link_maker=row.link_maker,
                )
            )
    return found


def make_personal(
    db: sa.Connection, caller: Caller, name: str, scopes: Sequence[str], days: int
) -> tokens.Issued:
    """With no scope that the caller lacks. One made by a personal token ends no later than that does."""
    if caller.token_kind == "device":
        raise ForbiddenError(
            "A device's token makes no other token.", "Make it in the browser, under Tokens."
        )
    name = names.label(name, "token")
    _check_scopes(caller, scopes)
    if not 1 <= days <= MOST_DAYS:
        raise HardwonError(f"A token lasts from 1 to {MOST_DAYS} days.", "Choose a number between them.")
    personal = (rows.c.member == caller.member, rows.c.kind == "personal", *tokens.is_live())
    if db.execute(sa.select(sa.func.count()).where(*personal)).scalar_one() >= MOST_PERSONAL:
        raise RefusedError(f"You have {MOST_PERSONAL} personal tokens.", "Revoke one first.")
    lifetime = timedelta(days=days)
    if caller.token_kind == "personal":
        ends = db.execute(sa.select(rows.c.expires).where(rows.c.id == caller.token)).scalar_one()
        lifetime = min(lifetime, datetime.fromisoformat(ends) - datetime.now(UTC) - timedelta(seconds=1))
    new = tokens.issue(db, caller.member, "personal", name, scopes, lifetime, caller.token, caller.link_maker)
    audit_log.note(db, caller, "token.create", name, token_id=new.id, scopes=new.scopes, expires=new.expires)
    return new


def revoke(db: sa.Connection, caller: Caller, id: str) -> Token:
    """The links that it made go too, and so do the personal tokens that a personal token made."""
    token = next((it for it in live_tokens(db, caller) if it.id == id), None)
    if token is None:
        raise NotFoundError("There is no such token, or it has ended.", "See the list under Tokens.")
    if caller.token_kind == "device" and id != caller.token:
        raise ForbiddenError("A device's token revokes only itself.", "Do it in the browser, under Tokens.")
    if ADMIN not in caller.scopes:
        for scope in token.scopes:
            caller.require(scope)
    kinds = rows.c.kind.in_(("link", "personal") if token.kind == "personal" else ("link",))
    ending = [id]
    while ending:
        tokens.revoke_where(db, rows.c.id.in_(ending))
        ending = list(db.scalars(sa.select(rows.c.id).where(rows.c.parent.in_(ending), kinds)))
    audit_log.note(db, caller, "token.revoke", token.name, token_id=id, kind=token.kind, of=token.member_name)
    return token


def _check_scopes(caller: Caller, scopes: Sequence[str]) -> None:
    if not scopes:
        raise HardwonError("No scope was chosen.", "Choose at least one.")
    for scope in scopes:
        if scope not in SCOPES:
            raise HardwonError(f"`{shorten(scope, 40)}` is no scope.", f"Use one of: {', '.join(SCOPES)}.")
        caller.require(scope)
