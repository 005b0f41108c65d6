"""Notes what each edit writes, for the turn's stop. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core.changes import line_hash
from hardwon.hook.paths import inside
from hardwon.hook.subagents import turn_owners
from hardwon.store.turn_log import TurnLog, changed_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.guards.active import ActiveGuard, Verdict
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool
    from hardwon.store.turn_log import Note

MOST_HASHES = 2000


class JudgedEdit:
    def __init__(self, path: str, verdict: Verdict | None, before: str = "", after: str = "") -> None:
        self.path = path
        self.verdict = verdict  # None where no guard covers the path.
        self.before = before
        self.after = after
        self.hashes: list[str] = []  # Of the lines that it adds.
        self.could_remove: list[ActiveGuard] = []  # The guards that could match what it replaces.


def note_edit(layout: Layout, event: Event, edit: JudgedEdit) -> None:
    """For an edit that was let through."""
    hits = edit.verdict.hits if edit.verdict else []
    notes: list[Note] = [
        {
            "kind": "wrote",
            "path": edit.path,
            "was": changed_at(os.path.join(layout.root, edit.path)),
            "lines": "".join(edit.hashes[:MOST_HASHES]),
            "hits": "".join(line_hash(hit.text) for hit in hits),
        }
    ]
    if edit.could_remove:
        from hardwon.hook.turn.moved_code import removed_by

        if matches := removed_by(layout, event, edit):
            notes.append({"kind": "removed", "path": edit.path, "matches": matches})
    for owner in turn_owners(event):
        log = TurnLog(layout, owner)
        if edit.could_remove:
            from hardwon.hook.turn.moved_code import note_what_git_brought

            note_what_git_brought(layout, event, log, edit.path)
        for note in notes:
            log.add(note)


def note_unjudged(layout: Layout, spool: Spool, event: Event) -> None:
    """Of an edit that the hook saw only once it had landed, nothing is known but the file."""
    judged = {write["path"] for write in spool.events("write", since="baseline")}
    paths = [path for path in inside(layout, event, [it.target for it in event.edits]) if path not in judged]
    for owner in turn_owners(event) if paths else ():
        log = TurnLog(layout, owner)
        for path in paths:
            moment = changed_at(os.path.join(layout.root, path))
            log.add(
                {"kind": "called", "at": moment, "call": path, "named": [path], "git": "no", "lasting": False}
            )
            log.add({"kind": "returned", "at": moment, "call": path})
