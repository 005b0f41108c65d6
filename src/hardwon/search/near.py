"""The lessons that bear on a path, closest first."""

from __future__ import annotations

import json
import os
import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from hardwon.core.entry import Entry
from hardwon.core.errors import GitError
from hardwon.core.paths import fixed_prefix, matches
from hardwon.search import lookups
from hardwon.search.imports import imported_paths
from hardwon.store.index.entries import entries_at, without_twins
from hardwon.store.workspace import Workspace
from hardwon.system.git.run import listed_files

_ON, _EVERYWHERE, _CITES, _IMPORTED = range(4)
_Finding = tuple[tuple[int, int], int, str]  # Distance, row and why.


class Nearby(NamedTuple):
    entry: Entry
    why: str


def near(workspace: Workspace, paths: Sequence[str]) -> list[Nearby]:
    """Paths are from the root. They may be folders, and need not exist."""
    index = workspace.index
    finder = _Finder(workspace, several=len(set(paths)) > 1)
    findings = [finding for path in dict.fromkeys(paths) for finding in finder.around(path)]
    served = lookups.served_rows(index, [row for _, row, _ in findings])
    why: dict[int, str] = {}
    for _, row, reason in sorted(findings, key=lambda finding: finding[0]):
        if row in served:
            why.setdefault(row, reason)
    rows = without_twins(index, list(why))
    return [Nearby(entry, why[row]) for row, entry in zip(rows, entries_at(index, rows), strict=True)]


class _Finder:
    def __init__(self, workspace: Workspace, *, several: bool) -> None:
        self._index = workspace.index
        self._root = workspace.layout.root
        self._several = several

    def around(self, path: str) -> Iterator[_Finding]:
        it = path if self._several else "it"
        for row, steps, place in self._on(path):
            yield (_ON, steps), row, f"on {place}"
        for row in self._index.rows_everywhere(on_request=True):
            yield (_EVERYWHERE, 0), row, "whole repository"
        for row, cited in self._citing(path) if path else ():
            yield (_CITES, cited != path), row, f"cites {it if cited == path else cited}"
        for imported in imported_paths(self._root, path):
            for row, steps, _ in self._on(imported):
                yield (_IMPORTED, steps), row, f"on {imported}, which {it} imports"

    def _on(self, path: str) -> Iterator[tuple[int, int, str]]:
        """Row, how many folders up it sits, and the glob that covers the path."""
        rows = self._index.rows_on(path, on_request=True)
        encoded = lookups.globs_at(self._index, rows)
        places = {each: _closest_glob(json.loads(each), path) for each in set(encoded.values())}
        for row in rows:
            glob = places[encoded[row]]
            yield row, _depth(path) - _depth(fixed_prefix(glob)), glob.removesuffix("/**")

    def _citing(self, path: str) -> Iterator[tuple[int, str]]:
        is_folder = os.path.isdir(os.path.join(self._root, path))
        for row, ref, source in lookups.citations(self._index, path, below=is_folder):
            beside = posixpath.join(posixpath.dirname(source), ref)
            meant = [posixpath.normpath(each).lstrip("/") for each in (beside, ref)]
            existing = [each for each in meant if os.path.exists(os.path.join(self._root, each))][:1]
            within = [each for each in existing or meant if f"{each}/".startswith(f"{path}/")]
            if within:
                yield row, within[0]
            elif not existing and self._is_only_one_ending(path, ref):
                yield row, path

    def _is_only_one_ending(self, path: str, ref: str) -> bool:
        """`index.ts` alone cites no file in particular where there are many."""
        ending = "/" + ref.rpartition(".../")[2].removeprefix("./")
        return path.endswith(ending) and not any(
            each.endswith(ending) and each != path for each in self._files
        )

    @cached_property
    def _files(self) -> list[str]:
        try:
            return listed_files(self._root)
        except GitError:
            return []


def _closest_glob(globs: list[str], path: str) -> str:
    covering = (glob for glob in globs if glob[0] != "!" and matches(glob, path))
    return max(covering, key=lambda glob: len(fixed_prefix(glob)), default="**/*")


def _depth(path: str) -> int:
    return path.count("/") + 1 if path else 0
