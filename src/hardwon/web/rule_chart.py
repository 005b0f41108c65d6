"""The geometry of one rule's attempts over time. `templates/evidence/rules.html` draws it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from hardwon.evidence.rules.records import Counts, Day, RuleRow

_FEWEST_SLOTS, _MOST_BARS = 12, 30


@dataclass(frozen=True, slots=True)
class Bar:
    slot: int
    first: str
    last: str
    applied: int
    broken: int


@dataclass(frozen=True, slots=True)
class Moment:
    slot: int  # It has one to itself.
    name: str
    day: str


@dataclass(frozen=True, slots=True)
class Chart:
    slots: int
    bars: list[Bar]
    moments: list[Moment]


def chart_of(row: RuleRow) -> Chart | None:
    """No bar lies across a moment. The idle time beside one is left out, or it would squeeze the bars."""
    if not row.over_time:
        return None
    dividers = _dividers(row)
    stretches, rest = [], row.over_time
    for _, day, earlier in dividers:
        stretch, rest = _split(rest, day, earlier)
        stretches.append(stretch)
    stretches.append(rest)
    days_a_bar = sum(_span(stretch) for stretch in stretches) // _MOST_BARS + 1

    bars: list[Bar] = []
    moments: list[Moment] = []
    slot = 0
    for position, stretch in enumerate(stretches):
        bars += _bars(stretch, days_a_bar, slot)
        slot = bars[-1].slot + 1 if stretch else slot
        if position < len(dividers):
            name, day, _ = dividers[position]
            moments.append(Moment(slot, name, day))
            slot += 1
    return Chart(max(slot, _FEWEST_SLOTS), bars, moments)


def _dividers(row: RuleRow) -> list[tuple[str, str, Counts]]:
    """Each moment's name and day, with the attempts between it and the one before. Oldest first."""
    written = ("written", row.written_at, row.before)
    admitted = ("guarded", row.admitted_at, row.written if row.written_at else row.before)
    if row.written_at and row.admitted_at and row.admitted_at < row.written_at:
        in_order = [("guarded", row.admitted_at, row.before), ("written", row.written_at, Counts())]
        return [(name, at[:10], earlier) for name, at, earlier in in_order]
    return [(name, at[:10], earlier) for name, at, earlier in (written, admitted) if at]


def _split(days: Sequence[Day], moment: str, earlier: Counts) -> tuple[list[Day], list[Day]]:
    """The moment's own day may have attempts on both sides. The row's counts tell how many came first."""
    before = [each for each in days if each.day < moment]
    after = [each for each in days if each.day > moment]
    for own in (each for each in days if each.day == moment):
        broken = _within(earlier.broken - sum(each.broken for each in before), own.broken)
        kept = _within(_kept(earlier) - sum(map(_kept, before)), _kept(own))
        before.append(Day(moment, broken + kept, broken))
        after.insert(0, Day(moment, own.applied - broken - kept, own.broken - broken))
    return [each for each in before if each.applied], [each for each in after if each.applied]


def _kept(attempts: Counts | Day) -> int:
    return attempts.applied - attempts.broken


def _within(number: int, most: int) -> int:
    return max(0, min(number, most))


def _span(days: Sequence[Day]) -> int:
    return (date.fromisoformat(days[-1].day) - date.fromisoformat(days[0].day)).days if days else 0


def _bars(days: Sequence[Day], days_a_bar: int, first_slot: int) -> Iterator[Bar]:
    groups: defaultdict[int, list[Day]] = defaultdict(list)
    for each in days:
        groups[_span([days[0], each]) // days_a_bar].append(each)
    for position, group in groups.items():
        applied, broken = sum(each.applied for each in group), sum(each.broken for each in group)
        yield Bar(first_slot + position, group[0].day, group[-1].day, applied, broken)
