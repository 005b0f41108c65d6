"""What the sweep counts, and when a count is enough."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from hardwon.core.lesson import Lesson
from hardwon.core.sighting import Sighting

TO_PROPOSE, TO_REVISE = 3, 2
AT_A_TIME = 5  # Of each kind of topic.
SOURCE = "sweep:"  # With its key, a draft's `source`.
SIMILAR = "similar/"  # With the id of the lesson that the others are like, a key. A signature's has a colon.
_ALIKE = 0.7


@dataclass(frozen=True, slots=True)
class Seen:
    """One count: a defect's first sighting, or a proposed lesson."""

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


def alike_groups(terms: Mapping[str, Set[str]]) -> dict[str, list[str]]:
    """Ids by their seed: the first, in the given order, that enough others are like. Likeness is no chain."""
    frequency = Counter(term for each in terms.values() for term in each)
    rare = {id: _rarest(each, frequency) for id, each in terms.items()}
    holders = defaultdict(set)
    for id, some in rare.items():
        for term in some:
            holders[term].add(id)
    groups, free = {}, set(terms)
    for seed in terms:
        near = {id for term in rare[seed] for id in holders[term] & free} if seed in free else set()
        members = sorted(id for id in near if alike(terms[seed], terms[id]))
        if len(members) >= TO_PROPOSE:
            groups[seed] = members
            free.difference_update(members)
    return groups


def _rarest(terms: Set[str], frequency: Mapping[str, int]) -> Sequence[str]:
    """Two texts that are alike share one of these, which spares comparing every pair."""
    shared = math.floor(len(terms) * _ALIKE / (2 - _ALIKE))
    return sorted(terms, key=lambda term: (frequency[term], term))[: len(terms) - shared + 1]
