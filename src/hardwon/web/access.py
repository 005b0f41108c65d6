"""Who may reach `hardwon ui`: the browser that opened its link, and scripts that hold its API token."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from urllib.parse import urlencode

from starlette.datastructures import URL
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


class LocalAccess:
    def __init__(self, port: int, on_new_link: Callable[[str], None] = lambda _: None) -> None:
        self.api_token = secrets.token_urlsafe(32)
        self.origin = f"http://127.0.0.1:{port}"
        self._hosts = {f"{host}:{port}" for host in _LOOPBACK} | (set(_LOOPBACK) if port == 80 else set())
        self.path = ""  # Under which the pages are served.
        self._cookie = f"hardwon-{port}"
        self._session = secrets.token_urlsafe(32)
        self._link_token = secrets.token_urlsafe(32)
        self._on_new_link = on_new_link

    @property
    def link(self) -> str:
        return f"{self.origin}{self.path}/?token={self._link_token}"

    def __call__(self, request: Request) -> Response | None:
        """The answer to a request that must not go further."""
        host = request.headers.get("host", "")
        if host not in self._hosts:  # A site that points its own name at loopback.
            return _refusal(request, 403, "That host name is not this server's.", f"Use {self.origin}.")
        if _same(request.query_params.get("token"), self._link_token) and request.method == "GET":
            self._link_token = secrets.token_urlsafe(32)
            self._on_new_link(self.link)
            response = _without_token(request.url, request)
            response.set_cookie(self._cookie, self._session, httponly=True, samesite="strict")
            return response
        by_script = _same(request.headers.get("authorization"), f"Bearer {self.api_token}")
        if not by_script and not _same(request.cookies.get(self._cookie), self._session):
            return _refusal(
                request, 401, "Each link works once.", "Open the newest that `hardwon ui` printed."
            )
        allowed = (f"http://{host}", None) if by_script else (f"http://{host}",)
        if request.method not in ("GET", "HEAD") and request.headers.get("origin") not in allowed:
            return _refusal(
                request, 403, "That change came from another site.", "Make it on hardwon's own page."
            )
        return _without_token(request.url, request) if "token" in request.query_params else None


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), secret.encode())


def _without_token(url: URL, request: Request) -> Response:
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
    return RedirectResponse("/" + url.path.lstrip("/\\") + (query and f"?{query}"), 303)


def _refusal(request: Request, status: int, problem: str, next_action: str) -> Response:
    if request.url.path.startswith("/api"):
        error = {"code": "unauthorized" if status == 401 else "forbidden", "problem": problem}
        return JSONResponse({"error": error | {"next_action": next_action}}, status)
    return PlainTextResponse(f"{problem} {next_action}\n", status)
