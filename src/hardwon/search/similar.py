"""Lessons that already say what a new one says."""

from __future__ import annotations

from hardwon.core.entry import Entry
from hardwon.search.negation import are_opposed
from hardwon.search.query import Query
from hardwon.store.index import word_tables
from hardwon.store.index.entries import entries_at, rows_of_rule, without_twins
from hardwon.store.index.terms import terms
from hardwon.store.workspace import Workspace

_ALIKE = 0.7
_MOST_TERMS, _MOST_ROWS_READ, _CANDIDATES = 24, 2000, 20
_MOST_FOUND = 5


def similarity(a: str, b: str) -> float:
    """From 0 to 1: the share of their terms that two texts have in common (Dice). Opposites score high too."""
    first, second = set(terms(a).split()), set(terms(b).split())
    if not (first and second):
        return float(a.casefold().split() == b.casefold().split())
    return 2 * len(first & second) / (len(first) + len(second))


def near_duplicates(workspace: Workspace, text: str, *, rule: str | None = None) -> list[Entry]:
    """Most alike first. One line of a longer lesson, such as a bullet of a section, counts too.

    `rule` is the key of the rule that the text was drafted from. That rule and its other lessons do not count.
    """
    index = workspace.index
    rows = _candidate_rows(workspace, text)
    if rule:
        own = rows_of_rule(index, rule)
        rows = [row for row in rows if row not in own]
    scored = [
        (_likeness(text, entry.lesson.text), entry) for entry in entries_at(index, without_twins(index, rows))
    ]
    scored.sort(key=lambda pair: -pair[0])
    return [entry for score, entry in scored if score >= _ALIKE][:_MOST_FOUND]


def candidates_for(workspace: Workspace, text: str) -> list[Entry]:
    """The lessons that share the rarest of the text's words."""
    index = workspace.index
    return entries_at(index, without_twins(index, _candidate_rows(workspace, text)))


def says_the_same(text: str, other: str) -> bool:
    """Whether `text` is a near-duplicate of `other`, or of a line of it, with no term of its own."""
    return set(terms(text).split()) <= set(terms(other).split()) and _likeness(text, other) >= _ALIKE


def _candidate_rows(workspace: Workspace, text: str) -> list[int]:
    index = workspace.index
    wanted = Query(index, text, _MOST_TERMS).rarest(_MOST_ROWS_READ)
    return list(word_tables.scores(index, wanted, _CANDIDATES))


def _likeness(text: str, other: str) -> float:
    """0 unless it is a near-duplicate."""
    lines = [line for line in other.splitlines() if len(text) / 3 < len(line) < len(text) * 3]
    scores = ((similarity(text, each), each) for each in (other, *lines))
    return max(
        (score for score, each in scores if score >= _ALIKE and not are_opposed(text, each)), default=0
    )
