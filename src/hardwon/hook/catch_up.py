"""Gets the hook an index that matches the work tree."""

from __future__ import annotations

import os

from hardwon.capture.freshness import is_fresh
from hardwon.core.errors import StoreError
from hardwon.store import locks
from hardwon.store.index import open_index
from hardwon.store.spool import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.agents.event import Event
    from hardwon.capture.freshness import Listing
    from hardwon.store.index import Index
    from hardwon.store.layout import Layout

_PATIENCE_SECONDS = 4.0


def current_index(
    layout: Layout, event: Event, paths: Sequence[str], depth: int, listing: Listing = None
) -> Index:
    index = _fresh_index(layout, event, paths, depth, listing)
    if (package := index.summary["package"]) and package.get("target"):
        from hardwon.hook.team_upkeep import apply_target

        apply_target(layout, index, event)
    return index


def _fresh_index(layout: Layout, event: Event, paths: Sequence[str], depth: int, listing: Listing) -> Index:
    """If a sync takes too long it goes on by itself, and this call uses the last index."""
    index = open_index(layout.index)
    if index and is_fresh(layout, index, paths, depth, listing):
        return index
    if not os.access(layout.local if os.path.isdir(layout.local) else layout.git_dir, os.W_OK):
        from hardwon.capture.sync import sync

        return sync(layout).index
    trouble = _sync_detached(layout)
    index = open_index(layout.index)
    if index is None:
        raise StoreError(
            f"There is no index yet: {trouble or 'it cannot be written'}.", "Run `hardwon sync`."
        )
    if trouble:
        message = f"The index is behind: {trouble}. Run `hardwon sync`."
        record(layout, event.attempt, "hook-error", cause="behind", message=message, agent=event.agent)
    return index


def _sync_detached(layout: Layout) -> str | None:
    """What went wrong, if anything."""
    import subprocess

    from hardwon.hook.detached import start_detached

    # Waiting here, not in the child, keeps a burst of hooks from piling up processes.
    descriptor = locks.open_for_append(os.path.join(layout.local, "sync.lock"))
    free = locks.lock(descriptor, _PATIENCE_SECONDS / 2)
    os.close(descriptor)
    if not free:
        return "another sync is still running"
    child = start_detached(layout, "hardwon.capture.sync")
    try:
        return "the sync failed" if child.wait(_PATIENCE_SECONDS) else None
    except subprocess.TimeoutExpired:
        return "the sync is still running"
