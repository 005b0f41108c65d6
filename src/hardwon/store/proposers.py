"""Which attempt is running `hardwon add`: a shell does not say. The hook imports this."""

from __future__ import annotations

import os
import time

from hardwon.core.text import digest
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.layout import Layout

_LONGEST_COMMAND_SECONDS = 600  # A command that is refused or killed reports no end.


def note_proposer(layout: Layout, attempt: str) -> None:
    try:
        files.write_state(_path(layout, attempt), {"attempt": attempt, "at": time.time()})
    except OSError:  # Its proposal then names no attempt.
        pass


def clear_proposer(layout: Layout, attempt: str) -> None:
    try:
        files.remove(_path(layout, attempt))
    except OSError:
        pass


def running_proposer(layout: Layout) -> str | None:
    """None if there are several: no credit is better than a wrong one."""
    folder = _folder(layout)
    noted = [files.read_state(os.path.join(folder, name)) for name in files.names_in(folder)]
    running = [each for each in noted if each.get("at", 0) > time.time() - _LONGEST_COMMAND_SECONDS]
    return str(running[0]["attempt"]) if len(running) == 1 else None


def _path(layout: Layout, attempt: str) -> str:
    return os.path.join(_folder(layout), digest(attempt, 16))


def _folder(layout: Layout) -> str:
    return os.path.join(layout.local, "proposers")
