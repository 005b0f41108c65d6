"""What the operator sets, all of it in the environment."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from hardwon.core.errors import HardwonError
from hardwon.server.allowed_remotes import parse_remote
from hardwon.store.layout import user_folder

DEFAULT_PORT = 8740
_RECEIPT_MEGABYTES = 50_000
_RECEIPT_MONTHS = 13


@dataclass(frozen=True, slots=True)
class Settings:
    database_url: str
    public_url: str | None = None  # As browsers and devices reach it.
    requests_a_minute: int = 1200  # For one token, on one node.
    key_secret: str | None = field(default=None, repr=False)  # Encrypts the signing keys.
    git_remotes: tuple[str, ...] = ()  # The index job reads only these, and what lies under them.
    receipt_megabytes: int = _RECEIPT_MEGABYTES  # Each project's quota.
    receipt_months: int = _RECEIPT_MONTHS  # How long a receipt is kept, at least.

    @classmethod
    def from_environment(cls) -> Settings:
        trial = f"sqlite:///{os.path.join(user_folder(), 'server', 'server.db')}"
        return cls(
            os.environ.get("HARDWON_DATABASE_URL") or trial,
            _origin("HARDWON_SERVER_URL"),
            _number("HARDWON_REQUESTS_A_MINUTE", 1200),
            key_secret=os.environ.get("HARDWON_KEY_SECRET") or None,
            git_remotes=_remotes("HARDWON_GIT_REMOTES"),
            receipt_megabytes=_number("HARDWON_RECEIPT_MEGABYTES", _RECEIPT_MEGABYTES),
            receipt_months=_number("HARDWON_RECEIPT_MONTHS", _RECEIPT_MONTHS),
        )

    def sign_in_link(self, secret: str, reached_at: str) -> str:
        return f"{self.public_url or reached_at.rstrip('/')}/signin?token={secret}"


def _origin(name: str) -> str | None:
    """As a browser writes it in `Origin`."""
    if not (given := os.environ.get(name, "").strip().rstrip("/").lower()):
        return None
    try:
        parts = urlsplit(given)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or given != f"{parts.scheme}://{parts.netloc}" or "@" in given:
        raise HardwonError(f"{name} is not a server's address.", "Write it as https://HOST, with no path.")
    return given.removesuffix(":443" if parts.scheme == "https" else ":80")


def _remotes(name: str) -> tuple[str, ...]:
    given = tuple(os.environ.get(name, "").replace(",", " ").split())
    if not all(map(parse_remote, given)):
        raise HardwonError(
            f"{name} is not a list of git remotes.",
            "Write each as https://HOST/PATH, ssh://USER@HOST/PATH or /FOLDER, with commas between.",
        )
    return given


def _number(name: str, default: int) -> int:
    given = os.environ.get(name) or str(default)
    if not (given.isascii() and given.isdigit() and int(given)):
        raise HardwonError(f"{name} is not a number above zero.", "Correct it, or unset it.")
    return int(given)
