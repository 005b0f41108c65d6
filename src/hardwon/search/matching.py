"""How well a lesson's words answer a query. The hook imports this."""

from __future__ import annotations

from hardwon.store.index import word_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from hardwon.search.query import Query
    from hardwon.store.index.reader import Index

_SATURATION, _LENGTH_PENALTY = 1.2, 0.75  # BM25's usual k1 and b.
_REPEATED = 3
_LEAST_SHARE, _LEAST_SUPPORT = 0.25, 1.25
STRIDE = 150  # A passage is two strides of terms: about three sentences.
_LONGEST_BODY = 200 * STRIDE


class Match:
    __slots__ = ("row", "score", "evidence", "share", "subject")

    def __init__(self, row: int, score: float, evidence: float, share: float, subject: float) -> None:
        self.row = row
        self.score = score  # BM25. For ordering only.
        self.evidence = evidence  # The weight of the terms that stand in one passage or the titles above it.
        self.share = share  # That, as a part of the whole query's weight.
        self.subject = subject  # The weight of the terms that the lesson is about, and not just mentions.

    @property
    def is_convincing(self) -> bool:
        """One word in passing is chance, however rare: it takes a second, or to be the lesson's subject."""
        return self.share >= _LEAST_SHARE and self.evidence + self.subject >= _LEAST_SUPPORT


def matches(index: Index, query: Query, rows: Iterable[int]) -> list[Match]:
    """A lesson that holds no term is left out."""
    whole = sum(query.weights.values()) + query.unknown
    found = []
    for row, title, context, body in word_tables.fields_at(index, rows):
        length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(body) / query.usual_length
        titles = title + context
        bm25 = subject = 0.0
        is_brief = len(body) <= 2 * STRIDE
        for term, weight in query.weights.items():
            in_body, in_titles = body.count(f" {term} "), f" {term} " in titles
            if not (in_body or in_titles):
                continue
            frequency = in_titles + in_body / length
            bm25 += weight * frequency * (_SATURATION + 1) / (frequency + _SATURATION)
            stands_out = in_titles or is_brief or in_body >= _REPEATED or query.is_identifier(term)
            if stands_out and term not in query.plain:
                subject += weight
        if bm25:
            evidence = weight_together(query.weights, titles, body)
            found.append(Match(row, bm25, evidence, evidence / whole, subject))
    return found


def weight_together(weights: Mapping[str, float], titles: str, body: str) -> float:
    """The weight of the terms that stand in the titles or in one passage, the best, of the body."""
    above = 0.0
    passages: dict[int, float] = {}
    for term, weight in weights.items():
        if f" {term} " in titles:
            above += weight
        else:
            for passage in _passages_holding(body, f" {term} "):
                passages[passage] = passages.get(passage, 0) + weight
    return above + max(passages.values(), default=0)


def _passages_holding(body: str, term: str) -> set[int]:
    found: set[int] = set()
    at = body.find(term)
    while at >= 0:
        stride = at // STRIDE
        found.update((stride, stride + 1))
        at = body.find(term, (stride + 1) * STRIDE, _LONGEST_BODY)
    return found
