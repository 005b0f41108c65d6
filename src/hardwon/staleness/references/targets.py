"""The make targets and package scripts that a text tells its reader to run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cached_property

from hardwon.staleness.references.tree import Tree

_COMMAND = re.compile(
    r"(?:^[ \t]{0,12}(?:\$ )?|(?P<span>`)|&& )"
    r"(?P<command>(?:(?P<make>make)|(?:npm|pnpm|yarn|bun) run|(?:pnpm|yarn)(?= \w{1,40}:\w))"
    r" (?P<name>[A-Za-z][\w:-]{0,80}+))(?=[\s`]|$)",
    re.MULTILINE,
)
_RULE = re.compile(r"^([^\s:=#][^:=#\n]*+):(?!=)", re.MULTILINE)
_ELSEWHERE = re.compile(r"\bcd [/~$]")
_MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
_CATCH_ALL = {"%", ".DEFAULT"}
# Targets that only make itself could list.
_OPEN_ENDED = re.compile(r"^\$[({][^:=\n]*+:(?!=)|^-?include [^\n]*\$|\$\(eval ", re.MULTILINE)


class Targets:
    """A target of any makefile or package counts, since a text seldom says where to stand."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def missing(self, text: str, prose: str) -> Iterator[tuple[str, int]]:
        """Each command with its line. `prose` is the text with its code blocks blanked."""
        said = prose.split("\n")
        line, position = 0, 0
        for match in _COMMAND.finditer(text):
            line, position = line + text.count("\n", position, match.start()), match.start()
            if said[line] and not match["span"]:  # "make sure that ..."
                continue
            if _ELSEWHERE.search(text[max(match.start() - 200, 0) : match.start()]):
                continue
            if match["make"] and match["name"] in ("sure", "it", "a", "the", "changes"):
                continue
            known = self._make if match["make"] else self._scripts
            if known and match["name"] not in known:
                yield match["command"], line + 1

    @cached_property
    def _make(self) -> set[str]:
        paths = [
            path for path in self._tree.files if path.rpartition("/")[2] in _MAKEFILES or path.endswith(".mk")
        ]
        texts = [self._tree.text(path) for path in paths]
        if any(_OPEN_ENDED.search(text) for path, text in zip(paths, texts, strict=True) if "/" not in path):
            return set()
        known = {name for text in texts for names in _RULE.findall(text) for name in names.split()}
        return known if known.isdisjoint(_CATCH_ALL) else set()

    @cached_property
    def _scripts(self) -> set[str]:
        """With dependencies, because `run` also starts their programs."""
        scripts: set[str] = set()
        programs: set[str] = set()
        for path in self._tree.paths.ending("package.json"):
            try:
                package = json.loads(self._tree.text(path))
                scripts.update(package.get("scripts", ()))
                programs.update(package.get("devDependencies", ()))
            except (ValueError, AttributeError, TypeError, RecursionError):
                continue
        return scripts and scripts | programs
