"""Versions of tools that a text states and the repository's manifests contradict."""

from __future__ import annotations

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from hardwon.core.paths import fixed_prefix, folders_above
from hardwon.staleness.references.tree import Tree
from hardwon.staleness.versions import key_of, states_versions, versions_in

Version = tuple[int, ...]

_STATED = re.compile(
    r"(?<![\w/.-])(?P<tool>Go|(?i:golang|node(?:\.?js)?|python|rustc?|ruby|pnpm|yarn|npm|bun))"
    r"(?:[ *`:|(@]{1,8}(?i:version))?[ *`:|(@]{0,8}(?P<from>>= ?|≥ ?|\^)?v?"
    r"(?<!python)(?P<version>\d{1,3}(?:\.\d{1,3}){0,2})(?:\.x)?(?![\w-]|\.\d)"
    r"(?P<onward>\+|[*`]{0,2} (?:or|and) (?:later|newer|higher|above|up)\b)?"
)
# "`slices` (Go 1.21+)" and "Go 1.22 changed loops" date a feature. A requirement stands alone, or is called one.
_ALONE_BEFORE = re.compile(r"(?:^[\s>*+\d.-]*|[:|,;+] ?| [-–—] )[ *`]*$")
_AFTER_A_FEATURE = re.compile(r"`[ *]*(?:[:|–—-]|requires?|needs?)[ *]*$")
_CALLED_ONE = re.compile(
    r"\b(?:requires?|needs?|uses?|using|install|targets?|minimum|written in|built (?:with|on|in)|runs? on|and|with|an?)"
    r"[ *`]+$",
    re.IGNORECASE,
)
_ALONE_AFTER = re.compile(
    r"[ *`)]*(?:$|[,;.|(+]|[-–—] |(?:is |are )?(?:required|installed|needed)\b"
    r"|(?:and|with|via|for|to|as|LTS|minimum)\b)"
)
_CLAUSE, _MOST_VERSIONS = 100, 2
_NUMBER = re.compile(r"\d{1,4}(?:\.\d{1,4}){0,2}")
_LOWER_BOUND = re.compile(rf"(?<![<!\d.])(?<![<!]=)(?<!< )(?<!<= ){_NUMBER.pattern}")
_REQUIRING = ("go.mod", "package.json", "pyproject.toml", "setup.py", "setup.cfg", "Cargo.toml")
_PINNING = ("-version", ".nvmrc", ".tool-versions", "mise.toml", "rust-toolchain", "rust-toolchain.toml")


@dataclass(frozen=True, slots=True)
class _Declared:
    path: str
    written: str
    lowest: Version
    is_pin: bool  # The version to work with. Otherwise the oldest that works.


class ToolVersions:
    """The manifests are read only once some text states a version.

    A text is given without its code blocks, with the path of its file and the globs that it applies to.
    """

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def contradicted(self, prose: str, path: str, globs: Sequence[str]) -> Iterator[tuple[str, str]]:
        """The words of each wrong version, and what is wrong with it."""
        for match, declared in self._stated(prose, path, globs):
            is_minimum = bool(match["from"] or match["onward"])
            if against := _contradiction(_version(match["version"]), is_minimum, declared):
                words = re.sub(r"[ *`|(]+", " ", match[0])
                yield match[0], f"It says {words}, but {against.path} says {against.written}."

    def consulted(self, prose: str, path: str, globs: Sequence[str]) -> list[str]:
        """The files that the text's versions are judged by."""
        return [each.path for _, declared in self._stated(prose, path, globs) for each in declared]

    def _stated(
        self, prose: str, path: str, globs: Sequence[str]
    ) -> Iterator[tuple[re.Match[str], list[_Declared]]]:
        for match in _requirements(prose):
            yield match, _governing(path, globs, self._declared.get(_tool(match), []))

    @cached_property
    def _declared(self) -> dict[str, list[_Declared]]:
        return _declarations(self._tree)


def _requirements(prose: str) -> list[re.Match[str]]:
    """A text with many versions of one tool lists what came when."""
    matches = list(_STATED.finditer(prose))
    versions = defaultdict(set)
    for match in matches:
        versions[_tool(match)].add(match["version"])
    return [
        each for each in matches if len(versions[_tool(each)]) <= _MOST_VERSIONS and _is_a_requirement(each)
    ]


def _tool(match: re.Match[str]) -> str:
    return key_of("platform", match["tool"].lower().replace(".js", ""))


def _is_a_requirement(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - _CLAUSE, 0) : match.start()].rpartition("\n")[2]
    after = match.string[match.end() : match.end() + _CLAUSE].partition("\n")[0]
    if _AFTER_A_FEATURE.search(before):
        return False
    leads_in = _ALONE_BEFORE.search(before) or _CALLED_ONE.search(before)
    return bool(leads_in and _ALONE_AFTER.match(after))


def _contradiction(stated: Version, is_minimum: bool, declared: list[_Declared]) -> _Declared | None:
    """Only as many parts are compared as both have, so "Go 1.26" agrees with 1.26.2."""
    if len(stated) == 1 and stated[0] <= 3 and any(each.lowest[:1] == stated for each in declared):
        return None  # "Python 3" names the language.
    floors = [each for each in declared if not each.is_pin]
    if floors and all(_compared(stated, each.lowest) < 0 for each in floors):
        return min(floors, key=lambda each: each.lowest)
    if any(_compared(stated, each.lowest) == 0 for each in declared):
        return None
    pins = [each for each in declared if each.is_pin]
    if is_minimum and any(_compared(stated, each.lowest) < 0 for each in pins):
        return None
    return next(iter(pins), None)


def _compared(stated: Version, other: Version) -> int:
    """A patch level is not worth a finding."""
    size = min(len(stated), len(other), 2)
    return (stated[:size] > other[:size]) - (stated[:size] < other[:size])


def _governing(path: str, globs: Sequence[str], declared: list[_Declared]) -> list[_Declared]:
    """Those of the nearest folder at or above where the text applies. If there is none, all of them."""
    scopes = [fixed_prefix(glob) for glob in globs]
    start = posixpath.join(scopes[0], "any") if len(scopes) == 1 and scopes[0] else path
    for folder in folders_above(start):
        if nearest := [each for each in declared if posixpath.dirname(each.path) == folder]:
            return nearest
    return declared


def _declarations(tree: Tree) -> dict[str, list[_Declared]]:
    found = defaultdict(list)
    for path in tree.files:
        if path.endswith((*_REQUIRING, *_PINNING)) and states_versions(path):
            for tool, written, is_pin in _stated_in(path, tree.text(path)):
                if bounds := _LOWER_BOUND.findall(written):
                    found[tool].append(_Declared(path, written, min(map(_version, bounds)), is_pin))
    return found


def _stated_in(path: str, text: str) -> Iterator[tuple[str, str, bool]]:
    for tool, versions in versions_in(path, text).items():
        for written in sorted(versions) if tool.startswith("platform:") else ():
            yield tool, written, path.endswith(_PINNING)
    if path.endswith("package.json") and '"packageManager"' in text:
        try:
            tool, _, version = json.loads(text)["packageManager"].partition("@")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return
        yield key_of("platform", tool), version.partition("+")[0], True


def _version(written: str) -> Version:
    return tuple(map(int, written.split(".")))
