"""An event as readers of a ledger get it."""

from __future__ import annotations

from typing import NamedTuple

from hardwon.core.text import digest
from hardwon.store.event_types import EventData, Kind


class Fact(NamedTuple):
    """One event, wherever it was stored."""

    id: str
    at: str
    kind: Kind
    attempt: str | None
    lesson: str | None
    version: str | None
    data: EventData


def hit_id(event: str, number: int) -> str:
    """The id of the sighting that one hit of a `guard-ran` receipt is."""
    return digest(f"{event}.{number}", 16)
