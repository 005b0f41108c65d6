"""A repository's files, as references are looked up in them."""

from __future__ import annotations

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from pathspec import GitIgnoreSpec

from hardwon.core.errors import HardwonError
from hardwon.core.paths import folders_above
from hardwon.core.text import decode
from hardwon.store.layout import find_layout
from hardwon.system import files
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.branches import default_branch
from hardwon.system.git.moves import Step, steps_ahead
from hardwon.system.git.run import listed_files
from hardwon.system.git.sparse import not_checked_out

_MAX_BYTES = 2 * 1024 * 1024


class Paths:
    """Files and their folders, to be found by how they end."""

    def __init__(self, listed: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._all: set[str] = set()
        for path in listed:
            while path and path not in self._all:
                self._all.add(path)
                folder, _, name = path.rpartition("/")
                self._by_name[name].append(path)
                path = folder

    def __contains__(self, path: str) -> bool:
        return path in self._all

    def ending(self, tail: str) -> list[str]:
        """`a/.../b` stands for anything between the two."""
        start, _, end = tail.rpartition(".../")
        start = start.partition(".../")[0]
        named = self._by_name.get(end.rpartition("/")[2], ())
        return [path for path in named if f"/{path}".endswith(f"/{end}") and f"/{start}" in f"/{path}"]

    def has_dotted_ending(self, name: str) -> bool:
        """Whether some name ends in it after a dot, as `cart.test.ts` does in `test.ts`."""
        return name in self._dotted_endings

    @cached_property
    def _dotted_endings(self) -> set[str]:
        return {name[at + 1 :] for name in self._by_name for at, letter in enumerate(name) if letter == "."}

    def cut_at_a_space(self, tail: str) -> bool:
        """Whether it is what follows a space in some path, as `notes/a.md` does in `my notes/a.md`."""
        return any(path.endswith(f" {tail}") for path in self._by_name.get(tail.rpartition("/")[2], ()))


class Tree:
    def __init__(self, root: str) -> None:
        self.root = root
        self.files = list(dict.fromkeys(listed_files(root)))
        self.paths = Paths(self.files)
        self._in_git_only = Paths(not_checked_out(root, find_layout(root).git_dir))
        self._texts: dict[str, str] = {}
        self._ignores: dict[str, GitIgnoreSpec] = {}

    @cached_property
    def default_branch(self) -> str | None:
        return default_branch(self.root)

    @cached_property
    def ahead(self) -> list[Step]:
        """What the default branch did to files since HEAD left it."""
        return steps_ahead(self.root, self.default_branch) if self.default_branch else []

    @cached_property
    def _listed(self) -> set[str]:
        return set(self.files)

    @cached_property
    def endings(self) -> set[str]:
        return {path.rpartition(".")[2] for path in self.files}

    def exists(self, path: str) -> bool:
        """On the disk, so also behind a link or in a submodule; or left out by a sparse checkout."""
        return path in self._in_git_only or os.path.lexists(os.path.join(self.root, path))

    def has_folder_named(self, name: str) -> bool:
        return any(path not in self._listed for path in self.paths.ending(name))

    def cannot_see(self, path: str) -> bool:
        """Whether it would lie in a submodule that is not checked out. Git lists those as files."""
        folders = (os.path.join(self.root, each) for each in folders_above(path) if each in self._listed)
        return any(not os.path.isfile(each) and not files.names_in(each) for each in folders)

    def text(self, path: str) -> str:
        """Empty for what cannot be read as text, and for a link out of the repository."""
        if path not in self._texts:
            try:
                self._texts[path] = self._read(path)
            except (HardwonError, OSError):
                self._texts[path] = ""
        return self._texts[path]

    def ignores(self, path: str) -> bool:
        """By the .gitignore files, whether the path is a file or a folder."""
        for folder in folders_above(path):
            if (name := posixpath.join(folder, ".gitignore")) in self.paths:
                verdict = self._ignore_rules(name).check_file(path[len(folder) :].lstrip("/") + "/").include
                if verdict is not None:
                    return verdict
        return False

    def ignores_below(self, path: str) -> bool:
        """Whether a .gitignore file names something in this folder."""
        for folder in folders_above(path):
            if (name := posixpath.join(folder, ".gitignore")) in self.paths:
                start = path[len(folder) :].lstrip("/") + "/"
                rules = (rule.removeprefix("**").removeprefix("/") for rule in self.text(name).split("\n"))
                if any(rule.startswith(start) for rule in rules):
                    return True
        return False

    def _read(self, path: str) -> str:
        if path in self._in_git_only:
            with Blobs(self.root) as blobs:
                return decode(blobs.read(f":0:{path}", _MAX_BYTES) or b"")
        file = os.path.realpath(os.path.join(self.root, path))
        inside = file.startswith(os.path.join(os.path.realpath(self.root), ""))
        return files.read_text(file, _MAX_BYTES) if inside else ""

    def _ignore_rules(self, name: str) -> GitIgnoreSpec:
        if name not in self._ignores:
            try:
                self._ignores[name] = GitIgnoreSpec.from_lines(self.text(name).split("\n"))
            except ValueError:
                self._ignores[name] = GitIgnoreSpec.from_lines([])
        return self._ignores[name]
