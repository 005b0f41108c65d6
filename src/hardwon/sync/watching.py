"""Staleness, for an index that is being built. Where nothing is watched, it starts no git and loads nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hardwon.core.review import Review
from hardwon.store.index.meta import WatchMemo
from hardwon.store.index.reader import Index
from hardwon.store.layout import Layout
from hardwon.sync.tree_state import TreeState

if TYPE_CHECKING:
    from hardwon.staleness.judge import Watcher


class Watching:
    def __init__(self, layout: Layout, state: TreeState, last: Index | None) -> None:
        self._layout, self._repository = layout, state.settings["id"]
        self._memo = last.meta("watched") if last else None
        self._watcher: Watcher | None = None
        self.head_moved = last is None or last.summary["head"] != state.head
        self.judged: set[str] = set()  # Ids.

    def stale(self, review: Review) -> str | None:
        if self._layout.parts.source_tree is None or not (review.content.watch and review.fingerprints):
            return None
        from hardwon.staleness.judge import Watcher

        self.judged.add(review.content.id)
        self._watcher = self._watcher or Watcher(self._layout, self._repository, self._memo)
        return self._watcher.stale(review.content, review.fingerprints)

    def finish(self) -> WatchMemo | None:
        """What the next build may reuse."""
        if self._watcher is None:
            return self._memo
        with self._watcher as watcher:
            return watcher.memo
