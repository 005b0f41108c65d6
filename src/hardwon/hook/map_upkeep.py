"""Has the repo-map rebuilt beside the attempt, which gets the last one and never waits."""

from __future__ import annotations

import os
import sys

from hardwon.store.repo_map import RepoMap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.layout import Layout


def keep_map_fresh(layout: Layout) -> None:
    """Whether the tree has changed is for the new process to find out."""
    if not RepoMap(layout).is_old or not os.access(layout.local, os.W_OK):
        return
    import subprocess

    argv = [
        sys.executable,
        "-P",
        "-m",
        "hardwon.playbooks.repo_map",
    ]  # -P: import nothing from the repository.
    nothing = subprocess.DEVNULL
    try:
        subprocess.Popen(
            argv, cwd=layout.root, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
        )
    except OSError:
        pass
