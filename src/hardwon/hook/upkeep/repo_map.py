"""Has the repo-map rebuilt beside the attempt, which gets the last one and never waits."""

from __future__ import annotations

import os

from hardwon.store.detached import start_detached
from hardwon.store.repo_map import RepoMap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.layout import Layout


def keep_map_fresh(layout: Layout) -> None:
    """Whether the tree has changed is for the new process to find out."""
    if not RepoMap(layout).is_old or not os.access(layout.local, os.W_OK):
        return
    try:
        start_detached(layout, "hardwon.playbooks.profile.repo_map")
    except OSError:
        pass
