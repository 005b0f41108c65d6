"""Which git remotes the index job may read. The operator lists them; an admin only chooses among them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from hardwon.core.errors import RefusedError

# Nothing that git, ssh or a web server could read in another way: no escape, query, or leading hyphen.
_PLACE = r"(?:(?P<user>\w[\w.-]*)@)?(?P<host>[a-z0-9][a-z0-9.-]*)"
_PATH = r"(?P<path>[\w~+.][\w~+./-]*|)"
_FORMS = (
    rf"(?P<scheme>https|ssh)://{_PLACE}(?::(?P<port>\d{{1,5}}))?(?:/|$){_PATH}",
    rf"(?:(?P<scheme>file)://)?/{_PATH}",
    rf"{_PLACE}:{_PATH}",
)
_PORTS = {"https": 443, "ssh": 22, "file": 0}


class Remote(NamedTuple):
    scheme: str
    user: str
    host: str
    port: int
    path: tuple[str, ...]

    def covers(self, other: Remote) -> bool:
        """By whole names, so that `team` does not cover `team-b`."""
        mine, theirs = self.path, other.path
        is_itself = "/".join(mine).removesuffix(".git") == "/".join(theirs).removesuffix(".git")
        return self[:-1] == other[:-1] and (is_itself or theirs[: len(mine)] == mine)


def parse_remote(written: str) -> Remote | None:
    """None unless it is a plain HTTPS, SSH or file address."""
    matches = (re.fullmatch(form, written, re.ASCII | re.IGNORECASE) for form in _FORMS)
    if not (found := next(filter(None, matches), None)):
        return None
    parts = {name: value for name, value in found.groupdict().items() if value}
    scheme, path = parts.get("scheme", "ssh" if "host" in parts else "file"), parts.get("path", "")
    if scheme not in _PORTS or {".", ".."}.intersection(path.split("/")):
        return None
    names = tuple(filter(None, (os.path.realpath(f"/{path}") if scheme == "file" else path).split("/")))
    port = int(parts.get("port", _PORTS[scheme]))
    return Remote(scheme, parts.get("user", ""), parts.get("host", "").lower(), port, names)


def allowed_remote(written: str, allowed: Iterable[str]) -> Remote:
    remote = parse_remote(written)
    if remote and any(each.covers(remote) for each in filter(None, map(parse_remote, allowed))):
        return remote
    raise RefusedError(
        f"This server may not read {written}.",
        "Its operator can allow that in HARDWON_GIT_REMOTES. `hardwon team push` works without.",
    )
