"""Lets an edit through that only moves a match from one place to another. The hook imports this.

A move takes two edits, in either order. If the removal comes first, the turn's notes or git know of it. If the
addition does, it cannot be told from a copy yet: it passes, and the stop looks whether the original has gone.
"""

from __future__ import annotations

import os

from hardwon.core.changes import squeezed
from hardwon.core.errors import GitError
from hardwon.hook.subagents import turn_owners
from hardwon.store.turn_log import TurnLog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.agents.event import Event
    from hardwon.guards.active import Hit
    from hardwon.hook.turn.edits import JudgedEdit
    from hardwon.hook.turn.state import Turn
    from hardwon.store.layout import Layout

_BLOCK_LINES = 3
_MOST_SEARCHES = 10
_MOST_SOURCES = 20


def drop_moved(layout: Layout, event: Event, edits: Sequence[JudgedEdit]) -> None:
    """Takes the hits that may be moves out of the edits' verdicts."""
    verdicts = [(edit, edit.verdict) for edit in edits if edit.verdict and edit.verdict.hits]
    hits = [hit for _, verdict in verdicts for hit in verdict.hits]
    try:
        new = _not_removed_elsewhere(layout, event, edits, hits)
        for edit, verdict in verdicts:
            verdict.hits = _not_copied(layout, edit, [hit for hit in verdict.hits if hit in new])
    except GitError:  # Then the hits stand.
        pass


def removed_by(layout: Layout, event: Event, edit: JudgedEdit) -> dict[str, list[str]]:
    """Fingerprints, by lesson. A mistake that the turn made and then mended is not among them."""
    from hardwon.guards.judge import judge

    if not (hits := judge(edit.could_remove, edit.path, edit.after, edit.before).hits):
        return {}
    from hardwon.guards.origins import by_lesson

    turn = _turn(layout, event)
    return by_lesson(hit for hit in hits if not (turn and turn.made_match(edit.path, hit.text)))


def note_what_git_brought(layout: Layout, event: Event, log: TurnLog, path: str) -> None:
    notes = log.read()
    if any(note["kind"] == "called" and note["git"] != "no" for note in notes):
        from hardwon.hook.turn.calls import note_arrived
        from hardwon.hook.turn.state import Turn

        note_arrived(layout, event, log, Turn(layout.root, notes), path)


def _turn(layout: Layout, event: Event) -> Turn | None:
    """None unless the attempt has written something."""
    notes = [note for owner in turn_owners(event)[:1] for note in TurnLog(layout, owner).read()]
    if len(notes) <= 1:  # The first only says that the turn began.
        return None
    from hardwon.hook.turn.state import Turn

    return Turn(layout.root, notes)


def _not_removed_elsewhere(
    layout: Layout, event: Event, edits: Sequence[JudgedEdit], hits: list[Hit]
) -> set[Hit]:
    turn = _turn(layout, event)
    at_once = []  # What the other edits of this same call take out.
    if len(edits) > 1:
        at_once = [removed_by(layout, event, edit) for edit in edits if edit.could_remove]
    if not any(at_once) and not (turn and (turn.removed or turn.calls)):
        return set(hits)
    from hardwon.core.fingerprints import UNCHANGED, unpaired
    from hardwon.guards.origins import hits_with

    new: set[Hit] = set()
    lost = _lost_earlier(turn, hits) if turn else {}
    for lesson in {hit.active.lesson for hit in hits}:
        spare = lost.get(lesson, []) + [each for removed in at_once for each in removed.get(lesson, ())]
        own = [hit for hit in hits if hit.active.lesson == lesson]
        left = {}
        for path in dict.fromkeys(hit.path for hit in own):
            added = [each for hit in own if hit.path == path for each in hit.fingerprints]
            left[path], spare = unpaired(added, spare, UNCHANGED)
        new.update(hits_with(own, left))
    return new


def _lost_earlier(turn: Turn, hits: list[Hit]) -> dict[str, list[str]]:
    """By lesson, the matches that the turn's edits and calls have taken out of any file."""
    from hardwon.guards.origins import Origins, file_text
    from hardwon.system.git.blobs import Blobs
    from hardwon.system.git.status import status

    guards = {hit.active.lesson: hit.active for hit in hits}
    before: dict[str, str | None] = {}
    if turn.calls:
        _, dirty = status(turn.root)
        before = {path: blob for path, blob in dirty.items() if blob and turn.calls_that_changed(path)}
    with Blobs(turn.root) as blobs:
        origins = Origins(blobs, before, lambda path: file_text(os.path.join(turn.root, path)))
        origins.removed = turn.removed
        origins.uncommitted = {
            path: it for path, it in turn.uncommitted.items() if turn.calls_that_changed(path)
        }
        lost: dict[str, list[str]] = {lesson: [] for lesson in guards}
        for lesson, active in guards.items():
            own = [hit for hit in hits if hit.active.lesson == lesson]
            for source, matches in origins.lost(active).items():
                lost[lesson] += origins.under_new_names(source, matches, own)
    return lost


def _not_copied(layout: Layout, edit: JudgedEdit, hits: list[Hit]) -> list[Hit]:
    """Leaves out a hit whose block the edit adds word for word as another file has it."""
    before = squeezed(edit.before)
    blocks = {hit: _block(hit) for hit in hits}
    added = {hit: block for hit, block in blocks.items() if block and block not in before}
    # A block that the file had, but for the hit, is being edited and not copied.
    added = {
        hit: block for hit, block in added.items() if block.replace(squeezed(hit.text), "") not in before
    }
    if not added:
        return hits
    from hardwon.guards.origins import file_text
    from hardwon.system.git.run import ask

    lines = [f"-e{hit.text.strip()[:200]}" for hit in added][:_MOST_SEARCHES]
    listed = ask(layout.root, "grep", "--untracked", "-lzIF", *lines) or ""
    paths = [path for path in listed.split("\0") if path and path != edit.path][:_MOST_SOURCES]
    sources = {path: squeezed(file_text(os.path.join(layout.root, path))) for path in paths}
    copied = {
        hit
        for hit, block in added.items()
        if any(block in text and hit.active.covers(path) for path, text in sources.items())
    }
    return [hit for hit in hits if hit not in copied]


def _block(hit: Hit) -> str:
    """The hit with the lines that lead to it, without spaces. Empty if it stands alone."""
    lines = hit.file_lines
    first, last = hit.line - 1, max(match[1] for match in hit.matches)
    start = first
    while start and first - start < _BLOCK_LINES - 1 and lines[start][:1] in ("", " ", "\t"):
        start -= 1
    block = [line for line in lines[start : last + 1] if line.strip()]
    if len(block) < 2:  # At the top level, its neighbour must do.
        block += [line for line in lines[last + 1 : last + 2] if line.strip()]
    if len(block) < 2 and first and lines[first - 1].strip():
        block.insert(0, lines[first - 1])
    return squeezed("".join(block)) if len(block) >= 2 else ""
