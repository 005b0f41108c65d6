"""The lessons that a prompt is about, by words alone. The hook imports this.

Nobody asked for them, so shared words are not enough: in one repository, most texts share some. The request
must name a lesson's subject, or nearly quote the lesson.
"""

from __future__ import annotations

from hardwon.search.matching import STRIDE, weight_together
from hardwon.search.query import Query
from hardwon.store.index import word_tables
from hardwon.store.index.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.index.reader import Index

_MOST_TERMS = 12
_MOST_ROWS_READ = 400
_CANDIDATES = 24
_LONGEST_REQUEST = 300
_SHARE_IF_NAMED, _SHARE_IF_QUOTED = 0.4, 0.7  # Of the request's weight, in one passage and its titles.
_QUOTATION = 2.5  # It takes three words at least: one that no other lesson holds weighs 1.
_RARE = 0.5  # The weight of a word that the square root of the store's lessons hold.
_MUCH_OF_A_LESSON = 0.25
_NEAR_THE_BEST = 0.75


def rank_prompt(index: Index, prompt: str, limit: int = 12) -> list[int]:
    """Rows, best first, of the lessons that are worth an agent's context. Mostly there is none."""
    rows = index.last_ranked.get((prompt, limit))
    if rows is None:
        rows = [row for text in _requests(prompt.strip()) for row in _rank(index, text, limit)]
        index.last_ranked = {(prompt, limit): rows}
    return list(dict.fromkeys(rows))[:limit]


def _requests(prompt: str) -> list[str]:
    """Where the request may stand. The rest of a long prompt is detail, or a pasted log."""
    first_sentence = prompt[:_LONGEST_REQUEST].partition("\n")[0].partition(". ")[0]
    if len(prompt) <= _LONGEST_REQUEST:
        return list(dict.fromkeys([first_sentence, prompt]))
    before, _, last_line = prompt[-_LONGEST_REQUEST:].rpartition("\n")
    stands_apart = before.rstrip(" \r").endswith("\n") or last_line.endswith("?")
    return [first_sentence, last_line] if stands_apart else [first_sentence]


def _rank(index: Index, text: str, limit: int) -> list[int]:
    request = _Request(Query(index, text, _MOST_TERMS))
    if not request.weights:
        return []
    wanted = [term for term in request.query.rarest(_MOST_ROWS_READ) if term in request.weights]
    rows = word_tables.scores(index, wanted, max(_CANDIDATES, limit), pages=False)
    # A rule on request that has no description is only for those who ask for it by name.
    sql = (
        "SELECT n, heading IS NOT NULL, CASE WHEN on_request THEN description END FROM lessons "
        "WHERE n IN ? AND NOT (on_request AND description IS NULL)"
    )
    offered = {row: (has_heading, description) for row, has_heading, description in index.among(sql, rows)}
    strength = {
        row: request.strength(title, context, body, *offered[row])
        for row, title, context, body in word_tables.fields_at(index, offered)
    }
    bar = _NEAR_THE_BEST * max(strength.values(), default=0)
    strong = [row for row in rows if strength.get(row, 0) >= bar > 0]
    return sorted(strong, key=lambda row: -strength[row])


class _Request:
    """What a prompt says beyond the words of any request."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.weights = {term: weight for term, weight in query.weights.items() if term not in query.plain}
        self._whole = sum(self.weights.values()) + query.unknown_telling

    def strength(
        self, title: str, context: str, body: str, has_heading: bool, description: str | None
    ) -> float:
        """Zero unless the evidence is strong. `description` is given for a rule on request."""
        evidence = weight_together(self.weights, title + context, body)
        share = evidence / self._whole
        if share < _SHARE_IF_NAMED:
            return 0
        strength = evidence + sum(self._held_by(title).values())  # The title counts twice.
        opening = body[:STRIDE]
        if description:
            is_strong = self._names_statement(terms(description))
        else:
            is_strong = (
                (
                    self._names_title(title, opening, share)
                    if has_heading
                    else self._names_statement(title + opening)
                )
                or (share >= _SHARE_IF_QUOTED and (strength >= _QUOTATION or self._cites(body)))
                or self._repeats(title + body)
            )
        return strength if is_strong else 0

    def _names_title(self, title: str, opening: str, share: float) -> bool:
        """In whole, or by two words. Of a title of two, one will do if the lesson opens with it."""
        words, held = set(title.split()), self._held_by(title)
        if held and held.keys() == words:
            return True
        if len(words) <= 2 and any(f" {term} " in opening for term in held):
            return self._names_statement(title)
        # The less of the title the request holds, the more of the request the lesson must hold.
        return self._has_two_words(held) and len(held) / len(words) + share >= 1

    def _names_statement(self, statement: str) -> bool:
        """By two words, or by a rare one that is much of the request."""
        held = self._held_by(statement)
        weight = max(held.values(), default=0)
        return self._has_two_words(held) or weight >= max(_RARE, _SHARE_IF_NAMED * self._whole)

    def _repeats(self, text: str) -> bool:
        """Whether the request holds much of the lesson, as it can of a single sentence."""
        return len(self._held_by(text)) >= _MUCH_OF_A_LESSON * len(text.split())

    def _cites(self, body: str) -> bool:
        """Whether the request has an identifier that this lesson alone holds."""
        return any(
            self.query.is_identifier(term) and self.query.spread[term] == 1 for term in self._held_by(body)
        )

    def _held_by(self, text: str) -> dict[str, float]:
        return {term: weight for term, weight in self.weights.items() if f" {term} " in text}

    def _has_two_words(self, held: dict[str, float]) -> bool:
        """An identifier and its parts are one word. Two that are everywhere in the store say nothing."""
        words = {self.query.names.get(term, term) for term in held}
        return len(words) > 1 and sum(held.values()) >= _RARE
