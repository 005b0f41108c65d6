"""Signing in to the pages with a one-time link, and out again."""

from __future__ import annotations

from fastapi import APIRouter, Request, Response

from hardwon.server.people import audit_log, tokens
from hardwon.server.requests.entry_checks import SESSION_COOKIE
from hardwon.server.requests.routing import Anyone, ThisNode
from hardwon.server.tables.people import tokens as token_rows
from hardwon.web.forms import Posted
from hardwon.web.render import done, page

router = APIRouter(include_in_schema=False)


@router.get("/signin")
def offer(request: Request, node: ThisNode, token: str = "") -> Response:
    """Only the button spends the link: mail and chat programs open links to preview them."""
    invited = tokens.caller_with(node.database, token, ("link",))
    return page(request, "team/signin.html", invited=invited, token=token)


@router.post("/signin")
def sign_in(request: Request, node: ThisNode, form: Posted) -> Response:
    with node.database.writing() as db:
        caller = tokens.spend_link(db, form.text("token"))
        session = tokens.issue(
            db, caller.member, "session", "browser", caller.token_scopes, link_maker=caller.link_maker
        )
        audit_log.note(db, caller, "session.start", caller.name, session=session.id)
        tokens.forget_old(db)
    response = done(request, "/")
    over_tls = request.headers["origin"].startswith("https:")
    seconds = int(tokens.LIFETIMES["session"].total_seconds())
    response.set_cookie(
        SESSION_COOKIE, session.secret, seconds, secure=over_tls, httponly=True, samesite="lax"
    )
    return response


@router.post("/signout")
def sign_out(request: Request, node: ThisNode, caller: Anyone) -> Response:
    if caller.token_kind == "session":
        with node.database.writing() as db:
            tokens.revoke_where(db, token_rows.c.id == caller.token)
            audit_log.note(db, caller, "session.end", caller.name, session=caller.token)
    response = done(request, "/")
    response.delete_cookie(SESSION_COOKIE)
    return response
