"""Runs the guards on each edit of a tool call, before it lands. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core.changes import added_hashes, replaced_text
from hardwon.core.errors import HardwonError
from hardwon.core.text import source_text
from hardwon.guards.active import guards_on
from hardwon.guards.judge import MAX_FILE_BYTES, TOO_LARGE, judge, unjudged
from hardwon.hook.paths import inside
from hardwon.hook.turn.edits import JudgedEdit
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Edit, Event
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout


def judge_edits(layout: Layout, index: Index, event: Event) -> list[JudgedEdit]:
    """Those inside the repository."""
    judged = []
    for edit in event.edits:
        for path in inside(layout, event, [edit.target]):
            judged.append(_judge_edit(layout, index, event, path, edit))
    if any(edit.verdict and edit.verdict.hits for edit in judged):
        from hardwon.hook.turn.moved_code import drop_moved

        drop_moved(layout, event, judged)
    return judged


def _judge_edit(layout: Layout, index: Index, event: Event, path: str, edit: Edit) -> JudgedEdit:
    try:
        on_disk = source_text(files.read_bytes(os.path.join(event.cwd, edit.path), MAX_FILE_BYTES)) or ""
    except (OSError, ValueError):
        on_disk = ""
    except HardwonError:
        covering, guards = guards_on(index, path, None)
        return JudgedEdit(path, unjudged(guards, TOO_LARGE) if covering else None)
    before, after = edit.sides(on_disk)
    replaced = replaced_text(before, after).casefold()
    covering, armed = guards_on(index, path, f"{after}\n{replaced}")
    moved_from = None
    if edit.target != edit.path:
        moved_from = "".join(inside(layout, event, [edit.path]))  # Empty if it comes from outside.
    verdict = judge(armed, path, before, after, moved_from) if covering else None
    judged = JudgedEdit(path, verdict, before, after)
    if len(after) <= MAX_FILE_BYTES:
        judged.hashes = added_hashes(before, after)
    if replaced:
        judged.could_remove = [active for active in armed if active.could_match(replaced)]
    return judged
