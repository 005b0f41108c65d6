"""Linked worktrees, and what a new one would lack."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hardwon.system.git.run import git, split_paths


def add_worktree(root: str, folder: str, branch: str, commit: str) -> None:
    git(root, "worktree", "add", "--quiet", "-b", branch, "--", folder, commit)


def main_checkout(root: str) -> str:
    first = git(root, "worktree", "list", "--porcelain").partition(b"\n")[0]
    return os.path.realpath(os.fsdecode(first.removeprefix(b"worktree ")))


def ignored_files(root: str, paths: Sequence[str]) -> list[str]:
    return split_paths(
        git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *paths)
    )
