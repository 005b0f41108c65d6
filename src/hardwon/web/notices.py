"""What a page says after a decision, made from what the decision did. It names a lesson by its words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from hardwon.core.review import Decision
from hardwon.core.text import shorten
from hardwon.lessons.decided import Settled

_NAMED = 2


def quoted(titles: Sequence[str]) -> str:
    named = ", ".join(f"“{shorten(title, 70)}”" for title in titles[:_NAMED])
    more = len(titles) - _NAMED
    return f"{named} and {more:,} more" if more > 0 else named


def decided(settled: Sequence[Settled], decision: Decision | Literal["forget"]) -> str:
    """Such as: Admitted: “Retry twice.”"""
    titles = defaultdict(list)
    for each in settled:
        outcome = each["outcome"]
        if decision == "reconfirm" and outcome == "admitted":
            outcome = "reconfirmed"
        titles[outcome[0].upper() + outcome[1:]].append(each["title"])
    return " · ".join(f"{outcome}: {quoted(named)}" for outcome, named in titles.items())
