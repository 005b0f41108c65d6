"""Which comments share their rarer words. That only orders them: whether they make one point is a model's to say."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hardwon.learn.by_model.source import Item
from hardwon.store.index.terms import terms

_ALIKE = 0.5
_MOST_HOLDERS = 100  # A term in more comments says little, and to leave it out keeps the cost linear.
_FEWEST_TERMS = 3  # "Same here" is no point.


class Likeness:
    def __init__(self, items: Sequence[Item]) -> None:
        self._items = {item.key: item for item in items}
        self._terms = {key: set(terms(item.words).split()) for key, item in self._items.items()}
        self._holders: dict[str, list[str]] = defaultdict(list)
        for key, held in self._terms.items():
            for term in held:
                self._holders[term].append(key)
        self._weights = {
            term: math.log(1 + len(self._items) / len(keys)) for term, keys in self._holders.items()
        }
        self._sizes = {key: sum(map(self._weights.__getitem__, held)) for key, held in self._terms.items()}

    def neighbours(self, item: Item) -> Iterator[tuple[Item, float]]:
        """Those on other pull requests that share a term with it, each with a score from 0 to 1."""
        shared: dict[str, float] = defaultdict(float)
        for term in sorted(self._terms[item.key]):
            if len(self._holders[term]) <= _MOST_HOLDERS:
                for key in self._holders[term]:
                    shared[key] += self._weights[term]
        for key, weight in shared.items():
            if self._items[key].origins != item.origins:
                yield self._items[key], 2 * weight / (self._sizes[item.key] + self._sizes[key])

    def groups(self) -> list[list[Item]]:
        """Each spans two or more pull requests. Those that span the most come first."""
        groups = []
        free = {key for key, held in self._terms.items() if len(held) >= _FEWEST_TERMS}
        for item in self._items.values():
            if item.key not in free:
                continue
            alike = [it for it, score in self.neighbours(item) if score >= _ALIKE and it.key in free]
            if alike:
                groups.append([item, *alike])
                free -= {it.key for it in groups[-1]}
        return sorted(groups, key=lambda group: -len({it.origins for it in group}))
