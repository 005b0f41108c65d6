"""Keeps decisions that are not committed yet in force through an agent's commands. The hook imports this.

`git clean`, `git stash -u` and `git reset --hard` take them out of the work tree, and so can any script or alias.
So no command is read for its meaning: the files are copied before it, and what is gone afterwards is put back.
What a person removes between an agent's commands stays removed.

While nothing under `.hardwon/` moves, a command costs a few stats here and no call of git.
"""

from __future__ import annotations

import os
import time

from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.store import uncommitted
from hardwon.store.layout import FOLDER
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hardwon.agents.event import Answer, Event
    from hardwon.store.layout import Layout

_WATCHED = ("config.toml", "lessons", "reviews", "skills", "playbooks", "cases", "audit")
_LONGEST_COMMAND_SECONDS = 600
_MOST_FOLDERS = 200


def around(respond: Callable[[Layout, Event], Answer], layout: Layout, event: Event) -> Answer:
    """Answers an event with the decisions in place."""
    restored = _after_command(layout, event)
    answer = respond(layout, event)
    if event.name == "before_tool" and event.commands and not answer.deny:
        _before_command(layout, event)
    if restored:
        said = (
            f"hardwon put back {counted(len(restored), 'file')} that a command removed or reset: "
            f"a person's decisions that are not committed yet. Leave them in place."
        )
        answer.notice = f"{answer.notice} {said}".strip()
        if event.takes_context and event.name == "after_tool":
            answer.context = f"{answer.context}\n\n{said}".strip()
    return answer


def _before_command(layout: Layout, event: Event) -> None:
    try:
        if layout.is_writable and not os.path.exists(layout.running_command):
            _copy_if_moved(layout)
            if uncommitted.has_copies(layout):
                files.write_state(layout.running_command, {"attempt": event.attempt, "at": time.time()})
    except (HardwonError, OSError):
        pass  # It must not change the hook's answer.


def _after_command(layout: Layout, event: Event) -> list[str]:
    """For every event, since a command that is interrupted has none of its own. Returns what was put back."""
    try:
        running = files.read_state(layout.running_command)
        if not _command_is_over(layout, event, running):
            return []
        restored = []
        seen = files.read_state(_seen_path(layout))
        if _has_moved(layout, seen):
            from hardwon.hook.protection.put_back import put_back

            began = running.get("at", time.time() - _LONGEST_COMMAND_SECONDS)
            restored = put_back(layout, seen.get("head"), began)
            _copy_if_moved(layout)
        files.remove(layout.running_command)
    except (HardwonError, OSError):
        return []
    return restored


def _command_is_over(layout: Layout, event: Event, running: dict[str, Any]) -> bool:
    """Another attempt may be halfway through `git stash && make test && git stash pop`."""
    if not running:
        return event.name == "after_tool" and bool(event.commands) and uncommitted.has_copies(layout)
    if running.get("attempt") == event.attempt or (event.name == "start" and not event.parent):
        return True
    return bool(abs(time.time() - running.get("at", 0)) > _LONGEST_COMMAND_SECONDS)


def _has_moved(layout: Layout, seen: dict[str, object]) -> bool:
    stamps = seen.get("stamps")
    if not isinstance(stamps, dict):
        return True
    return any(files.stamp(os.path.join(layout.root, path)) != stamp for path, stamp in stamps.items())


def _copy_if_moved(layout: Layout) -> None:
    if not _has_moved(layout, files.read_state(_seen_path(layout))):
        return
    from hardwon.hook.protection.put_back import take_copies, wiring_of

    wiring = wiring_of(layout)
    watched = [*(f"{FOLDER}/{name}" for name in _WATCHED), *wiring]
    stamps = {path: files.stamp(os.path.join(layout.root, path)) for path in watched}
    head = take_copies(layout, wiring)
    # Deleting one file of a folder deep in the shelf moves none of the stamps above.
    folders = {os.path.dirname(path) for path in uncommitted.read_copies(layout) if path not in wiring}
    for folder in sorted(folders)[:_MOST_FOLDERS]:
        stamps.setdefault(folder, files.stamp(os.path.join(layout.root, folder)))
    files.write_state(_seen_path(layout), {"stamps": stamps, "head": head})


def _seen_path(layout: Layout) -> str:
    return os.path.join(layout.local, "uncommitted-seen.json")
