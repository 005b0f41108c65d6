"""What a change appends to its working copy's spool. It is committed with the change, or dropped with it."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from hardwon.server.people import audit_log
from hardwon.server.people.access import REVIEW, Caller
from hardwon.server.people.audit_log import Itself
from hardwon.server.pooled import rows
from hardwon.server.pooled.ledger import PooledLedger
from hardwon.server.pooled.stores import ProjectLedger
from hardwon.store.layout import Layout
from hardwon.store.ledger.fold import spooled_events
from hardwon.store.ledger.protocol import Recorded
from hardwon.store.spool.events import spool_folder

_AUDITED_AS = {"outcome": "receipt.add", "hit-judged": "receipt.judge", "sighting": "case.sighting"}
_AUDITED_FIELDS = ("attempt", "outcome", "false", "sighting", "case", "path", "reason")
_KINDS = (*_AUDITED_AS, "retracted")  # Any other, such as `installed`, would be about the node.
_LAST = 2**63


class Spooled:
    """The project's ledger as a change sees it. Others go on reading only what is committed."""

    def __init__(self, committed: ProjectLedger, layout: Layout) -> None:
        self._committed, self._folder = committed, spool_folder(layout)

    def stored_text(self, name: str) -> str | None:
        return self._committed.stored_text(name)

    def open(self) -> PooledLedger:
        return self._committed.open([_recorded(each) for each in self.events()])

    def mark(self) -> str:
        return " ".join([self._committed.mark(), *(each["id"] for each in self.events())])

    def events(self) -> list[dict[str, Any]]:
        return [each for each in spooled_events(self._folder) if each["kind"] in _KINDS]

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def check_allowed(by: Caller | Itself, events: Sequence[dict[str, Any]]) -> None:
    if isinstance(by, Caller) and any(each["kind"] in _AUDITED_AS for each in events):
        by.require(REVIEW)


def store(db: sa.Connection, by: Caller | Itself, project: str, events: Sequence[dict[str, Any]]) -> None:
    if not events:
        return
    new = [rows.row_of(each, project, by.token, None) for each in events]
    rows.insert(db, new, rows.take_turn(db, project, len(new)))
    for event in events:
        if action := _AUDITED_AS.get(event["kind"]):
            details = {name: event[name] for name in _AUDITED_FIELDS if name in event}
            audit_log.note(db, by, action, event.get("lesson") or event["id"], project, **details)


def _recorded(event: dict[str, Any]) -> Recorded:
    data = dict(event)
    return Recorded(_LAST, *[data.pop(name, None) for name in rows.OWN_COLUMNS], data)  # type: ignore[call-arg]
