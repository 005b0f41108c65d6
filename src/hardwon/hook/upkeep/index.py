"""Gets the hook an index that matches the work tree."""

from __future__ import annotations

import os

from hardwon.core.errors import GitError, StoreError
from hardwon.store.index.reader import open_index
from hardwon.store.spool.events import record
from hardwon.sync.freshness import NOT_SAVED, is_fresh
from hardwon.system import locks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from hardwon.agents.event import Event
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.sync.freshness import Meanwhile, Untracked
    from hardwon.system.git.status import Status

_SYNC_TIMEOUT_SECONDS = 4.0
_UNWRITABLE = "it cannot be written"


def current_index(
    layout: Layout,
    event: Event,
    paths: Sequence[str],
    depth: int,
    status: Callable[[], Status] | None = None,
    meanwhile: Meanwhile = None,
) -> Index:
    """`status` is one that is under way, which knows the untracked files."""
    untracked = None if status is None else lambda: _untracked(layout, status)
    index = _fresh_index(layout, event, paths, depth, untracked, meanwhile)
    package = index.summary["package"]
    if package and package.get("target"):
        from hardwon.hook.upkeep.team import apply_target

        apply_target(layout, index, event)
    return index


def _untracked(layout: Layout, status: Callable[[], Status]) -> list[str]:
    try:
        _, dirty = status()
        return [path for path, blob in dirty.items() if blob is None]
    except GitError:
        from hardwon.system.git.run import listed_files

        return listed_files(layout.root)


def _fresh_index(
    layout: Layout, event: Event, paths: Sequence[str], depth: int, untracked: Untracked, meanwhile: Meanwhile
) -> Index:
    """If a sync takes too long it goes on by itself, and this call uses the last index."""
    index = open_index(layout.index)
    if index and is_fresh(layout, index, paths, depth, untracked, meanwhile):
        return index
    from hardwon.system.requirements import require_tools

    require_tools()
    try:
        trouble = _sync_detached(layout) if layout.is_writable else _UNWRITABLE
    except OSError:
        trouble = _UNWRITABLE
    if trouble == _UNWRITABLE:
        from hardwon.sync.run import sync

        return sync(layout).index
    index = open_index(layout.index)
    if index is None:
        raise StoreError(f"There is no index yet: {trouble or _UNWRITABLE}.", "Run `hardwon sync`.")
    if trouble:
        message = f"The index is behind: {trouble}. Run `hardwon sync`."
        record(layout, event.attempt, "hook-error", cause="behind", message=message, agent=event.agent)
    return index


def _sync_detached(layout: Layout) -> str | None:
    """What went wrong, if anything."""
    import subprocess

    from hardwon.store.detached import start_detached

    # Waiting here, not in the child, keeps a burst of hooks from piling up processes.
    descriptor = locks.open_for_append(layout.sync_lock)
    free = locks.lock(descriptor, _SYNC_TIMEOUT_SECONDS / 2)
    os.close(descriptor)
    if not free:
        return "another sync is still running"
    child = start_detached(layout, "hardwon.sync.run")
    try:
        exit_status = child.wait(_SYNC_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return "the sync is still running"
    if exit_status == 0:
        return None
    return _UNWRITABLE if exit_status == NOT_SAVED else "the sync failed"
