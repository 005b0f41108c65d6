"""All the files to read: those known by name, those that `sync.files` lists, and what any of them imports."""

from __future__ import annotations

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from hardwon.core.errors import HardwonError
from hardwon.core.text import unix_lines
from hardwon.store.index.meta import SourceFile
from hardwon.store.layout import Layout
from hardwon.store.settings import Settings
from hardwon.sync.instructions.file_names import (
    DOCUMENT_ENDINGS,
    IGNORE_FILE,
    INSTRUCTIONS,
    SKILL,
    is_listed,
    source_rank,
)
from hardwon.sync.instructions.header import Header, read_header
from hardwon.sync.instructions.imports import imports
from hardwon.sync.instructions.reach import Reach, reach_of, widest
from hardwon.sync.instructions.selection import Selection, select
from hardwon.sync.survey import survey_sources
from hardwon.system import files

_MOST_HOPS = 5  # Gemini CLI's limit. Claude Code stops at four.


@dataclass(frozen=True, slots=True)
class Gathered:
    selection: Selection
    stamps: dict[str, str]  # As the next survey will find them, unless a file changes.
    imported: list[str]  # The documents that imports name, whether they exist or not.
    reaches: dict[str, Reach]  # Of the files whose own place does not say where they apply.


def gather(
    layout: Layout,
    surveyed: Mapping[str, str],
    listed: Collection[str],
    settings: Settings,
    known: Mapping[str, SourceFile],
) -> Gathered:
    chosen = {path for path in surveyed if is_listed(path, settings["sync.globs"]) and not source_rank(path)}
    stamps = {
        path: stamp
        for path, stamp in surveyed.items()
        if source_rank(path) or path in chosen or path.endswith(IGNORE_FILE)
    }
    contents = _Contents(layout, stamps, known, int(settings["sync.max_file_kb"] * 1024))
    imported: set[str] = set()
    while (
        True
    ):  # A file's imports count only once it has passed the ignore rules, so each round goes one hop.
        selection = select(layout, stamps, listed, settings, also=chosen | imported)
        importers = _importers(selection, chosen, contents)
        new = {path for path in importers if not source_rank(path)} - imported
        imported |= new
        found = survey_sources(layout, [path for path in new if path in listed], imported=new)
        if not found:
            break
        stamps |= found
    reaches = {}
    for path in selection.read:
        if (path in importers or path in chosen) and source_rank(path) != SKILL:
            own = [path] if source_rank(path) or path in chosen else []
            reaches[path] = widest([contents.reach(each) for each in own + importers.get(path, [])])
    return Gathered(selection, stamps, sorted(imported), reaches)


def _importers(selection: Selection, chosen: Collection[str], contents: _Contents) -> dict[str, list[str]]:
    """For each imported document, the instruction files from which a chain of imports leads to it."""
    read = set(selection.read)

    def targets(paths: Sequence[str]) -> Iterator[str]:
        for path in read.intersection(paths):
            for target in contents.imports(path):
                if target.endswith(DOCUMENT_ENDINGS):
                    yield target
                    yield selection.aliases.get(target, target)

    importers = defaultdict(list)
    for start in selection.read:
        if source_rank(start) == INSTRUCTIONS or start in chosen:
            reached, latest = {start}, [start]
            for _ in range(_MOST_HOPS):
                latest = list(set(targets(latest)) - reached)
                reached.update(latest)
                for target in latest:
                    importers[target].append(start)
    return dict(importers)


class _Contents:
    """What files say of each other. One that has not changed is not read for its imports."""

    def __init__(
        self, layout: Layout, stamps: Mapping[str, str], known: Mapping[str, SourceFile], limit: int
    ) -> None:
        self._root, self._stamps, self._known, self._limit = layout.root, stamps, known, limit
        self._imports: dict[str, list[str]] = {}
        self._reaches: dict[str, Reach] = {}

    def imports(self, path: str) -> list[str]:
        if path not in self._imports:
            last = self._known.get(path, {})
            text = None if last.get("stamp") == self._stamps[path] else self._text(path)
            self._imports[path] = last.get("imports", []) if text is None else imports(path, text)
        return self._imports[path]

    def reach(self, path: str) -> Reach:
        """A file that only the setting names is read as if it lay in the root."""
        if path not in self._reaches:
            place = path if source_rank(path) else posixpath.basename(path)
            self._reaches[path] = reach_of(place, self._header(path))
        return self._reaches[path]

    def _header(self, path: str) -> Header | None:
        return read_header(unix_lines(self._text(path) or ""))[0]

    def _text(self, path: str) -> str | None:
        try:
            return files.read_document(os.path.join(self._root, path), self._limit)
        except (HardwonError, OSError):  # Indexing reports it, and keeps what the file last said.
            return None
