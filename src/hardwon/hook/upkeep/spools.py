"""Keeps spools and texts small for someone who only ever runs hooks. The hook never waits for that."""

from __future__ import annotations

import os
import time

from hardwon.store.detached import start_detached

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.layout import Layout

_SECONDS_BETWEEN = 10  # So that neither a burst of hooks nor a run that fails piles up processes.


def start_packing(layout: Layout) -> None:
    mark = os.path.join(layout.shared, "packing-started")
    try:
        if os.path.exists(mark) and abs(time.time() - os.path.getmtime(mark)) < _SECONDS_BETWEEN:
            return
        with open(mark, "wb"):
            os.utime(mark)
        start_detached(layout, "hardwon.store.spool.packing")
    except OSError:
        pass
