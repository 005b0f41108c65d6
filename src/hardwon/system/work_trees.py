"""Finds git's folders without running git. The hook imports this."""

from __future__ import annotations

import os
from os.path import join


class WorkTree:
    __slots__ = ("root", "git_dir", "common_dir")

    def __init__(self, root: str, git_dir: str, common_dir: str) -> None:
        self.root = root
        self.git_dir = git_dir  # Its own.
        self.common_dir = common_dir  # Shared by the repository's worktrees.


def work_trees_above(start: str) -> list[WorkTree]:
    """Those that hold a path, innermost first."""
    found = []
    folder = os.path.realpath(start)
    while True:
        if work_tree := _work_tree_at(folder):
            found.append(work_tree)
        folder, name = os.path.split(folder)
        if not name:
            return found


def _work_tree_at(folder: str) -> WorkTree | None:
    git_dir = join(folder, ".git")
    if os.path.isfile(git_dir):  # A linked worktree or a submodule.
        git_dir = os.path.realpath(join(folder, _pointer(git_dir).removeprefix("gitdir: ")))
    if not os.path.isfile(join(git_dir, "HEAD")):
        return None
    common = _pointer(join(git_dir, "commondir"))
    return WorkTree(folder, git_dir, os.path.realpath(join(git_dir, common)) if common else git_dir)


def _pointer(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096).strip())
    except OSError:
        return ""
