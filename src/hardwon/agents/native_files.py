"""Helps each client say which instruction files it loads by itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

_MAX_IMPORT_HOPS = 4


def named(paths: Iterable[str], *names: str) -> set[str]:
    """At any depth, but not in a tool's own folder such as .claude/, where no other client looks."""
    return {
        path
        for path in paths
        if path.rpartition("/")[2] in names and not any(part.startswith(".") for part in path.split("/")[:-1])
    }


def under(paths: Iterable[str], folder: str, suffix: str = ".md") -> set[str]:
    return {path for path in paths if path.startswith(f"{folder}/") and path.endswith(suffix)}


def skills_in(paths: Iterable[str], *folders: str) -> set[str]:
    starts = tuple(f"{folder}/skills/" for folder in folders)
    return {path for path in paths if path.startswith(starts) and path.endswith("/SKILL.md")}


def with_imports(loaded: set[str], sources: Mapping[str, Sequence[str]]) -> set[str]:
    for _ in range(_MAX_IMPORT_HOPS):
        loaded = loaded | {target for path in loaded for target in sources.get(path, ())}
    return loaded
