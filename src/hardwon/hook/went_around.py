"""At a stop: the protected paths that changed with no allowance. Loaded only where something is protected."""

from __future__ import annotations

import os

from hardwon.core import fence
from hardwon.core.changes import line_hashes
from hardwon.core.errors import HardwonError
from hardwon.core.paths import folders_above
from hardwon.core.text import source_text
from hardwon.guards.judge import MAX_FILE_BYTES
from hardwon.hook.protected import is_protected, named
from hardwon.store import allowances, files, requests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hardwon.agents.event import Event
    from hardwon.store.layout import Layout
    from hardwon.store.spool import Spool

_MOST_REPORTED = 200
_MOST_IN_INBOX = 20


def report(
    layout: Layout,
    spool: Spool,
    event: Event,
    globs: Sequence[str],
    changed: Sequence[str],
    since: str,
    dirty: dict[str, Any],
) -> str:
    """Tells the ledger and the inbox. Returns what the agent is to read, if it can and has not yet."""
    allowed = allowances.allowed_writes(layout)
    paths = [
        path
        for path in changed
        if is_protected(globs, path)
        and not _was_allowed(layout, allowed, path, since)
        and not _is_as_it_was(layout, dirty, path)
    ][:_MOST_REPORTED]
    earlier = spool.events("went-around", since="baseline")
    recorded = {path for each in earlier for path in each["paths"]}
    told = {path for each in earlier if each.get("told") for path in each["paths"]}
    can_tell = event.takes_send_back and not event.sent_back
    news = [path for path in paths if path not in (told if can_tell else recorded)]
    if not news:
        return ""
    spool.append("went-around", paths=news, told=can_tell or None)
    for path in news[:_MOST_IN_INBOX]:
        _tell_inbox(layout, event, path)
    text = (
        f"Before you finish: these protected paths changed during your turn, and no person allowed it: {named(news)}. "
        "It has been reported. If the change is yours, say so in your answer, and why; if not, leave it as it is."
    )
    return fence.fenced(text)[0] if can_tell else ""


def _was_allowed(layout: Layout, allowed: dict[str, Any], path: str, since: str) -> bool:
    for place in (path, *folders_above(path)):
        write = allowed.get(place or ".")
        if write and write["at"] >= since:
            return write.get("left") in (None, allowances.fingerprint(layout, path))
    return False


def _is_as_it_was(layout: Layout, dirty: dict[str, Any], path: str) -> bool:
    """`git stash` and `git stash pop` write a person's uncommitted file again, and change nothing."""
    if path not in dirty:
        return False
    try:
        text = source_text(files.read_bytes(os.path.join(layout.root, path), MAX_FILE_BYTES))
    except (HardwonError, OSError):
        return False
    return text is not None and bool(line_hashes(text) == dirty[path][1])


def _tell_inbox(layout: Layout, event: Event, path: str) -> None:
    """A parent's stop sees what its child's did, so one content is one item."""
    id = requests.request_id(allowances.WENT_AROUND, layout.worktree, path)
    left = allowances.fingerprint(layout, path)
    about = {"subject": path, "path": path, "attempt": event.attempt or None, "worktree": layout.worktree}
    try:
        if requests.read_request(layout, id).get("left") != left:
            requests.make_request(layout, id, allowances.WENT_AROUND, **about, left=left)
    except OSError:
        pass
