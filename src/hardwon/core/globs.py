"""Globs as people type them, made into the plain form that `core.paths` matches."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

import bracex

from hardwon.core.errors import HardwonError
from hardwon.core.paths import is_literal

MAX_EXPANSIONS = 256
_EVERYTHING = {"", ".", "*", "**", "**/*"}


def expand(globs: Iterable[str]) -> list[str]:
    """Brace-free globs. A wildcard with no slash, such as `*.py`, matches at any depth."""
    plain: list[str] = []
    everywhere = False
    for typed in globs:
        sign = "!" if typed.startswith("!") else ""
        for glob in _without_braces(typed.removeprefix("!")):
            if anchored := _anchored(glob):
                plain.append(sign + anchored)
            else:
                everywhere = everywhere or not sign
    return [glob for glob in dict.fromkeys(plain) if not everywhere or glob[0] == "!"]


def _anchored(typed: str) -> str | None:
    """None for a glob that takes in everything."""
    glob = posixpath.normpath(typed).strip("/")
    if glob in _EVERYTHING:
        return None
    folder = glob.removesuffix("/**/*").removesuffix("/**")
    if is_literal(folder):
        return folder
    below = "/**/*" if folder != glob or typed.endswith("/") else ""
    return ("" if "/" in glob or typed.startswith("/") else "**/") + folder + below


def _without_braces(glob: str) -> list[str]:
    glob = glob.replace("\\", "/")
    try:
        return bracex.expand(glob, limit=MAX_EXPANSIONS) if "{" in glob else [glob]
    except (bracex.ExpansionLimitException, RecursionError):
        raise HardwonError(
            f"The glob {glob[:80]} stands for more than {MAX_EXPANSIONS} globs.", "Use a wildcard instead."
        ) from None
