"""An opportunity: one attempt and one guard version, with one outcome."""

from __future__ import annotations

from typing import Any, NamedTuple

MISSED, DID_NOT_RUN, CAUGHT = "ran-missed", "did-not-run", "ran-caught"
ERROR, UNAVAILABLE, NOT_APPLICABLE = "execution-error", "unavailable", "not-applicable"
OUTCOMES = (MISSED, DID_NOT_RUN, CAUGHT, ERROR, UNAVAILABLE, NOT_APPLICABLE)  # The first that holds.
IN_DENOMINATOR = (MISSED, DID_NOT_RUN, CAUGHT, ERROR)
CLEAN = "a clean run"

Version = tuple[str, str]  # A lesson and its version.


class Opportunity(NamedTuple):
    attempt: str
    lesson: str
    version: str
    task: str | None
    agent: str | None
    model: str | None
    eligible: bool
    at: str
    outcome: str
    reason: str
    channel: str  # hook, check or hand
    checkpoint: str | None
    events: tuple[str, ...]
    sighting: str | None = None
    mended: bool | None = None  # Of a catch. None where no stop shows it.
    waived: bool = False  # A hit had an allow comment that was honoured.
    false_hit: bool = False

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"events": list(self.events), "by_hand": self.channel == "hand"}
