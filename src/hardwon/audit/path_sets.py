"""Compares and joins the paths of two lessons. Globs are as typed, and none means everywhere."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.core import globs
from hardwon.core.paths import fixed_prefix, is_literal, matches


def covers(outer: Sequence[str], inner: Sequence[str]) -> bool:
    """Whether `outer` takes in every path that `inner` does, also of files yet to come. False if in doubt."""
    outer_wanted, outer_excepted = _split(outer)
    inner_wanted, _ = _split(inner)
    if outer_wanted:
        is_inside = inner_wanted and all(_is_within(glob, outer_wanted) for glob in inner_wanted)
        if not is_inside:
            return False
    return all(_avoids(inner, glob) for glob in outer_excepted)


def joined(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    """Globs that take in all that either does. An exception stays only where the other side has no claim."""
    if covers(first, second):
        return tuple(first)
    if covers(second, first):
        return tuple(second)
    wanted = []
    if _split(first)[0] and _split(second)[0]:
        wanted = [typed for typed in (*first, *second) if not typed.startswith("!")]
    exceptions = [
        typed
        for own, other in ((first, second), (second, first))
        for typed in own
        if typed.startswith("!") and all(_avoids(other, glob) for glob in _split([typed])[1])
    ]
    return tuple(dict.fromkeys([*wanted, *exceptions]))


def in_words(paths: Sequence[str]) -> str:
    if _split(paths)[0]:
        return ", ".join(paths)
    return ", ".join(["the whole repository", *(typed for typed in paths if typed.startswith("!"))])


def _split(typed: Sequence[str]) -> tuple[list[str], list[str]]:
    """Plain globs: those that take paths in, and those that take paths away."""
    plain = globs.expand(typed)
    return [glob for glob in plain if glob[0] != "!"], [glob[1:] for glob in plain if glob[0] == "!"]


def _is_within(glob: str, others: Sequence[str]) -> bool:
    if glob in others:
        return True
    folder = fixed_prefix(glob)
    # `src/*` names `src/a`, but not what lies below it.
    return bool(folder) and any(matches(other, folder) and not other.endswith("/*") for other in others)


def _avoids(typed: Sequence[str], glob: str) -> bool:
    """Whether `typed` takes in no path of the plain `glob`."""
    wanted, excepted = _split(typed)
    if _is_within(glob, excepted):
        return True
    return bool(wanted) and all(_are_apart(glob, each) for each in wanted)


def _are_apart(first: str, second: str) -> bool:
    for one, other in zip(first.split("/"), second.split("/"), strict=False):
        if not (is_literal(one) and is_literal(other)):
            return False
        if one != other:
            return True
    return False
