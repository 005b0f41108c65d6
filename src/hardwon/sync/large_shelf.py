"""A repository's shelf that is too large for a hook or a look-up to stat. The hook imports this.

What is in force comes from reviews, and a new one shows in its folder's stamp or in git's index. Only a change in
place does not. That is looked for in the files that bear on the answer, and in the rest by a detached sync.

Unless a stamp has moved, a start, `near` and `search` stat only the files that are not admitted as they stand, and
the last two also those that they show. Those three and a stop begin the detached sync at most once a minute, which
is how a review that was edited or deleted by hand stops counting. Every other command stats the whole shelf. A
turn's `git status` leaves out its lessons and reviews, unless they are protected paths.
"""

from __future__ import annotations

import os
import time

from hardwon.store.detached import start_detached
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout

MOST_RECORDS = 200
_CHECK_SECONDS = 60


def unsettled_files_moved(layout: Layout, index: Index) -> bool:
    """Where no admitted content stands, or a revision waits, the file itself is what counts."""
    return _any_moved(layout, index.db.execute("SELECT path, stamp FROM record_files WHERE NOT settled"))


def files_moved(layout: Layout, index: Index, ids: Iterable[str]) -> bool:
    return _any_moved(layout, index.among("SELECT path, stamp FROM record_files WHERE id IN ?", ids))


def _any_moved(layout: Layout, stamps: Iterable[tuple[str, str]]) -> bool:
    return any(files.stamp(f"{layout.shelf}/{path}") != stamp for path, stamp in stamps)


def check_when_due(layout: Layout) -> None:
    """Has every file looked at, and does not wait."""
    path = os.path.join(layout.local, "checked.json")
    if 0 <= time.time() - files.read_state(path).get("at", 0) < _CHECK_SECONDS:
        return
    try:
        files.write_state(path, {"at": time.time()})  # First, so that a burst of hooks starts one process.
        start_detached(layout, "hardwon.sync.run")
    except OSError:
        pass
