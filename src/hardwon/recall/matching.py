"""How well a lesson's words answer a query. The hook imports this."""

from __future__ import annotations

from hardwon.store import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hardwon.recall.query import Query
    from hardwon.store.index import Index

_SATURATION, _LENGTH_PENALTY = 1.2, 0.75  # BM25's usual k1 and b.
_TITLE_WEIGHT = 3
_STRIDE = 150  # A passage is two strides of terms: about three sentences.
_LONGEST_BODY = 200 * _STRIDE


class Match:
    __slots__ = ("row", "score", "evidence", "share", "terms")

    def __init__(self, row: int, score: float, evidence: float, share: float, terms: int) -> None:
        self.row = row
        self.score = score  # For ordering only.
        self.evidence = evidence  # The weight of the terms that stand in one passage or the titles above it.
        self.share = share  # That, as a part of the whole query's weight.
        self.terms = terms  # How many of the query's telling terms the lesson holds.


def matches(index: Index, query: Query, rows: Iterable[int]) -> list[Match]:
    """Best first. A lesson that holds no term is left out."""
    wanted = [(f" {term} ", weight, term not in query.plain) for term, weight in query.weights.items()]
    whole = sum(query.weights.values()) + query.unknown
    found = []
    for row, title, context, body in words.fields_at(index, rows):
        length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(body) / query.usual_length
        bm25 = above = 0.0
        telling = 0
        passages: dict[int, float] = {}
        for term, weight, tells in wanted:
            in_body = body.count(term)
            in_titles = _TITLE_WEIGHT * (term in title) + (term in context)
            if not (in_body or in_titles):
                continue
            frequency = in_titles + in_body / length
            bm25 += weight * frequency * (_SATURATION + 1) / (frequency + _SATURATION)
            telling += tells
            if in_titles:
                above += weight
            else:
                for passage in _passages_holding(body, term):
                    passages[passage] = passages.get(passage, 0) + weight
        if bm25:
            evidence = above + max(passages.values(), default=0)
            found.append(Match(row, bm25 + evidence, evidence, evidence / whole, telling))
    return sorted(found, key=lambda match: -match.score)


def _passages_holding(body: str, term: str) -> set[int]:
    found: set[int] = set()
    at = body.find(term)
    while at >= 0:
        stride = at // _STRIDE
        found.update((stride, stride + 1))
        at = body.find(term, (stride + 1) * _STRIDE, _LONGEST_BODY)
    return found
