"""Takes down the work tree as a turn finds it, so that the agent is not blamed for a person's edits.

The hook imports this.
"""

from __future__ import annotations

from functools import cache

from hardwon.core.errors import HardwonError
from hardwon.store.layout import RECORDS
from hardwon.sync.freshness import last_seen
from hardwon.system.git.status import begin_status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool
    from hardwon.store.turn_log import TurnLog


class Beginning:
    """Starts `git status` at once. `status()` waits for it."""

    def __init__(self, layout: Layout, log: TurnLog) -> None:
        self._root = layout.root
        self._log = log
        self._start_git(without_records="without_records" in last_seen(layout))

    def _start_git(self, *, without_records: bool) -> None:
        """A large shelf's lessons and reviews would take git longer than all the rest."""
        self._without_records = without_records
        left_out = RECORDS if without_records else ()
        self.status = cache(begin_status(self._root, left_out))

    def agree_with(self, index: Index) -> None:
        """A sync may have just found that the shelf has become large, or is so no longer."""
        if self._without_records != index.summary["without_records"]:
            self._start_git(without_records=not self._without_records)

    def note(self, spool: Spool) -> None:
        """A turn that was interrupted, or that a stop could not finish judging, goes on instead."""
        from hardwon.hook.turn.state import Turn, begin_turn, note_baseline

        log = self._log
        if Turn(self._root, log.read()).unjudged:
            log.add({"kind": "prompted", "at": log.now()})
            return
        try:
            begun = begin_turn(log, self.status(), without_records=self._without_records, prompted=True)
        except HardwonError:
            log.remove()
            return
        note_baseline(spool, begun)
