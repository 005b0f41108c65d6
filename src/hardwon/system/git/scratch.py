"""A commit's files in a temporary folder. Unlike `git worktree add`, it runs no hook and leaves no trace."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hardwon.system.git.run import git


@contextmanager
def scratch_tree(
    root: str, commit: str, *, overlay: tuple[str, Sequence[str]] | None = None
) -> Iterator[str]:
    """`overlay` names a second commit, and the files that are taken from that one instead."""
    with tempfile.TemporaryDirectory(prefix="hardwon-", ignore_cleanup_errors=True) as scratch:
        tree, index = os.path.join(os.path.realpath(scratch), "tree"), os.path.join(scratch, "index")
        os.mkdir(tree)
        for source, paths in [(commit, None), *([overlay] if overlay else [])]:
            git(root, "read-tree", "--no-sparse-checkout", source, GIT_INDEX_FILE=index)
            which = ["--all"] if paths is None else ["--", *paths]
            git(
                root,
                "checkout-index",
                "--force",
                f"--prefix={tree}/",
                *which,
                input=b"",
                GIT_INDEX_FILE=index,
            )
        yield tree
