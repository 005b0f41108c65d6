"""Counts opportunities into cells. A cell has a rate, or a state with its reason."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hardwon.evidence.counting.similarity import SIMILARITY
from hardwon.evidence.opportunity import (
    CAUGHT,
    IN_DENOMINATOR,
    NOT_APPLICABLE,
    OUTCOMES,
    UNAVAILABLE,
    Opportunity,
    Version,
)

LABEL = "caught, of known defects"
CAVEAT = "Misses that nobody has found are not in the rate."
FEWEST = 5
RULE = (
    "Group the eligible opportunities by lesson, version, task, repository, agent, model and similarity. "
    f"Numerator: {CAUGHT}. Denominator: {', '.join(IN_DENOMINATOR)}. A guard in force with no eligible "
    "opportunity has one empty cell. The state is the first that holds: unassessed, if no pass has seen the "
    "guard; capture-gap, if it has no origin; zero-eligible, if the cell is empty; capture-gap, if some are "
    f"unavailable and the denominator is no larger; inconclusive, if the denominator is under {FEWEST}. "
    f"Otherwise the cell has a rate: {LABEL}. {CAVEAT}"
)
# For people. JSON and the export have the states' own names.
STATE_WORDS = {
    "unassessed": "not counted yet",
    "capture-gap": "too little on record",
    "zero-eligible": "nothing to count yet",
    "inconclusive": "too few to say",
}
MERGEABLE = ("version", "task", "repository", "agent", "model")
MERGED = "*"
_Z = 1.959964  # For 95%.


class Key(NamedTuple):
    lesson: str
    version: str
    task: str | None
    repository: str | None
    agent: str | None
    model: str | None
    similarity: int = SIMILARITY


class GuardVersion(NamedTuple):
    lesson: str
    version: str
    origin: str | None
    in_force: bool
    assessed: bool


@dataclass(slots=True)
class Cell:
    key: Key
    merged: tuple[str, ...] = ()
    guards: set[GuardVersion] = field(default_factory=set)
    outcomes: Counter[str] = field(default_factory=Counter)
    opportunities: list[Opportunity] = field(default_factory=list)  # Clean runs may be only counted.

    @property
    def numerator(self) -> int:
        return self.outcomes[CAUGHT]

    @property
    def denominator(self) -> int:
        return sum(self.outcomes[outcome] for outcome in IN_DENOMINATOR)

    @property
    def unavailable(self) -> int:
        return self.outcomes[UNAVAILABLE]

    @property
    def state(self) -> tuple[str, str] | tuple[None, None]:
        """With its reason. None where there is a rate."""
        if not all(guard.assessed for guard in self.guards):
            return "unassessed", "no assessment has run since this version came into force"
        if not all(guard.origin for guard in self.guards):
            return "capture-gap", "the lesson's origin is unknown: it was forgotten, and had no paths"
        if not self.outcomes.total():
            return "zero-eligible", "no eligible attempt has worked in the guard's scope"
        if self.unavailable and self.unavailable >= self.denominator:
            return (
                "capture-gap",
                f"{self.unavailable:,} unavailable, and only {self.denominator:,} assessed",
            )
        if self.denominator < FEWEST:
            return "inconclusive", f"{self.denominator} assessed, and a rate takes {FEWEST}"
        return None, None

    def to_json(self) -> dict[str, Any]:
        state, reason = self.state
        fates = Counter(each.mended for each in self.opportunities if each.outcome == CAUGHT)
        return self.key._asdict() | {
            "merged": list(self.merged),
            "numerator": self.numerator,
            "denominator": self.denominator,
            "unavailable": self.unavailable,
            "state": state,
            "reason": reason,
            "rate": None if state else self.numerator / self.denominator,
            "interval": None if state else list(wilson(self.numerator, self.denominator)),
            "outcomes": {outcome: self.outcomes[outcome] for outcome in OUTCOMES},
            "mended": fates[True],
            "left_standing": fates[False],
            "false_hits": sum(each.false_hit for each in self.opportunities),
            "by_hand": sum(each.channel == "hand" for each in self.opportunities),
            "events": sorted({event for each in self.opportunities for event in each.events}),
        }


def count(
    guards: Sequence[GuardVersion],
    opportunities: Iterable[Opportunity],
    repository: str | None,
    *,
    clean: Mapping[Key, int] | None = None,
    by: Sequence[str] | None = None,
) -> list[Cell]:
    """`clean` counts the clean runs that are not among the opportunities. `by` names what is kept apart."""
    merged = tuple(name for name in MERGEABLE if by is not None and name not in by)
    stars: dict[str, Any] = dict.fromkeys(merged, MERGED)
    known: dict[Version, GuardVersion] = {(guard.lesson, guard.version): guard for guard in guards}
    cells: dict[Key, Cell] = {}
    met: set[Version] = set()

    def cell_of(key: Key) -> Cell:
        guard = known[key.lesson, key.version]
        met.add((key.lesson, key.version))
        key = key._replace(**stars) if stars else key
        if key not in cells:
            cells[key] = Cell(key, merged)
        cells[key].guards.add(guard)
        return cells[key]

    for each in opportunities:
        if each.eligible:
            cell = cell_of(Key(each.lesson, each.version, each.task, repository, each.agent, each.model))
            cell.outcomes[each.outcome] += 1
            cell.opportunities.append(each)
    for key, number in (clean or {}).items():
        cell_of(key).outcomes[NOT_APPLICABLE] += number
    for version, guard in known.items():
        if guard.in_force and version not in met:
            cell_of(Key(*version, None, repository, None, None))
    return [cells[key] for key in sorted(cells, key=lambda key: [str(part or "") for part in key])]


def wilson(successes: int, trials: int, z: float = _Z) -> tuple[float, float]:
    """The score interval: for 95%, unless `z` is given."""
    centre = successes + z**2 / 2
    spread = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4)
    low, high = ((centre + sign * spread) / (trials + z**2) for sign in (-1, 1))
    return round(max(low, 0.0), 4), round(min(high, 1.0), 4)
