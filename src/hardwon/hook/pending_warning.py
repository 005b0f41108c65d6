"""A warning that the client cannot carry before the tool waits for the event after it."""

from __future__ import annotations

import os

from hardwon.core.text import digest
from hardwon.store.spool.events import Spool, stored_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.delivery.manifest import Manifest
    from hardwon.store.event_types import EventData, Kind
    from hardwon.store.layout import Layout


class _Unwritten(Spool):
    """Collects the receipts that are due only once the warning is handed over."""

    due: list[tuple[Kind, dict[str, object]]]

    def append_unchecked(self, kind: Kind, **fields: object) -> str:
        self.due.append((kind, fields))
        return ""


def hold(layout: Layout, spool: Spool, event: Event, manifest: Manifest) -> None:
    from hardwon.delivery.telling import record_told

    later = _Unwritten(layout, None)
    later.due = []
    record_told(layout, later, manifest, "guard", event.model)
    spool.append("held", call=_call(event), text=manifest.digest, due=later.due)


def drop(spool: Spool, event: Event) -> EventData:
    """Stops waiting, and returns what waited. A call that the user refused leaves its warning behind."""
    pending = spool.events("held")
    call = _call(event) if pending else None
    of_call = [each for each in pending if each["call"] == call]
    last = of_call[-1] if of_call else {}
    if last.get("text"):
        spool.append("held", call=call)
    return last


def hand_over(layout: Layout, spool: Spool, event: Event) -> str:
    waited = drop(spool, event)
    if event.failed or not waited.get("text"):
        return ""
    text = stored_text(layout, waited["text"])
    if not text:
        return ""
    for kind, fields in waited["due"]:
        spool.append_unchecked(kind, **fields)
    return text


def _call(event: Event) -> str:
    """Gemini CLI gives a call no id, so what it is about stands in."""
    targets = [os.path.normpath(os.path.join(event.cwd, edit.target)) for edit in event.edits]
    return event.call_id or digest(ascii([targets, event.commands]), 16)
