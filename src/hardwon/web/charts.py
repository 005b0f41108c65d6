"""The geometry of the chart of outcomes over time. Its template draws it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from hardwon.evidence.opportunity import CAUGHT, DID_NOT_RUN, ERROR, MISSED, UNAVAILABLE

DRAWN = (CAUGHT, MISSED, DID_NOT_RUN, ERROR, UNAVAILABLE)  # From the baseline up.
_FEWEST_BARS, _MOST_BARS = 14, 30


@dataclass(frozen=True, slots=True)
class Segment:
    outcome: str
    count: int
    below: int


@dataclass(frozen=True, slots=True)
class Bar:
    first: str
    last: str
    segments: list[Segment]

    @property
    def total(self) -> int:
        return sum(segment.count for segment in self.segments)


def bars(days: Mapping[str, Mapping[str, int]], until: str) -> list[Bar]:
    """Oldest first, each as many days wide as it takes to hold them all. Empty if nothing happened."""
    if not days:
        return []
    end = date.fromisoformat(max(until, *days))
    span = (end - date.fromisoformat(min(days))).days
    width = span // _MOST_BARS + 1
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for day, outcomes in days.items():
        counts[(end - date.fromisoformat(day)).days // width].update(outcomes)

    def bar(back: int) -> Bar:
        last, found = end - timedelta(days=back * width), counts[back]
        segments = [
            Segment(outcome, found[outcome], sum(found[lower] for lower in DRAWN[:at]))
            for at, outcome in enumerate(DRAWN)
            if found[outcome]
        ]
        return Bar((last - timedelta(days=width - 1)).isoformat(), last.isoformat(), segments)

    return [bar(back) for back in reversed(range(max(span // width + 1, _FEWEST_BARS)))]
