"""What replaying shows of one guard in one attempt."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from hardwon.evidence.rules.records import BREAKS, WORST_FIRST, Outcome
from hardwon.guards.active import Hit


class Break(NamedTuple):
    """It holds the transcript's words, so it is shown and never stored."""

    at: str | None
    hit: Hit
    command: str = ""  # The shell line, for a `command` guard.
    has_line_number: bool = False  # The transcript shows the whole file.


@dataclass(slots=True)
class Played:
    outcome: Outcome | None = None  # None where the rule did not apply.
    first_break: Break | None = None

    @property
    def is_broken(self) -> bool | None:
        return None if self.outcome == "unknown" else self.outcome in BREAKS

    def note(self, outcome: Outcome, shown_by: Break | None = None) -> None:
        self.outcome = min(outcome, self.outcome or outcome, key=WORST_FIRST.index)
        self.first_break = self.first_break or shown_by
