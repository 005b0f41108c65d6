"""What the sweep counts, and when a count is enough."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass

from hardwon.cases.sighting import Sighting
from hardwon.core.lesson import Lesson

TO_PROPOSE, TO_REVISE = 3, 2
AT_A_TIME = 5  # Of each kind of topic.
SOURCE = "sweep:"  # With its key, a draft's `source`.
SIMILAR = "similar/"  # With the id of the lesson that the others are like, a key. A signature's has a colon.
REPEATED = "repeated/"  # With the id of the lesson that a person had to say again, a key.
_ALIKE = 0.7


@dataclass(frozen=True, slots=True)
class Seen:
    """One count: a defect's first sighting, a proposed lesson, or a repeated correction."""

    id: str
    at: str
    where: str
    text: str
    sighting: Sighting | None = None


def key_of(lesson: Lesson) -> str | None:
    source = lesson.source or ""
    return source.removeprefix(SOURCE) if source.startswith(SOURCE) else None


def seed_of(key: str) -> str | None:
    return key.removeprefix(SIMILAR) if key.startswith(SIMILAR) and ":" not in key else None


def by_signature(sightings: Iterable[Sighting]) -> dict[str, list[Seen]]:
    """Each defect once, oldest first. A guard's hits are left out: their lesson exists."""
    found: dict[str, dict[Hashable, Seen]] = defaultdict(dict)
    for each in sorted(sightings, key=lambda it: (it.at, it.place, it.id)):
        if each.type and each.type != "guard":
            seen = Seen(each.id, each.at, each.place, each.message or "", each)
            found[each.signature].setdefault(_defect(each), seen)
    return {key: list(defects.values()) for key, defects in found.items()}


def _defect(sighting: Sighting) -> Hashable:
    if sighting.source == "junit":  # The place is the test's own, and the same at every failure.
        return sighting.commit or sighting.id
    if sighting.hash or sighting.line or sighting.source == "sarif":
        return sighting.path, sighting.hash or sighting.line or sighting.message
    return sighting.id


def enough(threshold: int, rejected_at: int | None) -> int:
    """The count that makes a proposal, given the count at which the last one was rejected."""
    return threshold if rejected_at is None else 2 * max(threshold, rejected_at)


def alike(first: Set[str], second: Set[str]) -> bool:
    return bool(first) and 2 * len(first & second) >= _ALIKE * (len(first) + len(second))


def alike_groups(terms: Mapping[str, Set[str]], agree: Callable[[str, str], bool]) -> dict[str, list[str]]:
    """Ids by their seed: the first, in the given order, that enough others are like. Likeness is no chain.

    `agree` tells, by their ids, that two in like words are not opposites.
    """
    ids = list(terms)
    holders: dict[str, int] = defaultdict(int)  # Sets of ids as bits, which spares comparing every pair.
    for number, id in enumerate(ids):
        for term in terms[id]:
            holders[term] |= 1 << number
    groups, free = {}, (1 << len(ids)) - 1
    for number, seed in enumerate(ids):
        if not free >> number & 1:
            continue
        fewest = max(1, math.floor(len(terms[seed]) * _ALIKE / (2 - _ALIKE)))  # That an alike text can share.
        near = free & _in_at_least(fewest, (holders[term] for term in terms[seed]))
        members = [each for each in _bits(near) if alike(terms[seed], terms[ids[each]])]
        members = [each for each in members if agree(seed, ids[each])]
        if len(members) >= TO_PROPOSE:
            groups[seed] = sorted(ids[each] for each in members)
            free -= sum(1 << each for each in members)
    return groups


def _in_at_least(count: int, sets: Iterable[int]) -> int:
    """Each bit has a binary counter, a digit in each of `digits`, that starts `count` short of overflowing."""
    digits = [-(-count >> place & 1) for place in range(count.bit_length())]
    overflowed = 0
    for carry in sets:
        for place, digit in enumerate(digits):
            digits[place], carry = digit ^ carry, digit & carry
        overflowed |= carry
    return overflowed


def _bits(number: int) -> Iterator[int]:
    while number:
        yield (top := number.bit_length() - 1)
        number ^= 1 << top
