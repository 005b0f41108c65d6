"""How much waits for a person, without the ledger. The hook imports this."""

from __future__ import annotations

import os

from hardwon.store.requests import all_requests
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout


def note_waiting(layout: Layout, folded: list[str], others: int) -> None:
    """`folded` are lessons that another item stands for; `others` counts what only the ledger shows."""
    state = {"folded": sorted(folded), "others": others} if folded or others else {}
    if state != files.read_state(_path(layout)):
        try:
            files.write_state(_path(layout), state)
        except OSError:  # A read-only .git: the next line at an agent's start may be off.
            pass


def count_waiting(layout: Layout, index: Index) -> int:
    """Lessons and requests as they are now, and the rest as of the last look at the inbox."""
    state = files.read_state(_path(layout))
    asked = [request for request in all_requests(layout) if request["state"] == "waiting"]
    to_admit = [request["subject"] for request in asked if request["action"] == "admit"]
    twice = sum(
        len(list(index.among("SELECT id FROM lessons WHERE waiting AND id IN ?", ids)))
        for ids in (state.get("folded"), to_admit)
        if ids
    )
    return int(index.summary["waiting"] + len(asked) + state.get("others", 0) - twice)


def _path(layout: Layout) -> str:
    return os.path.join(layout.local, "waiting.json")
