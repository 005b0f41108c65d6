"""What a workspace, a project, a member or a token may be called."""

from __future__ import annotations

import re

from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten


def slug(given: str, of: str) -> str:
    """It stands in ids, addresses and commands."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,63}", given):
        raise HardwonError(
            f"`{shorten(given, 70)}` cannot be a {of}'s name.",
            "Use up to 64 lower-case letters, digits, dots, hyphens and underscores.",
        )
    return given


def label(given: str, of: str) -> str:
    name = " ".join(given.split())
    if not name or len(name) > 120 or not name.isprintable():
        raise HardwonError(f"That cannot be a {of}'s name.", "Give one line of up to 120 characters.")
    return name
