"""Members, their roles and their sign-in links. Nobody gives more than they have.

Only an owner makes, changes, removes or gets a link for an owner, and the last one cannot leave. A limited
admin manages only members whose projects are all among theirs.

An admin could use a link that they make for a member. So all that is done through it, and through the tokens
that come from it, names both people.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.text import shorten
from hardwon.server import names
from hardwon.server.errors import ForbiddenError
from hardwon.server.people import audit_log, tokens
from hardwon.server.people.access import ADMIN, ROLES, Caller
from hardwon.server.people.workspaces import OPERATOR
from hardwon.server.projects import find_project, visible_projects
from hardwon.server.tables.people import members, workspaces
from hardwon.server.tables.people import tokens as token_rows
from hardwon.system.files import now, random_id

_SENT_AGAIN_WITHIN = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Member:
    id: str
    name: str
    role: str
    projects: list[str] | None  # The ids that the role is limited to; None is all.
    created: str
    last_seen: str | None = None

    def shown_to(self, caller: Caller) -> dict[str, Any]:
        seen = self.projects and [id for id in self.projects if caller.sees(id)]
        about = {"id": self.id, "name": self.name, "role": self.role, "projects": seen}
        return about | {"created": self.created, "last_seen": self.last_seen}


@dataclass(frozen=True, slots=True)
class NewLink:
    member: Member
    link: tokens.Issued
    ended: Sequence[tokens.EndedLink] = ()  # The unused links whose place it takes.


@dataclass(frozen=True, slots=True)
class RoleChange:
    member: Member
    changed: bool
    ended: Sequence[tokens.EndedLink] = ()


def visible_members(db: sa.Connection, caller: Caller) -> list[Member]:
    """A limited role sees those with whom it shares a project."""
    used = sa.select(sa.func.max(token_rows.c.last_used)).where(
        token_rows.c.member == members.c.id, token_rows.c.kind != "link"
    )
    columns = (members.c.id, members.c.name, members.c.role, members.c.projects, members.c.created)
    query = sa.select(*columns, used.scalar_subquery())
    query = query.where(members.c.workspace == caller.workspace, members.c.removed.is_(None))
    everyone = [Member(*row) for row in db.execute(query.order_by(members.c.name))]
    if caller.projects is None:
        return everyone
    return [
        it
        for it in everyone
        if it.id == caller.member or it.projects is None or caller.projects & {*it.projects}
    ]


def find_member(db: sa.Connection, caller: Caller, id: str) -> Member:
    for member in visible_members(db, caller):
        if member.id == id:
            return member
    raise NotFoundError("There is no such member.", "See the list under Members.")


def is_within(caller: Caller, projects: Sequence[str] | None) -> bool:
    return caller.projects is None or (projects is not None and caller.projects.issuperset(projects))


def why_not_manage(caller: Caller, member: Member) -> str | None:
    """For an admin, and a member as they are or as they would become."""
    if member.role == "owner" and caller.role != "owner":
        return "Only an owner can make or change an owner."
    if not is_within(caller, member.projects):
        return "That role reaches projects that yours does not."
    return None


def invite(
    db: sa.Connection, caller: Caller, name: str, role: str, projects: Sequence[str] | None
) -> NewLink:
    """Someone who was removed comes back under their old id, with none of their old tokens."""
    _lock_workspace(db, caller)
    name = names.label(name, "member")
    query = sa.select(members).where(members.c.workspace == caller.workspace)
    namesakes = [row for row in db.execute(query) if row.name.casefold() == name.casefold()]
    member = Member(namesakes[0].id if namesakes else random_id(), name, "", None, now())
    member = _granted(db, caller, member, role, projects)
    if name.casefold() == OPERATOR or any(not row.removed for row in namesakes):
        raise RefusedError(f"The name `{name}` is taken.", "Choose another, or give that member a new link.")
    values = {"name": name, "role": role, "projects": member.projects, "created": member.created}
    if namesakes:
        db.execute(members.update().where(members.c.id == member.id).values(removed=None, **values))
    else:
        db.execute(members.insert().values(id=member.id, workspace=caller.workspace, **values))
    _note_role(db, caller, "member.invite", member)
    # Earlier decisions bear the name of someone who comes back, so their link is like any made for a member.
    maker = caller.actor.name if namesakes else None
    return NewLink(
        member, tokens.issue(db, member.id, "link", "invitation", parent=caller.token, link_maker=maker)
    )


def invite_once(
    db: sa.Connection, caller: Caller, name: str, role: str, projects: Sequence[str] | None
) -> NewLink:
    """A form that is sent twice shows only its second answer, so that one must hold a link too."""
    _lock_workspace(db, caller)
    just_made = sa.select(token_rows.c.member, token_rows.c.link_maker).where(
        token_rows.c.parent == caller.token,
        token_rows.c.name == "invitation",
        token_rows.c.created > tokens.from_now(-_SENT_AGAIN_WITHIN),
        *tokens.is_live(),
    )
    makers = dict(db.execute(just_made).all())
    for member in visible_members(db, caller):
        is_just_invited = member.id in makers and member.name == names.label(name, "member")
        if is_just_invited and _granted(db, caller, member, role, projects) == member:
            maker = makers[member.id]
            link = tokens.issue(db, member.id, "link", "invitation", parent=caller.token, link_maker=maker)
            return NewLink(member, link)
    return invite(db, caller, name, role, projects)


def change_role(
    db: sa.Connection, caller: Caller, id: str, role: str, projects: Sequence[str] | None
) -> RoleChange:
    _lock_workspace(db, caller)
    before = _managed(db, caller, id)
    after = _granted(db, caller, before, role, projects)
    if after == before:
        return RoleChange(after, changed=False)
    if role != "owner":
        _keep_an_owner(db, caller, before)
    db.execute(members.update().where(members.c.id == id).values(role=role, projects=after.projects))
    ended = _withdraw_links_made_by(db, id)
    if role == "owner":  # An admin may hold one.
        ended += tokens.end_links(db, token_rows.c.member == id)
    _note_role(db, caller, "member.change", after, was=before.role)
    return RoleChange(after, changed=True, ended=ended)


def remove(db: sa.Connection, caller: Caller, id: str) -> RoleChange:
    """What they decided and published stays."""
    _lock_workspace(db, caller)
    member = _managed(db, caller, id)
    _keep_an_owner(db, caller, member)
    db.execute(members.update().where(members.c.id == id).values(removed=now()))
    tokens.revoke_where(db, token_rows.c.member == id)
    ended = _withdraw_links_made_by(db, id)
    audit_log.note(db, caller, "member.remove", member.name)
    return RoleChange(member, changed=True, ended=ended)


def new_link(db: sa.Connection, caller: Caller, id: str) -> NewLink:
    """Whoever holds it is that member, so it takes an admin, or the member's own browser."""
    _lock_workspace(db, caller)
    member = find_member(db, caller, id)
    if id != caller.member or caller.token_kind != "session":
        _managed(db, caller, id)
    _require_all_of(caller, member.role)
    ended = tokens.end_links(db, token_rows.c.member == id)
    audit_log.note(db, caller, "member.link", member.name)
    maker = caller.link_maker if id == caller.member else caller.actor.name
    link = tokens.issue(db, id, "link", "sign-in link", parent=caller.token, link_maker=maker)
    return NewLink(member, link, ended)


