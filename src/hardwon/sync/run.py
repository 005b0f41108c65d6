"""Keeps the index in step with the work tree. Every command starts here."""

from __future__ import annotations

import os
import sqlite3
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hardwon.core.text import digest
from hardwon.store import journal
from hardwon.store.index.checksum import is_sealed
from hardwon.store.index.reader import Index, open_index
from hardwon.store.layout import Layout, find_layout
from hardwon.store.spool.events import Spool, store_text
from hardwon.store.workspace import Workspace
from hardwon.sync import freshness
from hardwon.sync.tree_state import TreeState, look
from hardwon.system import files
from hardwon.system.locks import Locked

if TYPE_CHECKING:
    from hardwon.sync.rebuild import Rebuilt


@dataclass(frozen=True, slots=True)
class Synced:
    index: Index
    upserted: int = 0
    retracted: int = 0
    in_memory: bool = False

    def to_json(self) -> dict[str, object]:
        summary = self.index.summary
        return {
            "files": summary["files"],
            "entries": summary["entries"],
            "upserted": self.upserted,
            "unchanged": summary["entries"] - self.upserted,
            "retracted": self.retracted,
            "truncated": summary["truncated"] or False,
            "paths": self.index.meta("paths"),
            "skipped": [{"path": path, "reason": why} for path, why in self.index.meta("skipped").items()],
        }


def open_workspace(start: str) -> Workspace:
    layout = find_layout(start)
    return Workspace(layout, sync(layout).index, os.path.realpath(start))


def refresh(workspace: Workspace) -> None:
    """After a write, so that the next hook has nothing to catch up on."""
    layout = workspace.layout
    workspace.index = (_saved(layout) or sync(layout)).index  # It is behind, so no first look is needed.


def sync(layout: Layout, *, dry_run: bool = False) -> Synced:
    last, state = _look(layout) if os.path.exists(layout.index) else (None, None)
    if last and state and _matches(layout, last, state) and not os.path.exists(layout.journal):
        if not dry_run:
            _note_seen(layout, state, last)
        return Synced(last)
    if not dry_run and (saved := _saved(layout)):
        return saved
    rebuilt = _rebuild(layout, last, state or look(layout, None), None)
    return Synced(rebuilt.index, len(rebuilt.upserted), len(rebuilt.retracted), in_memory=True)


def _saved(layout: Layout) -> Synced | None:
    """None with a read-only .git or a full disk, where a process must make its own answer."""
    try:
        with Locked(layout.sync_lock):
            return _sync_on_disk(layout)
    except (OSError, sqlite3.OperationalError):
        return None


def _sync_on_disk(layout: Layout) -> Synced:
    from hardwon.delivery.installed import record_installed

    journal.finish(layout)
    last, state = _look(layout)  # Whoever held the lock may have done the work.
    if last and _matches(layout, last, state):
        _note_seen(layout, state, last)
        return Synced(last)
    rebuilt = _rebuild(layout, last, state, layout.index)
    _note_seen(layout, state, rebuilt.index)
    for guard_set in rebuilt.guard_sets:
        store_text(layout, digest(guard_set), guard_set)
    with Spool(layout, None) as events:
        for entry in rebuilt.retracted:
            lesson = entry.lesson
            events.append(
                "retracted",
                lesson=lesson.id,
                version=lesson.version,
                worktree=layout.worktree,
                content=lesson.to_dict(),
            )
    record_installed(layout, rebuilt.index)
    return Synced(rebuilt.index, len(rebuilt.upserted), len(rebuilt.retracted))


def _rebuild(layout: Layout, last: Index | None, state: TreeState, path: str | None) -> Rebuilt:
    from hardwon.sync.rebuild import rebuild  # Its parsers are slow to import, and seldom needed.

    last = last if last and is_sealed(layout.index) else None  # Its damage would be copied, and sealed.
    return rebuild(layout, last, state, path=path)


def _look(layout: Layout) -> tuple[Index | None, TreeState]:
    last = open_index(layout.index)
    if (
        last
        and files.stamp(layout.index) != freshness.last_seen(layout).get("index")
        and not is_sealed(layout.index)
    ):
        last = None
    return last, look(layout, last)


def _matches(layout: Layout, index: Index, state: TreeState) -> bool:
    if index.summary["head"] not in (None, state.head) or freshness.cited_paths_moved(layout, index):
        return False
    return bool((index.summary["surveyed"], index.summary["shelves"]) == (state.digests, state.shelves))


def _note_seen(layout: Layout, state: TreeState, index: Index) -> None:
    hint = "yes" if index.summary["without_records"] else ""  # The hook starts git before it opens the index.
    freshness.note_seen(layout, state.signals | {"index": files.stamp(layout.index), "without_records": hint})


if __name__ == "__main__":  # The hook starts this, detached, when it finds the index behind.
    sys.exit(freshness.NOT_SAVED if sync(find_layout(os.getcwd())).in_memory else 0)
