"""A device gets a token of its own."""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated, Any

import sqlalchemy as sa
from fastapi import Request
from pydantic import BaseModel, Field

from hardwon.server import names
from hardwon.server.errors import UnauthorizedError
from hardwon.server.node import Node
from hardwon.server.packages import manifests
from hardwon.server.people import audit_log, tokens
from hardwon.server.people.access import READ, Caller
from hardwon.server.requests.routing import Anyone, ThisNode, team_api
from hardwon.server.tables.people import tokens as token_table

router = team_api()


class Login(BaseModel):
    secret: str = Field(max_length=200, description="A personal token, or the token of a one-time link.")
    device: str = Field(max_length=120, description="What to call this device.")
    replaces: list[Annotated[str, Field(max_length=200)]] = Field(
        [], max_length=50, description="This device's earlier tokens. One of the same workspace is revoked."
    )


@router.post("/login", status_code=201)
def log_in(request: Request, node: ThisNode, login: Login) -> dict[str, Any]:
    """The new token has no scope that the given one lacks, and never `review` or `admin`."""
    name = names.label(login.device, "device")
    caller = tokens.caller_with(node.database, login.secret, ("personal", "link"))
    caller.require(READ)
    earlier = _earlier_login(node, caller, login.replaces)
    with node.database.writing() as db:
        if caller.token_kind == "link":
            tokens.spend_link(db, login.secret)
        new = tokens.issue(
            db, caller.member, "device", name, caller.token_scopes, link_maker=caller.link_maker
        )
        for_browser = _link_for_a_browser(db, caller)
        audit_log.note(db, caller, "device.login", name, device=new.id)
        if earlier:
            tokens.revoke_where(db, token_table.c.id == earlier.token)
            ended = {"token_id": earlier.token, "kind": "device", "of": earlier.name}
            audit_log.note(db, caller, "token.revoke", earlier.token_name, **ended)
        if earlier and earlier.member == caller.member:
            manifests.hand_over(db, earlier.token, new.id)
    scopes = [scope for scope in caller.scopes if scope in new.scopes]
    issued = {"device": new.id, "token": new.secret, "scopes": scopes, "expires": new.expires}
    link = for_browser and node.settings.sign_in_link(for_browser.secret, str(request.base_url))
    return _whose(caller) | issued | {"replaced": earlier and earlier.token, "browser_link": link}


def _link_for_a_browser(db: sa.Connection, caller: Caller) -> tokens.Issued | None:
    """A device's token never opens the pages, so a member who spent their only link on one would be shut out."""
    if caller.token_kind != "link" or tokens.has_session(db, caller.member):
        return None
    scopes, maker = caller.token_scopes, caller.link_maker
    return tokens.issue(
        db, caller.member, "link", "sign-in link", scopes, parent=caller.token, link_maker=maker
    )


@router.get("/me")
def me(caller: Anyone) -> dict[str, Any]:
    return _whose(caller) | {"role": caller.role, "token": caller.token, "scopes": caller.scopes}


def _earlier_login(node: Node, caller: Caller, secrets: list[str]) -> Caller | None:
    """Whoever holds a token may end it."""
    for secret in secrets:
        with suppress(UnauthorizedError):  # It has ended already.
            earlier = tokens.caller_with(node.database, secret, ("device",))
            if earlier.workspace == caller.workspace:
                return earlier
    return None


def _whose(caller: Caller) -> dict[str, Any]:
    return {"workspace": caller.workspace, "workspace_name": caller.workspace_name, "member": caller.name}
