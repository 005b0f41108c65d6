"""Whether two shares of broken attempts differ."""

from __future__ import annotations

from math import hypot
from typing import NamedTuple

from hardwon.evidence.cells import FEWEST, wilson
from hardwon.evidence.rules.records import Counts

# For 99%. A rule is compared at two moments, and on few attempts the interval is a little narrow. This keeps the
# rules that are given a change by chance well under 5%.
Z = 2.575829


class Difference(NamedTuple):
    """An interval for the later share minus the earlier."""

    low: float
    high: float

    @property
    def is_fall(self) -> bool:
        return self.high < 0

    @property
    def is_rise(self) -> bool:
        return self.low > 0


def difference(earlier: Counts, later: Counts) -> Difference | None:
    """Newcombe's hybrid score interval. None where either side has too few attempts."""
    if min(earlier.applied, later.applied) < FEWEST:
        return None
    was, now = earlier.broken / earlier.applied, later.broken / later.applied
    was_low, was_high = wilson(earlier.broken, earlier.applied, Z)
    now_low, now_high = wilson(later.broken, later.applied, Z)
    low = now - was - hypot(now - now_low, was_high - was)
    high = now - was + hypot(now_high - now, was - was_low)
    return Difference(round(low, 4), round(high, 4))
