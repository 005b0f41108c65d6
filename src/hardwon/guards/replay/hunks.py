"""Which lines of a file became which."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher

from hardwon.core.changes import unchanged_ends

Hunk = tuple[int, int, int, int]  # Lines before and lines after, each from 0 and without its end.


def hunks(olds: list[str], news: list[str]) -> list[Hunk]:
    start, end = unchanged_ends(olds, news)
    matcher = SequenceMatcher(None, olds[start : len(olds) - end], news[start : len(news) - end])
    found = []
    for tag, *bounds in matcher.get_opcodes():
        i, j, k, m = (start + int(bound) for bound in bounds)
        if tag == "replace" and j - i == m - k:
            found += [(i + n, i + n + 1, k + n, k + n + 1) for n in range(j - i)]
        elif tag != "equal":
            found.append((i, j, k, m))
    return found


def region(changes: Sequence[Hunk], first: int, last: int) -> Hunk:
    """The lines from `first` up to `last`, widened to whole hunks, and what they became."""
    shift = growth = 0
    for i, j, k, m in changes:
        if j <= first:
            shift += (m - k) - (j - i)
        elif i < last:
            first, last = min(first, i), max(last, j)
            growth += (m - k) - (j - i)
    return first, last, first + shift, last + shift + growth
