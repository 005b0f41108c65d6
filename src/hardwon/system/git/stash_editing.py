"""Takes files out of the newest stash, as if `git stash` had been told to leave them."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Collection, Sequence

from hardwon.system.git.run import ask, git, split_paths


def leave_out(root: str, stash: str, paths: Collection[str]) -> None:
    """A stash is a commit of the work tree, whose parents are HEAD, the index and any untracked files."""
    about = git(root, "log", "-1", "--no-show-signature", "--format=%P%n%an%n%ae%n%s", stash)
    parents, name, email, subject = os.fsdecode(about).split("\n")[:4]
    head, staged, *untracked = parents.split()
    identity = {"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": email}
    identity |= {"GIT_COMMITTER_NAME": name, "GIT_COMMITTER_EMAIL": email}

    def rewritten(commit: str, entries: Sequence[str], parents: Sequence[str]) -> str:
        options = [word for parent in parents for word in ("-p", parent)]
        tree = _tree_with(root, commit, entries)
        return (
            git(root, "commit-tree", "--no-gpg-sign", "-m", subject, *options, tree, input=b"", **identity)
            .decode()
            .strip()
        )

    removed = [f"0 {'0' * len(head)}\t{path}" for path in paths]
    tops = {path.partition("/")[0] for path in paths}
    committed = split_paths(git(root, "ls-tree", "-rz", head, "--", *tops))
    as_at_head = removed + [row for row in committed if row.partition("\t")[2] in paths]
    new_parents = [head, rewritten(staged, as_at_head, [head])]
    new_parents += [rewritten(commit, removed, []) for commit in untracked]
    # The new one comes first, so that a kill loses nothing.
    git(
        root,
        "stash",
        "store",
        "-m",
        subject,
        rewritten(stash, as_at_head, new_parents),
        input=b"",
        **identity,
    )
    if ask(root, "rev-parse", "--verify", "--quiet", "stash@{1}") == stash:
        git(root, "stash", "drop", "stash@{1}")


def _tree_with(root: str, commit: str, entries: Sequence[str]) -> str:
    with tempfile.TemporaryDirectory(prefix="hardwon-") as folder:
        index = os.path.join(folder, "index")
        listed = b"".join(os.fsencode(entry) + b"\0" for entry in entries)
        git(root, "read-tree", commit, GIT_INDEX_FILE=index)
        git(root, "update-index", "-z", "--index-info", input=listed, GIT_INDEX_FILE=index)
        return git(root, "write-tree", GIT_INDEX_FILE=index).decode().strip()
