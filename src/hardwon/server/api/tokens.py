"""Personal tokens, devices, browser sessions and unused links."""

from __future__ import annotations

from dataclasses import asdict
from typing import Annotated, Any

from pydantic import BaseModel, Field

from hardwon.server.people import token_list
from hardwon.server.people.access import SCOPES
from hardwon.server.people.tokens import LIFETIMES
from hardwon.server.requests.routing import Anyone, Reader, ThisNode, team_api

router = team_api()
Scope = Annotated[str, Field(max_length=20, json_schema_extra={"enum": list(SCOPES)})]


class NewToken(BaseModel):
    name: str = Field(max_length=120)
    scopes: list[Scope] = Field(max_length=len(SCOPES))
    days: int = Field(LIFETIMES["personal"].days, ge=1, le=token_list.MOST_DAYS)


@router.get("/tokens")
def list_tokens(node: ThisNode, caller: Reader) -> dict[str, Any]:
    """Those that work now: your own, or with `admin` everyone's."""
    with node.database.reading() as db:
        return {"tokens": [asdict(each) for each in token_list.live_tokens(db, caller)]}


@router.post("/tokens", status_code=201)
def make_token(node: ThisNode, caller: Reader, given: NewToken) -> dict[str, Any]:
    """It has no scope that the calling token lacks, ends no later, and is shown only here."""
    with node.database.writing() as db:
        new = token_list.make_personal(db, caller, given.name, given.scopes, given.days)
    return {"id": new.id, "token": new.secret, "scopes": new.scopes, "expires": new.expires}


@router.delete("/tokens/{token}")
def revoke_token(node: ThisNode, caller: Anyone, token: str) -> dict[str, Any]:
    """`token` is an id."""
    with node.database.writing() as db:
        return {"revoked": token_list.revoke(db, caller, token).id}
