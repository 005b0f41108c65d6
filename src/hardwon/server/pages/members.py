"""Members: who they are, inviting one, and changing a role."""

from __future__ import annotations

from collections.abc import Sequence

from fastapi import Request, Response

from hardwon.core.text import counted
from hardwon.server.node import Node
from hardwon.server.people import members
from hardwon.server.people.access import ADMIN, ROLES, Caller
from hardwon.server.people.tokens import EndedLink
from hardwon.server.projects import visible_projects
from hardwon.server.requests.routing import Admin, Reader, ThisNode, team_pages
from hardwon.web.forms import Form, PageNumber, Posted, paged
from hardwon.web.render import done, page

router = team_pages()


@router.get("/members")
def list_members(request: Request, node: ThisNode, caller: Reader, number: PageNumber = 1) -> Response:
    with node.database.reading() as db:
        found, projects = members.visible_members(db, caller), visible_projects(db, caller)
    shown = paged(found, number)
    managed = {
        it.id for it in shown.rows if ADMIN in caller.scopes and not members.why_not_manage(caller, it)
    }
    values = {"found": shown, "managed": managed, "projects": projects, "roles": _roles(caller)}
    return page(request, "team/members.html", me=caller, read_only=None, **values)


@router.get("/member")
def show_member(request: Request, node: ThisNode, caller: Admin, id: str = "") -> Response:
    with node.database.reading() as db:
        member, projects = members.find_member(db, caller, id), visible_projects(db, caller)
    values = {"member": member, "projects": projects, "roles": _roles(caller)}
    return page(
        request, "team/member.html", me=caller, read_only=members.why_not_manage(caller, member), **values
    )


@router.post("/members/invite")
def invite(request: Request, node: ThisNode, caller: Admin, form: Posted) -> Response:
    with node.database.writing() as db:
        made = members.invite_once(db, caller, form.text("name"), form.text("role"), _limits(form))
    return _link_page(request, node, made)


@router.post("/members/change")
def change(request: Request, node: ThisNode, caller: Admin, form: Posted) -> Response:
    with node.database.writing() as db:
        made = members.change_role(db, caller, form.text("id"), form.text("role"), _limits(form))
    member = made.member
    reach = "all projects" if member.projects is None else counted(len(member.projects), "project")
    if not made.changed:
        return done(request, "/members", f"{member.name} already has that role. Nothing changed.")
    note = f"{member.name} now has the role {member.role}, in {reach}. {_ended_in_words(made.ended)}"
    return done(request, "/members", note.strip())


@router.post("/members/remove")
def remove(request: Request, node: ThisNode, caller: Admin, form: Posted) -> Response:
    with node.database.writing() as db:
        made = members.remove(db, caller, form.text("id"))
    note = f"Removed {made.member.name}. Their tokens, devices and sessions no longer work."
    return done(request, "/members", f"{note} {_ended_in_words(made.ended)}".strip())


@router.post("/members/link")
def make_link(request: Request, node: ThisNode, caller: Reader, form: Posted) -> Response:
    with node.database.writing() as db:
        made = members.new_link(db, caller, form.text("id"))
    return _link_page(request, node, made)


def _link_page(request: Request, node: Node, made: members.NewLink) -> Response:
    """The answer to the post itself, so that the secret is in no cookie, address or history."""
    address = node.settings.sign_in_link(made.link.secret, str(request.base_url))
    values = {"member": made.member, "link": address, "expires": made.link.expires}
    return page(request, "team/link.html", ended=_ended_in_words(made.ended), read_only=None, **values)


def _ended_in_words(ended: Sequence[EndedLink]) -> str:
    if not ended:
        return ""
    named = "; ".join(f"for {link.member}, made on {link.created[:10]}" for link in ended)
    return f"This ended {counted(len(ended), 'unused link')}: {named}."


def _roles(caller: Caller) -> list[str]:
    return [role for role in ROLES if role != "owner" or caller.role == "owner"]


def _limits(form: Form) -> list[str] | None:
    return None if form.text("reach") == "all" else form.each("projects")
