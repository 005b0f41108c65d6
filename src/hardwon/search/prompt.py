"""The lessons that a prompt is about, by words alone. The hook imports this."""

from __future__ import annotations

from hardwon.search.matching import matches
from hardwon.search.query import Query, clipped
from hardwon.store.index import word_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.index.reader import Index

_MOST_TERMS = 12
_MOST_ROWS_READ = 400
_CANDIDATES = 24
_NEAR_THE_BEST = 0.5
_LONGEST_REQUEST = 300


def rank_prompt(index: Index, prompt: str, limit: int = 12) -> list[int]:
    """Rows, best first, of the lessons that are worth an agent's context. Often there is none."""
    rows = index.last_ranked.get((prompt, limit))
    if rows is None:
        rows = [row for text in _readings(clipped(prompt).strip()) for row in _rank(index, text, limit)]
        index.last_ranked = {(prompt, limit): rows}
    return list(dict.fromkeys(rows))[:limit]


def _readings(prompt: str) -> list[str]:
    """The rarest words of a long prompt are those of the log pasted into it. The request is at one end."""
    if len(prompt) <= _LONGEST_REQUEST:
        return [prompt]
    opening = prompt[:_LONGEST_REQUEST].partition("\n")[0]
    closing = prompt[-_LONGEST_REQUEST:].rpartition("\n")[2]
    return [opening, closing, prompt]


def _rank(index: Index, text: str, limit: int) -> list[int]:
    query = Query(index, text, _MOST_TERMS)
    if len(query.plain) == len(query.weights):
        return []
    rows = word_tables.scores(index, query.rarest(_MOST_ROWS_READ), max(_CANDIDATES, limit), pages=False)
    # With no model to judge the meaning, words that stand together count for more.
    scored = [(match.score + match.evidence, match) for match in matches(index, query, rows)]
    scored.sort(key=lambda pair: -pair[0])
    return [
        each.row for score, each in scored if each.is_convincing and score >= _NEAR_THE_BEST * scored[0][0]
    ]
