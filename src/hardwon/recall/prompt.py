"""The lessons that a prompt is about, by words alone. The hook imports this."""

from __future__ import annotations

from hardwon.recall.matching import Match, matches
from hardwon.recall.query import Query
from hardwon.store import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.index import Index

_MOST_TERMS = 12
_MOST_ROWS_READ = 800
_CANDIDATES = 30


def rank_prompt(index: Index, prompt: str, limit: int = 12) -> list[int]:
    """Rows, best first, of the lessons that are worth an agent's context. Often there is none."""
    query = Query(index, prompt, _MOST_TERMS)
    if len(query.plain) == len(query.weights):
        return []
    rows = words.best_rows(index, query.rarest(_MOST_ROWS_READ), max(_CANDIDATES, limit), pages=False)
    return [match.row for match in matches(index, query, rows) if _is_worth_telling(match)][:limit]


def _is_worth_telling(match: Match) -> bool:
    return match.terms > 0 and match.share >= 0.3
