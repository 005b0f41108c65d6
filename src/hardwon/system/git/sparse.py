"""Files that a sparse checkout leaves off the disk. They are still the repository's."""

from __future__ import annotations

import os

from hardwon.system.git.run import git, split_paths


def not_checked_out(root: str, git_dir: str, under: str = ".") -> set[str]:
    if not os.path.exists(os.path.join(git_dir, "info", "sparse-checkout")):
        return set()
    rows = split_paths(git(root, "ls-files", "-zt", "--", under))
    return {row[2:] for row in rows if row[0] == "S" and not os.path.lexists(os.path.join(root, row[2:]))}
