"""Helps each client say which instruction files it loads by itself."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Instructions:
    """A repository's instruction files, by path from its root."""

    root: str
    imports: Mapping[str, Sequence[str]]  # Every file, with what it brings in by `@path`.
    bare_imports: Mapping[str, Sequence[str]] = field(default_factory=dict)  # With nothing around the path.
    with_header: Collection[str] = ()
    basic: bool = False  # The question is of the client's basic form: see `registry.loader_of`.

    @property
    def paths(self) -> Collection[str]:
        return self.imports.keys()


@dataclass(frozen=True, slots=True)
class Loaded:
    paths: set[str]
    cuts: Mapping[str, int] = field(default_factory=dict)  # By path, the first line that is not loaded whole.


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


def with_imports(loaded: set[str], imports: Mapping[str, Sequence[str]], hops: int) -> set[str]:
    for _ in range(hops):
        loaded = loaded | {target for path in loaded for target in imports.get(path, ())}
    return loaded
