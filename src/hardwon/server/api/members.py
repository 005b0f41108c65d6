"""Members and their sign-in links."""

from __future__ import annotations

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import Request
from pydantic import BaseModel, ConfigDict, Field

from hardwon.server.people import members
from hardwon.server.people.access import ROLES
from hardwon.server.people.tokens import Issued
from hardwon.server.requests.routing import Admin, Reader, ThisNode, team_api

router = team_api()


class Role(BaseModel):
    model_config = ConfigDict(extra="forbid")  # A misspelt `projects` must not mean all.

    role: str = Field(max_length=20, json_schema_extra={"enum": list(ROLES)})
    projects: list[Annotated[str, Field(max_length=64)]] | None = Field(
        None, max_length=500, description="The ids or names that the role is limited to. Null is all."
    )


class Invitation(Role):
    name: str = Field(max_length=120, description="A name or an email address.")


@router.get("/members")
def list_members(node: ThisNode, caller: Reader) -> dict[str, Any]:
    with node.database.reading() as db:
        return {"members": [each.shown_to(caller) for each in members.visible_members(db, caller)]}


@router.post("/members", status_code=201)
def invite_member(request: Request, node: ThisNode, caller: Admin, given: Invitation) -> dict[str, Any]:
    """The link works once, and is shown only here."""
    with node.database.writing() as db:
        made = members.invite(db, caller, given.name, given.role, given.projects)
    return made.member.shown_to(caller) | _address(request, node, made.link)


@router.put("/members/{member}")
def change_member(node: ThisNode, caller: Admin, member: str, given: Role) -> dict[str, Any]:
    with node.database.writing() as db:
        change = members.change_role(db, caller, member, given.role, given.projects)
    return change.member.shown_to(caller) | {"ended_links": list(map(asdict, change.ended))}


@router.delete("/members/{member}")
def remove_member(node: ThisNode, caller: Admin, member: str) -> dict[str, Any]:
    with node.database.writing() as db:
        return {"removed": members.remove(db, caller, member).member.id}


@router.post("/members/{member}/link", status_code=201)
def make_link(request: Request, node: ThisNode, caller: Admin, member: str) -> dict[str, Any]:
    """It takes the place of the member's unused links."""
    with node.database.writing() as db:
        made = members.new_link(db, caller, member)
    ended = {"ended_links": list(map(asdict, made.ended))}
    return made.member.shown_to(caller) | _address(request, node, made.link) | ended


def _address(request: Request, node: ThisNode, link: Issued) -> dict[str, str]:
    return {"link": node.settings.sign_in_link(link.secret, str(request.base_url)), "expires": link.expires}
