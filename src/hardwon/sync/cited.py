"""Notes each section's dead references and wrong tool versions, so that it is delivered with that said."""

from __future__ import annotations

import json
import posixpath
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate

from hardwon.core.markdown import without_code_blocks
from hardwon.core.paths import folders_above
from hardwon.staleness.references.dead import Resolver, dead_references, references_in
from hardwon.staleness.references.tree import Tree
from hardwon.staleness.tool_versions import ToolVersions
from hardwon.store.index.for_telling import Section
from hardwon.sync.freshness import ABSENT, PRESENT, cited_state

_RUNNERS = ("make ", " run ", "pnpm ", "yarn ")
_HOLD_TARGETS = ("Makefile", "package.json")

Cited = dict[str, dict[str, str]]  # By instruction file, the state of each path that its verdicts rest on.


def with_caveats(
    root: str, sections: Sequence[Section], last: Mapping[str, dict[str, str]]
) -> tuple[list[Section], Cited]:
    """Only a file that has changed, or that cites something which has, is looked at again."""
    by_file = defaultdict(list)
    for each in sections:
        by_file[each.path].append(each)
    cited = {
        path: last[path]
        for path, own in by_file.items()
        if path in last
        and all(each.caveats is not None for each in own)
        and all(cited_state(root, place, was) == was for place, was in last[path].items())
    }
    pages = {path: list(map(_page, own)) for path, own in by_file.items() if path not in cited}
    if not pages:
        return list(sections), cited
    texts = {path: "".join(own) for path, own in pages.items()}
    resolver = Resolver(Tree(root))
    cited |= {path: _states(root, resolver, path, text) for path, text in texts.items()}
    ends = {path: list(accumulate(page.count("\n") for page in own)) for path, own in pages.items()}
    found: dict[int, dict[str, str]] = {each.row: {} for path in pages for each in by_file[path]}
    for dead in dead_references(root, texts):
        section = by_file[dead.source_path][bisect(ends[dead.source_path], dead.line - 1)]
        found[section.row][dead.mention] = dead.message
    versions = ToolVersions(resolver.tree)
    for section in (each for path in pages for each in by_file[path]):
        text = without_code_blocks(section.body), section.path, json.loads(section.globs)
        found[section.row].update(versions.contradicted(*text))
        cited[section.path] |= {place: cited_state(root, place, "") for place in versions.consulted(*text)}
    noted = {row: json.dumps(messages) if messages else "" for row, messages in found.items()}
    return [each._replace(caveats=noted.get(each.row, each.caveats)) for each in sections], cited


def _page(section: Section) -> str:
    return f"## {section.heading}\n\n{section.body}\n\n"


def _states(root: str, resolver: Resolver, path: str, text: str) -> dict[str, str]:
    states = {}
    folders = folders_above(path)
    for reference in references_in(path, without_code_blocks(text)):
        if found := resolver.resolve(reference)[:1]:
            states[found[0]] = cited_state(root, found[0], "" if reference.place else PRESENT)
        else:
            places = (posixpath.join(folder, reference.tail) for folder in folders)
            states |= {place: cited_state(root, place, ABSENT) for place in places}
    if any(runner in text for runner in _RUNNERS):
        holders = (posixpath.join(folder, name) for folder in folders for name in _HOLD_TARGETS)
        states |= {place: cited_state(root, place, "") for place in holders}
    return states
