"""A device's calls to its server."""

from __future__ import annotations

import ipaddress
import json
from typing import Any
from urllib.parse import urlsplit

import httpx2

from hardwon import __version__
from hardwon.core.errors import HardwonError

_MAX_ANSWER_BYTES = 64 * 1024**2


class ServerError(HardwonError):
    """The server's own refusal, with its code."""

    def __init__(self, code: str, problem: str, next_action: str) -> None:
        super().__init__(problem, next_action)
        self.code = code


class UnreachableError(HardwonError):
    """No answer, or one that says to try again. What was sent may or may not have been taken."""

    code = "unreachable"


class _LackingError(HardwonError, LookupError):
    """Also a `LookupError`, for the callers that word it themselves."""


class _Answer(dict[str, Any]):
    """A field that a server left out is its fault, and no bug here."""

    def __missing__(self, name: str) -> Any:
        raise _LackingError(f"The server's answer lacks `{name}`.", "Upgrade hardwon, or tell its admin.")


def server_address(given: str) -> str:
    """Its origin. Tokens travel in the clear over HTTP, so that is only for this machine."""
    try:
        parts = urlsplit(given.strip())
        host, _ = parts.hostname or "", parts.port
    except ValueError:
        parts, host = urlsplit(""), ""
    if parts.scheme not in ("http", "https") or not host or parts.username or not host.isprintable():
        raise HardwonError("That is not a server's address.", "Write it as https://HOST.")
    if parts.scheme == "http" and not _is_loopback(host):
        raise HardwonError(f"{host} is another machine, and http:// would show your token.", "Use https://.")
    return f"{parts.scheme}://{parts.netloc.lower()}"


class Connection:
    def __init__(self, server: str, token: str | None = None, *, seconds: float = 120) -> None:
        self.server = server
        headers = {"User-Agent": f"hardwon/{__version__}", "Content-Type": "application/json"}
        self._client = httpx2.Client(
            base_url=f"{server}/api/team",
            headers=headers | ({"Authorization": f"Bearer {token}"} if token else {}),
            timeout=httpx2.Timeout(seconds, connect=5),
            verify=httpx2.create_ssl_context(),  # SSL_CERT_FILE counts for every host.
            trust_env=not _is_loopback(urlsplit(server).hostname or ""),  # No proxy stands before loopback.
        )

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def get(self, path: str, /, **query: Any) -> dict[str, Any]:
        return self.call("GET", path, query={name: it for name, it in query.items() if it is not None})

    def call(
        self, method: str, path: str, body: Any = None, query: dict[str, Any] | None = None
    ) -> dict[str, Any]:
        """`path` is under /api/team."""
        content = None if body is None else json.dumps(body, separators=(",", ":")).encode()
        try:
            with self._client.stream(method, path, content=content, params=query) as response:
                answer = self._read(response)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise UnreachableError(
                f"{self.server} cannot be reached: {str(error).rstrip('.') or type(error).__name__}.",
                "Everything local still works. Try again later.",
            ) from None
        if answer is not None and response.is_success:
            return answer
        raise self._refusal(response.status_code, (answer or {}).get("error"))

    def _read(self, response: httpx2.Response) -> dict[str, Any] | None:
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > _MAX_ANSWER_BYTES:
                return None
        try:
            answer = json.loads(data, object_hook=_Answer)
        except (ValueError, RecursionError):
            return None
        return answer if isinstance(answer, dict) else None

    def _refusal(self, status: int, error: object) -> HardwonError:
        said = []
        if isinstance(error, dict):
            said = [str(error.get(key, "")) for key in ("code", "problem", "next_action")]
        if status in (429, 502, 503, 504):
            cause = said[1] if said else f"It answered {status}."
            return UnreachableError(f"{self.server} cannot take this now. {cause}", "Try again later.")
        if said:
            return ServerError(*said)
        return HardwonError(
            f"{self.server} answered {status}, and not as hardwon does.", "Check the address."
        )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
