"""Which of a repository's npm packages have which scripts."""

from __future__ import annotations

import json
import posixpath
import re
from dataclasses import dataclass

from hardwon.core.paths import folders_above
from hardwon.staleness.references.tree import Tree

_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class _Package:
    folder: str
    name: str
    scripts: frozenset[str]
    programs: frozenset[str]  # Its dependencies, because `run` also starts their programs.

    def is_named_in(self, text: str) -> bool:
        names = {posixpath.basename(self.folder), self.name} - {""}
        return any(re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text, re.I) for name in names)


class Scripts:
    def __init__(self, tree: Tree) -> None:
        read = (_package(tree, path) for path in tree.paths.ending("package.json"))
        self._packages = {package.folder: package for package in read if package}

    def is_a_dependency(self, name: str) -> bool:
        return any(name in each.programs for each in self._packages.values())

    def is_unknown(self, name: str) -> bool:
        packages = self._packages.values()
        has_scripts = any(each.scripts for each in packages)
        return has_scripts and not any(name in each.scripts or name in each.programs for each in packages)

    def only_elsewhere(self, name: str, source_path: str, context: str) -> str | None:
        """Says which packages have the script, if the reader's has not and `context` leads to none of them."""
        own = [self._packages[folder] for folder in folders_above(source_path) if folder in self._packages]
        if not own or any(name in each.scripts or name in each.programs for each in own):
            return None
        holders = [each for each in self._packages.values() if name in each.scripts]
        if not holders or any(each.is_named_in(context) for each in holders):
            return None
        folders = sorted(each.folder for each in holders)
        more = f" and {len(folders) - _MOST_NAMED} more" if folders[_MOST_NAMED:] else ""
        manifest = posixpath.join(own[0].folder, "package.json")
        return f"is no script of {manifest}, only of {', '.join(folders[:_MOST_NAMED])}{more}"


def _package(tree: Tree, path: str) -> _Package | None:
    try:
        data = json.loads(tree.text(path))
        programs = frozenset([*data.get("dependencies", ()), *data.get("devDependencies", ())])
        scripts = frozenset(data.get("scripts", ()))
        return _Package(posixpath.dirname(path), str(data.get("name", "")), scripts, programs)
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None
