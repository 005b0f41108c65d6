"""After a call: notes that it happened, if there are duties. The hook imports this."""

from __future__ import annotations

from hardwon.core.text import digest
from hardwon.hook.paths import inside
from hardwon.hook.subagents import turn_owners
from hardwon.store.duty_log import DutyLog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.store.duty_log import DutyNote
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout


def note_result(layout: Layout, index: Index | None, event: Event) -> bool:
    """Returns whether there was anything to note."""
    log = own_log(layout, event)
    notes: list[DutyNote] = []
    if event.edits and not event.failed and index and index.has_duties():
        paths = inside(layout, event, [path for edit in event.edits for path in (edit.path, edit.target)])
        notes.append({"kind": "happened", "step": {"kind": "edited", "names": paths}})
    if event.commands and not event.refused and log.exists:
        notes.append({"kind": "returned", "call": call_id(event), "at": log.now(), "failed": event.failed})
    for note in notes:
        note_for_owners(layout, event, note)
    return bool(notes)


def own_log(layout: Layout, event: Event) -> DutyLog:
    return DutyLog(layout, event.attempt or event.session)


def note_for_owners(layout: Layout, event: Event, note: DutyNote) -> None:
    """A parent answers for what its subagent changed, and is credited with what that ran."""
    for owner in turn_owners(event):
        DutyLog(layout, owner).add(note)


def call_id(event: Event) -> str:
    """Gemini CLI gives a call no id, so what it runs stands in."""
    return digest(event.call_id or ascii(event.commands), 8)
