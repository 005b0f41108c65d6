"""A device gets a token of its own."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, Field

from hardwon.server import audit_log, names, tokens
from hardwon.server.access import READ, Caller
from hardwon.server.routing import Anyone, ThisNode, team_api

router = team_api()


class Login(BaseModel):
    secret: str = Field(max_length=200, description="A personal token, or the token of a one-time link.")
    device: str = Field(max_length=120, description="What to call this device.")


@router.post("/login", status_code=201)
def log_in(node: ThisNode, login: Login) -> dict[str, Any]:
    """The new token has no scope that the given one lacks, and never `review` or `admin`."""
    name = names.label(login.device, "device")
    caller = tokens.caller_with(node.database, login.secret, ("personal", "link"))
    caller.require(READ)
    with node.database.writing() as db:
        if caller.token_kind == "link":
            tokens.spend_link(db, login.secret)
        new = tokens.issue(db, caller.member, "device", name, caller.token_scopes)
        audit_log.note(db, caller, "device.login", name, device=new.id)
    scopes = [scope for scope in caller.scopes if scope in new.scopes]
    return _whose(caller) | {"device": new.id, "token": new.secret, "scopes": scopes, "expires": new.expires}


@router.get("/me")
def me(caller: Anyone) -> dict[str, Any]:
    return _whose(caller) | {"role": caller.role, "token": caller.token, "scopes": caller.scopes}


def _whose(caller: Caller) -> dict[str, Any]:
    return {"workspace": caller.workspace, "workspace_name": caller.workspace_name, "member": caller.name}
