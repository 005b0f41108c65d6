"""At a stop: the protected paths that changed with no allowance. Loaded only where something is protected."""

from __future__ import annotations

from hardwon.core import fence
from hardwon.core.changes import without_conflict_marks
from hardwon.core.paths import folders_above
from hardwon.delivery.telling import record_said
from hardwon.guards import allowances
from hardwon.guards.paths import is_protected
from hardwon.hook.protection.paths import named
from hardwon.store import requests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hardwon.agents.event import Event
    from hardwon.hook.turn.work import Work
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool
    from hardwon.system.git.committed_work import FileVersion

_MOST_REPORTED = 200
_MOST_IN_INBOX = 20


def report(layout: Layout, spool: Spool, event: Event, globs: Sequence[str], works: Sequence[Work]) -> str:
    """Tells the ledger and the inbox. Returns what the agent is to read, if it can and has not yet."""
    allowed = allowances.allowed_writes(layout)
    since = works[0].turn.begun["since"]
    written = dict.fromkeys(path for work in works for path in _written(layout, work, globs))
    paths = [path for path in written if not _was_allowed(layout, allowed, path, since)][:_MOST_REPORTED]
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
    if not can_tell:
        return ""
    said = fence.fenced(text)[0]
    record_said(layout, spool, said, "protected")
    return said


def _was_allowed(layout: Layout, allowed: dict[str, Any], path: str, since: str) -> bool:
    for place in (path, *folders_above(path)):
        write = allowed.get(place or ".")
        if write and write["at"] >= since:
            return write.get("left") in (None, allowances.fingerprint(layout, path))
    return False


def _written(layout: Layout, work: Work, globs: Sequence[str]) -> list[str]:
    """The protected files that one of its calls changed, to something that nobody else had written."""
    turn = work.turn
    uncommitted = {path: content for look in turn.looks for path, content in look["protected"].items()}
    changed = [path for path in work.touched if is_protected(globs, path)][:_MOST_REPORTED]
    # `git stash` and `git stash pop` write a person's uncommitted file again, and change nothing.
    changed = [path for path in changed if allowances.fingerprint(layout, path) != uncommitted.get(path)]
    versions = [*work.taken_in, *work.elsewhere(changed)] if changed else []
    written = [
        path for path in changed if not _is_gits(work, path, [it for it in versions if it.path == path])
    ]
    if work.branch:
        return written
    discarded = [path for path in uncommitted if path not in work.before and turn.calls_that_changed(path)]
    return written + [path for path in discarded if allowances.fingerprint(layout, path) != uncommitted[path]]


def _is_gits(work: Work, path: str, versions: Sequence[FileVersion]) -> bool:
    """Whether the file is one of these versions, or no more than their merge."""
    if not versions:
        return False
    blob = work.blob_of(path)
    if any(version.blob == blob for version in versions):
        return True
    if not (text := work.text_or_nothing(path)):
        return False
    lines = set(without_conflict_marks(text).split("\n"))
    old_lines = set(work.text_before(path).split("\n"))
    added, removed = {""}, {""}
    for version in versions:
        theirs = set(work.text_of(version.blob).split("\n"))
        parents = {line for parent in version.parents for line in work.text_of(parent).split("\n")}
        added |= theirs - parents
        removed |= parents - theirs
    return lines != old_lines and lines - old_lines <= added and old_lines - lines <= removed


def _tell_inbox(layout: Layout, event: Event, path: str) -> None:
    """A parent's stop sees what its child's did, so one content is one item."""
    id = requests.request_id(allowances.UNALLOWED_CHANGE, layout.worktree, path)
    left = allowances.fingerprint(layout, path)
    try:
        earlier = requests.read_request(layout, id)
        if earlier is None or earlier.get("left") != left:
            requests.make_request(
                layout,
                id,
                allowances.UNALLOWED_CHANGE,
                subject=path,
                path=path,
                attempt=event.attempt or None,
                worktree=layout.worktree,
                left=left,
            )
    except OSError:
        pass