def _lock_workspace(db: sa.Connection, caller: Caller) -> None:
    """Until the transaction ends. Otherwise two owners could remove each other at once."""
    mine = sa.select(workspaces.c.id).where(workspaces.c.id == caller.workspace)
    db.execute(mine.with_for_update(key_share=True))


def _managed(db: sa.Connection, caller: Caller, id: str) -> Member:
    caller.require(ADMIN)
    member = find_member(db, caller, id)
    _require_managing(caller, member)
    return member


def _granted(
    db: sa.Connection, caller: Caller, member: Member, role: str, projects: Sequence[str] | None
) -> Member:
    """The member with this role, in these projects (by id or name), if the caller may give that."""
    caller.require(ADMIN)
    if role not in ROLES:
        raise HardwonError(f"`{shorten(role, 40)}` is no role.", f"Use one of: {', '.join(ROLES)}.")
    if projects is not None and role == "owner":
        raise HardwonError("An owner cannot be limited to some projects.", "Make them an admin.")
    if projects is not None and not projects:
        raise HardwonError("No project was chosen.", "Choose at least one, or all.")
    ids = projects and sorted({find_project(db, caller, given).id for given in set(projects)})
    granted = replace(member, role=role, projects=None if ids is None else list(ids))
    _require_managing(caller, granted)
    _require_all_of(caller, role)
    return granted


def _require_managing(caller: Caller, member: Member) -> None:
    if why := why_not_manage(caller, member):
        raise ForbiddenError(why, "Ask an owner.")


def _require_all_of(caller: Caller, role: str) -> None:
    for scope in ROLES[role]:
        caller.require(scope)


def _keep_an_owner(db: sa.Connection, caller: Caller, leaving: Member) -> None:
    if leaving.role == "owner" and sum(it.role == "owner" for it in visible_members(db, caller)) == 1:
        raise RefusedError(f"{leaving.name} is the last owner.", "Make someone else an owner first.")


def _withdraw_links_made_by(db: sa.Connection, member: str) -> list[tokens.EndedLink]:
    """They were given on the strength of a role that has ended."""
    theirs = token_rows.alias()
    made = token_rows.c.parent.in_(sa.select(theirs.c.id).where(theirs.c.member == member))
    return tokens.end_links(db, made)


def _note_role(db: sa.Connection, caller: Caller, action: str, member: Member, **more: str) -> None:
    limits = member.projects and [it.name for it in visible_projects(db, caller) if it.id in member.projects]
    audit_log.note(db, caller, action, member.name, role=member.role, projects=limits, **more)
