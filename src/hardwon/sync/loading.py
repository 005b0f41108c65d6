"""Notes for each lesson which clients load it by themselves, so that it is not told to them again."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from hardwon.agents import registry
from hardwon.agents.loading.by_client import LOADED_BY
from hardwon.agents.native_files import Instructions
from hardwon.store.index.builder import IndexBuilder
from hardwon.store.index.meta import Carrier, SourceFile
from hardwon.sync.instructions.file_names import served_folder


@dataclass(frozen=True, slots=True)
class Loaders:
    """The names are those of `registry.loader_of`."""

    whole: dict[str, set[str]]  # By path, those that load all of the file.
    cuts: dict[str, dict[str, int]]  # By path and name, the first line that is not loaded whole.

    def of_section(self, path: str, next_line: float) -> set[str]:
        in_part = self.cuts.get(path, {})
        return self.whole[path] | {name for name, line in in_part.items() if next_line <= line}


def find_loaders(root: str, sources: Mapping[str, SourceFile], aliases: Mapping[str, str]) -> Loaders:
    found = _instructions(root, sources, aliases)
    loaders = Loaders(defaultdict(set), defaultdict(dict))
    for agent in registry.NAMES:
        forms = {agent: found}
        if basic := registry.basic_form(agent):
            forms[basic] = replace(found, basic=True)
        for name, instructions in forms.items():
            loaded = LOADED_BY[agent](instructions)
            for path in loaded.paths:
                if path in loaded.cuts:
                    loaders.cuts[aliases.get(path, path)][name] = loaded.cuts[path]
                else:
                    loaders.whole[aliases.get(path, path)].add(name)
    return loaders


def _instructions(root: str, sources: Mapping[str, SourceFile], aliases: Mapping[str, str]) -> Instructions:
    files = {**sources, **{link: sources.get(target, {}) for link, target in aliases.items()}}

    def is_scoped(path: str) -> bool:
        given = files.get(path, {}).get("reach")
        return bool(given["paths"] if given else served_folder(path))

    def followed(path: str, targets: list[str]) -> list[str]:
        """A folder's imports are loaded only there, which is too little for a file that applies everywhere."""
        return list(filter(is_scoped, targets)) if targets and is_scoped(path) else targets

    return Instructions(
        root,
        imports={path: followed(path, source.get("imports", [])) for path, source in files.items()},
        bare_imports={path: followed(path, source.get("bare_imports", [])) for path, source in files.items()},
        with_header={path for path, source in files.items() if source.get("has_header")},
    )


def mark_native(
    builder: IndexBuilder,
    loaders: Loaders,
    carriers: Mapping[str, Carrier],
    said_by: Mapping[int, Sequence[int]],
) -> None:
    """Note for each lesson which agents load it, or the same text for the same paths, by themselves.

    `carriers` are our blocks and skill pages; `said_by` has the sections that hold an import's words,
    or the rule that a lesson was drafted from.
    """
    texts = builder.texts()
    next_lines = {row: line for path in loaders.cuts for row, line in _next_lines(builder, path).items()}
    by_row = {row: loaders.of_section(path, next_lines.get(row, math.inf)) for row, _, _, path, *_ in texts}
    carried: dict[str, set[str]] = defaultdict(set)
    for path, carrier in carriers.items():
        for id in carrier["native"]:
            carried[id] |= loaders.whole[path]
    loaded: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row, _, status, _, twin, paths, _ in texts:
        if status == "synced":
            loaded[twin, paths] |= by_row[row]
    changes = {}
    for row, id, _, _, twin, paths, marked in texts:
        as_section = (by_row[section] for section in said_by.get(row, ()))
        agents = " ".join(
            sorted(loaded[twin, paths].union(loaded[twin, "[]"], carried.get(id, ()), *as_section))
        )
        if agents != marked:
            changes[row] = agents
    builder.set_native(changes)


def _next_lines(builder: IndexBuilder, path: str) -> dict[int, int]:
    """By row, the line on which the next section of the file begins. The last has none."""
    rows = [row for row, _, status, source, *_ in builder.texts() if status == "synced" and source == path]
    starts = sorted((builder.lesson_at(row).line, row) for row in rows)
    return {row: line for (_, row), (line, _) in pairwise(starts)}
