"""The globs that a rule's words stand for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from hardwon.core.paths import fixed_prefix, folders_above, is_literal
from hardwon.system.git.run import listed_files

_PATH = re.compile(r"[\w.*/-]+")
_PROSE = ("md", "mdc", "mdx", "rst", "txt")
_TESTS = ("test*", "*[._-]test*", "*Test*", "*[._]spec.*", "e2e")


class Places:
    def __init__(self, root: str) -> None:
        self._root = root

    @cached_property
    def _paths(self) -> frozenset[str]:
        """Files and folders."""
        listed = listed_files(self._root)
        return frozenset((*listed, *(folder for path in listed for folder in folders_above(path))))

    @cached_property
    def _endings(self) -> frozenset[str]:
        return frozenset(posixpath.splitext(path)[1] for path in self._paths) - {""}

    def glob_of(self, literal: str, home: str) -> str | None:
        """None if it names nothing here. `home` is the folder that the rule's file speaks of."""
        name = literal.removeprefix("./").removesuffix("/**").removesuffix("/*").strip("/")
        if not _PATH.fullmatch(name) or not name.strip("*./") or ".." in name:
            return None
        near = posixpath.join(home, name)
        if near in self._paths:
            return near
        if not is_literal(name):
            rooted = [path for path in (near, name) if fixed_prefix(path) in self._paths - {"", home}]
            return rooted[0] if rooted else posixpath.join(home, "**", name.removeprefix("**/"))
        inside = [path for path in self._paths if path.endswith(name) and path.startswith(home)]
        whole = [path for path in inside if path.endswith(f"/{name}")]
        if name in self._paths:  # Unless it is also below `home`, where it may be meant as well.
            return None if whole else name
        # From the root, a bare folder name such as `rules/` is too little to go by.
        if len(whole) == 1 and (home or "/" in name or not literal.endswith("/")):
            return whole[0]
        if whole:  # Which of them is meant cannot be told.
            return None
        if inside and name[0] in "._" and "." in name:  # An ending, such as `.pb.go`.
            return posixpath.join(home, "**", f"*{name}")
        # Build output is not tracked, but its spelling shows that it is a folder.
        return posixpath.join(home, name) if literal.endswith("/") else None

    def globs_of(self, literals: Sequence[str], home: str) -> list[str]:
        return [glob for literal in literals if (glob := self.glob_of(literal, home))]

    def glob_of_noun(self, noun: str, home: str) -> str | None:
        """For "after schema changes": a folder of that name, or files with that ending."""
        for name in (noun, f"{noun}s"):
            if posixpath.join(home, name) in self._paths:
                return posixpath.join(home, name)
        return posixpath.join(home, "**", f"*.{noun}") if f".{noun}" in self._endings else None


def example_of(glob: str) -> str:
    return glob.replace("**/", "").replace("*", "example")


def anchored(glob: str) -> str:
    """A guard's glob with no slash would be taken to match at any depth."""
    return glob if is_literal(glob) or "/" in glob else f"/{glob}"


def code_in(paths: Sequence[str]) -> tuple[str, ...]:
    """Without documents, which may well quote what code must not hold."""
    if any(glob.endswith(_PROSE) and "." in glob for glob in paths if not glob.startswith("!")):
        return tuple(paths)
    return (*paths, f"!*.{{{','.join(_PROSE)}}}")


def tests_in(paths: Sequence[str]) -> tuple[str, ...]:
    if not all(map(is_literal, paths)) or any("test" in glob.lower() for glob in paths):
        return tuple(paths)
    return tuple(posixpath.join(folder, "**", f"{{{','.join(_TESTS)}}}") for folder in paths or [""])


def folders_of(paths: Sequence[str]) -> tuple[str, ...]:
    """A command runs in a folder, whatever kind of file its rule is about."""
    folders = [fixed_prefix(glob.partition("{")[0] + "*" * ("{" in glob)) for glob in paths if glob[0] != "!"]
    return tuple(dict.fromkeys(folders)) if all(folders) else ()
