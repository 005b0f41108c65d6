"""Serves the pages of `hardwon ui` under a random first part of the path, which its cookies are tied to.

A browser sends a host's cookies to every port, so any other server on 127.0.0.1 would get ours. It does keep them
apart by path, and no other server knows this one. The application inside sees plain paths, and writes plain paths.
"""

from __future__ import annotations

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Users' text cannot look like these: its quotes are escaped.
_ADDRESS_IN_HTML = re.compile(rb'(\s(?:href|src|action|formaction|data-later)=")(?=/(?!/))')
_ADDRESS_TO_GO_TO = re.compile(rb'(\A\{"go":")(?=/)')


class PrivatePath:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self.prefix = f"/{secrets.token_hex(12)}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
        elif self._is_private(scope["path"]):
            inner = dict(scope) | {"path": scope["path"].removeprefix(self.prefix) or "/", "raw_path": None}
            await self._app(inner, receive, self._prefixing(send))
        else:  # Only a script's token counts here.
            headers = [(name, value) for name, value in scope["headers"] if name != b"cookie"]
            await self._app(dict(scope) | {"headers": headers}, receive, _without_cookies(send))

    def _is_private(self, path: str) -> bool:
        first = "/" + path.lstrip("/").partition("/")[0]
        return secrets.compare_digest(first.encode(errors="replace"), self.prefix.encode())

    def _prefixing(self, send: Send) -> Send:
        held: list[Message] = []  # The parts of an answer whose body may hold addresses.

        async def send_prefixed(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._prefix_headers(MutableHeaders(scope=message))
                if _pattern_for(message):
                    held.append(message)
                    return
            if not held:
                await send(message)
                return
            held.append(message)
            if not message.get("more_body"):
                await self._send_whole(held[0], b"".join(part.get("body", b"") for part in held[1:]), send)

        return send_prefixed

    def _prefix_headers(self, headers: MutableHeaders) -> None:
        for at, (name, value) in enumerate(headers.raw):
            if name == b"location" and value.startswith(b"/"):
                headers.raw[at] = name, self.prefix.encode() + value
            elif name == b"set-cookie":
                headers.raw[at] = name, value.replace(b"; Path=/", f"; Path={self.prefix}/".encode())

    async def _send_whole(self, start: Message, body: bytes, send: Send) -> None:
        pattern = _pattern_for(start)
        if body and pattern:
            body = pattern.sub(rb"\g<1>" + self.prefix.encode(), body)
            MutableHeaders(scope=start)["content-length"] = str(len(body))
        await send(start)
        await send({"type": "http.response.body", "body": body})


def _pattern_for(start: Message) -> re.Pattern[bytes] | None:
    content_type = MutableHeaders(scope=start).get("content-type", "")
    if content_type.startswith("text/html"):
        return _ADDRESS_IN_HTML
    return _ADDRESS_TO_GO_TO if content_type.startswith("application/json") else None


def _without_cookies(send: Send) -> Send:
    """One that was set here would be for the whole host."""

    async def send_without(message: Message) -> None:
        if message["type"] == "http.response.start":
            del MutableHeaders(scope=message)["set-cookie"]
        await send(message)

    return send_without
