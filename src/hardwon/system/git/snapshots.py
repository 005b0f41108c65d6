"""A repository's files as they are at any commit, or in the work tree."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from hardwon.core.errors import GitError
from hardwon.core.text import digest, source_text
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.run import ask, git, split_paths
from hardwon.system.git.status import status

WORK_TREE = "work tree"
_MAX_BYTES = 16 * 1024 * 1024
_ON_DISK, _SUBMODULE = "disk:", "commit:"


class Snapshots:
    """A revision is a commit's id, WORK_TREE, or None for the time before the first commit."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.head = ask(root, "rev-parse", "--verify", "--quiet", "HEAD")
        self._blobs = Blobs(root)
        self._listings: dict[tuple[str | None, str], dict[str, str]] = {}
        self._digests: dict[str, str] = {}

    def __enter__(self) -> Snapshots:
        return self

    def __exit__(self, *_: object) -> None:
        self._blobs.__exit__()

    def files(self, revision: str | None, under: str = "") -> dict[str, str]:
        """By path, a handle on each file's content. It may hold more than what lies `under` that path."""
        key = revision, "" if revision in (self.head, WORK_TREE) else under
        if key not in self._listings:
            self._listings[key] = self._work_tree() if revision == WORK_TREE else self._tree(*key)
        return self._listings[key]

    def text(self, handle: str) -> str:
        """Empty for what is binary or too large."""
        return source_text(self._bytes(handle) or b"") or ""

    def digest(self, handle: str) -> str:
        """Of the content, whatever its line ends and encoding."""
        if handle not in self._digests:
            data = self._bytes(handle)
            if data is None and handle.startswith(_ON_DISK):
                content = ask(self.root, "hash-object", "--", handle.removeprefix(_ON_DISK)) or handle
            else:
                content = handle if data is None else source_text(data) or data.decode("latin-1")
            self._digests[handle] = digest(content, 16)
        return self._digests[handle]

    def has(self, commit: str | None) -> bool:
        return bool(
            commit and commit.isalnum() and ask(self.root, "rev-parse", "-q", "--verify", f"{commit}^0")
        )

    def holding(self, revision: str | None, word: str) -> list[str]:
        """The files that hold a word."""
        if revision is None:
            return []
        where = "--untracked" if revision == WORK_TREE else revision
        try:
            found = split_paths(git(self.root, "grep", "-lzFwI", "--no-color", "-e", word, where, "--"))
        except GitError:  # Also how it says that there is none.
            return []
        return [path.removeprefix(f"{revision}:") for path in found]

    def commits_touching(self, paths: Sequence[str], most: int, *, after: str | None = None) -> Iterator[str]:
        """Newest first, from HEAD. The newest is usually enough, and all may take a walk of the history."""
        if self.head is None:
            return
        span = f"{after}..{self.head}" if after else self.head
        literal = [f":(literal){path}" for path in paths]
        for window in (["--max-count=1"], ["--skip=1", f"--max-count={most - 1}"]):
            yield from git(self.root, "rev-list", *window, span, "--", *literal).decode().split()

    def parent(self, commit: str) -> str | None:
        """None for a root commit, and where a shallow clone's history ends."""
        return ask(self.root, "rev-parse", "--verify", "--quiet", f"{commit}^")

    def subject(self, commit: str) -> str:
        return ask(self.root, "log", "-1", "--no-show-signature", "--format=%s", commit, "--") or ""

    def touched_since(self, commit: str | None) -> list[str] | None:
        """What the commits from there to HEAD touched. None unless HEAD descends from it."""
        if commit and commit == self.head:
            return []
        if not (commit and self.head) or ask(self.root, "merge-base", commit, self.head) != commit:
            return None
        options = ("-r", "-z", "--name-only", "--no-renames")
        return split_paths(git(self.root, "diff-tree", *options, commit, self.head, "--"))

    def _tree(self, commit: str | None, under: str) -> dict[str, str]:
        if commit is None:
            return {}
        narrowed = [f":(literal){under}"] if under else []
        rows = (
            row.split("\t", 1) for row in split_paths(git(self.root, "ls-tree", "-rz", commit, *narrowed))
        )
        return {path: _SUBMODULE * (" commit " in about) + about.split()[2] for about, path in rows}

    def _work_tree(self) -> dict[str, str]:
        """Clean files are read from git, so that its filters and sparse checkouts make no difference."""
        found = dict(self.files(self.head))
        for path in status(self.root)[1]:
            file = os.path.join(self.root, path)
            if os.path.islink(file) or os.path.isfile(file):
                found[path] = _ON_DISK + path
            else:
                found.pop(path, None)
        return found

    def _bytes(self, handle: str) -> bytes | None:
        if handle.startswith(_SUBMODULE):
            return None
        if not handle.startswith(_ON_DISK):
            return self._blobs.read(handle, _MAX_BYTES)
        path = os.path.join(self.root, handle.removeprefix(_ON_DISK))
        if os.path.islink(path):
            return os.fsencode(os.readlink(path))
        if os.path.getsize(path) > _MAX_BYTES:
            return None
        with open(path, "rb") as file:
            return file.read()
