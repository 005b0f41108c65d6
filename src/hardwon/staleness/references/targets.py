"""The make targets and package scripts that a text tells its reader to run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from hardwon.core.markdown import without_code_blocks
from hardwon.staleness.references.claims import Sentence
from hardwon.staleness.references.scripts import Scripts
from hardwon.staleness.references.tree import Tree

_COMMAND = re.compile(
    r"(?:^[ \t]{0,12}(?:\$ )?|(?P<span>`)|&& )"
    r"(?P<command>(?:(?P<make>make)|(?:npm|pnpm|yarn|bun) run|(?P<short>pnpm|yarn|npm(?= test\b)))"
    r" (?P<name>[A-Za-z][\w:-]{0,80}+))(?=[\s`]|$)",
    re.MULTILINE,
)
_RULE = re.compile(r"^([^\s:=#][^:=#\n]*+):(?!=)", re.MULTILINE)
_ELSEWHERE = re.compile(r"\bcd [/~$]")
# Before or after a command, these send it to some other package.
_CHANGES_FOLDER = re.compile(
    r"\bcd \S|\b(?:in|from|inside|within|for|per|each)\b[^.\n]{0,30}\b(?:package|workspace|director|folder)",
    re.I,
)
_PICKS_A_PACKAGE = re.compile(
    r"[^`\n#]{0,120}? (?:-[wrFC]|-ws|--(?:filter|workspaces?|prefix|cwd|dir|recursive))\b"
)
# Commands of pnpm and yarn themselves, which a package may also have as a script.
_BUILT_IN = frozenset(
    "add audit bin cache config create dedupe deploy dlx doctor env exec fetch import info init install licenses "  # noqa: SIM905
    "link list outdated pack patch prune publish rebuild remove run setup store update upgrade version why".split()
)
_REACH = 600
_MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
_CATCH_ALL = {"%", ".DEFAULT"}
# Targets that only make itself could list.
_OPEN_ENDED = re.compile(r"^\$[({][^:=\n]*+:(?!=)|^-?include [^\n]*\$|\$\(eval ", re.MULTILINE)


class Targets:
    """A target of any makefile counts, since a text seldom says where to stand."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def missing(self, source_path: str, text: str, about: str) -> Iterator[tuple[str, int, str]]:
        """Each command with its line and its problem."""
        said = without_code_blocks(text).split("\n")
        line, position = 0, 0
        for match in _COMMAND.finditer(text):
            line, position = line + text.count("\n", position, match.start()), match.start()
            if said[line] and not match["span"]:  # "make sure that ..."
                continue
            if _ELSEWHERE.search(text[max(match.start() - 200, 0) : match.start()]):
                continue
            if match["span"] and Sentence(text, match.start(), match.end() + 1).denies:
                continue
            if self._is_unknown(match):
                yield match["command"], line + 1, "names no target here"
            elif not match["make"] and (problem := self._misplaced(match, source_path, about)):
                yield match["command"], line + 1, problem

    def _is_unknown(self, match: re.Match[str]) -> bool:
        name = match["name"]
        if match["make"]:
            is_prose = name in ("sure", "it", "a", "the", "changes")
            return not is_prose and bool(self._make) and name not in self._make
        may_be_a_program = match["short"] and ":" not in name
        return not may_be_a_program and self.scripts.is_unknown(name)

    def _misplaced(self, match: re.Match[str], source_path: str, about: str) -> str | None:
        name, text = match["name"], match.string
        if match["short"] and name in _BUILT_IN:
            return None
        if match["command"].startswith("yarn") and ":" in name:  # Yarn finds those in any workspace.
            return None
        line_end = match.end() + len(text[match.end() : match.end() + _REACH].partition("\n")[0])
        context = f"{about}\n{text[max(match.start() - _REACH, 0) : line_end]}"
        if _CHANGES_FOLDER.search(context) or _PICKS_A_PACKAGE.match(text, match.end()):
            return None
        return self.scripts.only_elsewhere(name, source_path, context)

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
    def scripts(self) -> Scripts:
        return Scripts(self._tree)
