"""Tokens, devices and browser sessions."""

from __future__ import annotations

from fastapi import Request, Response

from hardwon.server.people import audit_log, token_list
from hardwon.server.requests.routing import Reader, ThisNode, team_pages
from hardwon.web.forms import PageNumber, Posted, paged
from hardwon.web.render import done, page, url

router = team_pages()


@router.get("/tokens")
def list_tokens(
    request: Request, node: ThisNode, caller: Reader, everyone: bool = False, number: PageNumber = 1
) -> Response:
    with node.database.reading() as db:
        found = [it for it in token_list.live_tokens(db, caller) if everyone or it.member == caller.member]
        in_my_name = [] if everyone else audit_log.in_the_name_of(db, caller, limit=20)
    values = {"found": paged(found, number), "everyone": everyone, "in_my_name": in_my_name}
    # A viewer's own tokens are theirs to change.
    return page(request, "team/tokens.html", me=caller, read_only=None, **values)


@router.post("/tokens/new")
def make_token(request: Request, node: ThisNode, caller: Reader, form: Posted) -> Response:
    given = form.text("days")
    days = int(given) if given.isdecimal() and len(given) < 6 else 0
    with node.database.writing() as db:
        new = token_list.make_personal(db, caller, form.text("name"), form.each("scopes"), days)
    server = node.settings.public_url or str(request.base_url).rstrip("/")
    return page(request, "team/token.html", new=new, server=server, read_only=None)


@router.post("/tokens/revoke")
def revoke(request: Request, node: ThisNode, caller: Reader, form: Posted) -> Response:
    with node.database.writing() as db:
        token = token_list.revoke(db, caller, form.text("id"))
    return done(request, url("/tokens", everyone=form.flag("everyone")), f"Revoked {token.name}.")
