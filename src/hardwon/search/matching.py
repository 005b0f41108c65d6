"""How well a lesson's words answer a query. The hook imports this."""

from __future__ import annotations

from hardwon.store.index import word_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hardwon.search.query import Query
    from hardwon.store.index.reader import Index

_SATURATION, _LENGTH_PENALTY = 1.2, 0.75  # BM25's usual k1 and b.
_TITLE_WEIGHT = 3
_PLAIN_BOOST = 1.5  # A plain word cannot make a lesson relevant, but it helps to choose among those that are.
_REPEATED = 3
_LEAST_SHARE, _LEAST_SUPPORT = 0.25, 1.25
_STRIDE = 150  # A passage is two strides of terms: about three sentences.
_LONGEST_BODY = 200 * _STRIDE


class Match:
    __slots__ = ("row", "score", "evidence", "share", "subject")

    def __init__(self, row: int, score: float, evidence: float, share: float, subject: float) -> None:
        self.row = row
        self.score = score  # BM25, with the titles as fields of their own. For ordering only.
        self.evidence = evidence  # The weight of the terms that stand in one passage or the titles above it.
        self.share = share  # That, as a part of the whole query's weight.
        self.subject = subject  # The weight of the terms that the lesson is about, and not just mentions.

    @property
    def is_convincing(self) -> bool:
        """One word in passing is chance, however rare: it takes a second, or to be the lesson's subject."""
        return self.share >= _LEAST_SHARE and self.evidence + self.subject >= _LEAST_SUPPORT


def matches(index: Index, query: Query, rows: Iterable[int]) -> list[Match]:
    """A lesson that holds no term is left out."""
    wanted = [(f" {term} ", weight, term not in query.plain) for term, weight in query.weights.items()]
    whole = sum(query.weights.values()) + query.unknown
    found = []
    for row, title, context, body in word_tables.fields_at(index, rows):
        length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(body) / query.usual_length
        bm25 = above = subject = 0.0
        is_brief = len(body) <= 2 * _STRIDE
        passages: dict[int, float] = {}
        for term, weight, tells in wanted:
            in_body = body.count(term)
            in_titles = _TITLE_WEIGHT * (term in title) + (term in context)
            if not (in_body or in_titles):
                continue
            frequency = in_titles + in_body / length
            bm25 += (
                weight
                * (1 if tells else _PLAIN_BOOST)
                * frequency
                * (_SATURATION + 1)
                / (frequency + _SATURATION)
            )
            if tells and (in_titles or is_brief or in_body >= _REPEATED or term.strip() in query.names):
                subject += weight
            if in_titles:
                above += weight
            else:
                for passage in _passages_holding(body, term):
                    passages[passage] = passages.get(passage, 0) + weight
        if bm25:
            evidence = above + max(passages.values(), default=0)
            found.append(Match(row, bm25, evidence, evidence / whole, subject))
    return found


def _passages_holding(body: str, term: str) -> set[int]:
    found: set[int] = set()
    at = body.find(term)
    while at >= 0:
        stride = at // _STRIDE
        found.update((stride, stride + 1))
        at = body.find(term, (stride + 1) * _STRIDE, _LONGEST_BODY)
    return found
