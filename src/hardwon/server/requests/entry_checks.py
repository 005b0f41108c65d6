"""What every request passes before it is parsed: who sends it, how often, how large and how deep."""

from __future__ import annotations

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hardwon.server.errors import (
    ForbiddenError,
    TooDeepError,
    TooLargeError,
    TooOftenError,
    UnauthorizedError,
)
from hardwon.server.node import Node
from hardwon.server.people.access import INGEST, RECEIPTS, Caller
from hardwon.server.people.tokens import caller_with
from hardwon.server.place import Lobby
from hardwon.server.requests.failures import answer
from hardwon.team.push.json_depth import MAX_DEPTH, is_too_deep
from hardwon.team.push.rules import MOST_MEGABYTES
from hardwon.web.app import MAX_BODY_BYTES

SESSION_COOKIE = "hardwon-session"
_MB = 1024**2
_LARGER = {"push": (MOST_MEGABYTES * _MB, INGEST), "receipts": (8 * _MB, RECEIPTS)}  # By the end of the path.
_STRANGERS_A_MINUTE = 60
FOR_OPERATORS = ("/healthz", "/metrics")
_OPEN = ("/signin", "/api/team/login")  # They take a link or a token in their body.


class Admission:
    def __init__(self, app: ASGIApp, node: Node) -> None:
        self._app, self._node = app, node
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        request.state.place, request.state.caller = Lobby(None), None
        try:
            if scope["path"] not in FOR_OPERATORS and not scope["path"].startswith("/static/"):
                request.state.caller = await run_in_threadpool(self._caller, request)
                request.state.place = Lobby(request.state.caller)
            unread = [await _body(request)]
        except ClientDisconnect:
            return None
        except Exception as error:
            return await (await answer(request, error))(scope, receive, send)

        async def replay() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        return await self._app(scope, replay, send)

    def _caller(self, request: Request) -> Caller | None:
        address = request.client.host if request.client else ""
        if request.scope["path"] in _OPEN:
            self._count(address, _STRANGERS_A_MINUTE)
            if request.scope["path"] == "/signin":
                self._check_origin(request)
            return None
        try:
            caller = self._signed_in(request)
        except UnauthorizedError:
            self._count(address, _STRANGERS_A_MINUTE)  # A good token from that address still works.
            raise
        request.state.sender = {"workspace": caller.workspace, "token": caller.token}  # For the log.
        self._count(caller.token, self._node.settings.requests_a_minute)
        if caller.token_kind == "session":
            self._check_origin(request)
        return caller

    def _signed_in(self, request: Request) -> Caller:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return caller_with(self._node.database, secret.strip(), ("personal", "device"))
        if session := request.cookies.get(SESSION_COOKIE):
            return caller_with(self._node.database, session, ("session",))
        if request.scope["path"].startswith("/api"):
            raise UnauthorizedError("No token was sent.", "Send one as `Authorization: Bearer TOKEN`.")
        raise UnauthorizedError("You are not signed in.", "Open your invitation, or ask an admin for a link.")

    def _count(self, who: str, most: int) -> None:
        if not self._limiter.hit(RateLimitItemPerMinute(most), who):
            raise TooOftenError(f"That is more than {most:,} requests in a minute.", "Wait a minute.")

    def _check_origin(self, request: Request) -> None:
        """A browser sends its cookie with whatever form it is given, on any site."""
        if request.method in ("GET", "HEAD"):
            return
        host = request.headers.get("host")
        reached_at = self._node.settings.public_url or f"{request.scope['scheme']}://{host}"
        if request.headers.get("origin") not in (reached_at, f"https://{host}"):
            raise ForbiddenError(
                "That change came from another site.",
                "Make it on hardwon's own page. Behind a proxy, the operator sets HARDWON_SERVER_URL.",
            )


async def _body(request: Request) -> bytes:
    _check_size(request, int(request.headers.get("content-length", 0)))  # Uvicorn has checked its form.
    received = bytearray()
    async for chunk in request.stream():
        received += chunk
        _check_size(request, len(received))
    body = bytes(received)
    if body and request.scope["path"].startswith("/api") and await run_in_threadpool(is_too_deep, body):
        raise TooDeepError(f"The JSON is nested more than {MAX_DEPTH} deep.", "Send it flatter.")
    return body


def _check_size(request: Request, size: int) -> None:
    if size <= MAX_BODY_BYTES:
        return
    most, caller = MAX_BODY_BYTES, request.state.caller
    if caller and (larger := _LARGER.get(request.scope["path"].rpartition("/")[2])):
        most, scope = larger
        caller.require(scope)  # Before it is held in memory.
    if size > most:
        raise TooLargeError(f"The request is larger than {most // _MB} MB.", "Send less at a time.")
