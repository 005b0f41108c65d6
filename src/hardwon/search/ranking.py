"""Search: literal text first, then the plain average of BM25 and the embedding's cosine."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, NamedTuple

from hardwon.core.entry import Entry
from hardwon.core.text import well_formed
from hardwon.search import lookups
from hardwon.search.matching import Match, matches
from hardwon.search.model_files import NOT_INSTALLED, NoModelError, model_files
from hardwon.search.query import Query, clipped
from hardwon.store.index import word_tables
from hardwon.store.index.entries import Filters, entries_at, without_twins
from hardwon.store.index.reader import Index
from hardwon.store.index.terms import is_unspaced
from hardwon.store.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.search.embedding import Closeness, Progress

EMBEDDING_SECONDS = 20.0  # What one search spends on lessons that are not embedded yet.
_MOST_TERMS = 32
_MOST_ROWS_READ = 20_000
_CANDIDATES = 100
_LITERAL_WORDS, _LITERAL_CHARACTERS = 4, 200
_CLOSE = 0.35  # A cosine that this model seldom gives to texts on different subjects.
_ENOUGH_SHARE_ALONE, _ENOUGH_TOGETHER = 0.3, 0.5
_NEAR_THE_BEST = 0.75  # What scores almost as well as the best relevant lesson is relevant too.
_NO_FILTERS = Filters()


class Found(NamedTuple):
    entries: list[Entry]
    by_meaning: bool
    notice: str | None = None

    @property
    def lacks_the_extra(self) -> bool:
        """The notice then says how to install it."""
        return bool(self.notice and self.notice.endswith(NOT_INSTALLED))


def search(
    workspace: Workspace,
    query: str,
    *,
    filters: Filters = _NO_FILTERS,
    limit: int = 10,
    progress: Progress | None = None,
    among: int = 1,
) -> Found:
    """`among` is how many searches share the time for embedding."""
    index = workspace.index
    text = well_formed(clipped(query)).replace("\0", " ").strip()
    allowed = lookups.allowed_rows(index, filters)
    if not text or limit < 1 or allowed == set() or not word_tables.totals(index)[0]:
        return Found([], by_meaning=False)
    most = _CANDIDATES + min(limit, word_tables.totals(index)[0])
    wanted = Query(index, text, _MOST_TERMS)
    bm25 = word_tables.scores(index, wanted.rarest(_MOST_ROWS_READ), among=allowed)
    rows = list(bm25)[:most]
    literal = _literal_rows(index, text, allowed, rows, most)
    closeness, notice = _closeness(workspace, text, allowed, rows, progress, among)
    closest = sorted(closeness, key=lambda row: -closeness[row].closest)[:most]
    pinned = {row for row in lookups.pinned_rows(index) if allowed is None or row in allowed}
    candidates = list(dict.fromkeys([*literal, *rows, *closest, *pinned]))
    by_words = {match.row: match for match in matches(index, wanted, candidates)}
    scores = _averaged(candidates, bm25, closeness)
    exact = set(literal)
    sure = exact | {row for row in candidates if _is_relevant(by_words.get(row), closeness.get(row))}
    bar = _NEAR_THE_BEST * max((scores[row] for row in sure), default=math.inf)
    relevant = [row for row in candidates if row in sure or scores[row] > bar > 0]
    relevant.sort(key=lambda row: (row not in pinned, row not in exact, -scores[row]))
    return Found(entries_at(index, without_twins(index, relevant)[:limit]), bool(closeness), notice)


def _literal_rows(
    index: Index, text: str, allowed: set[int] | None, first: list[int], most: int
) -> list[int]:
    """Where a short query stands as it is written, and not inside a longer word."""
    literal = text.strip("\"'`") or text
    if len(literal) > _LITERAL_CHARACTERS or (literal == text and len(text.split()) > _LITERAL_WORDS):
        return []
    before, after = (edge.isalnum() and not is_unspaced(edge) for edge in (literal[0], literal[-1]))
    letter = "[0-9a-z\u00c0-\u052f]"
    alone = re.compile(
        f"(?<!{letter})" * before + re.escape(literal) + f"(?!{letter})" * after, re.IGNORECASE
    )
    place = {row: at for at, row in enumerate(first)}
    found = []
    for row, body in sorted(lookups.texts_holding(index, literal), key=lambda pair: place.get(pair[0], most)):
        if (allowed is None or row in allowed) and alone.search(body):
            found.append(row)
            if len(found) == most:
                break
    return found


def _closeness(
    workspace: Workspace,
    text: str,
    allowed: set[int] | None,
    first: list[int],
    progress: Progress | None,
    among: int,
) -> tuple[dict[int, Closeness], str | None]:
    try:
        model_files()
        from hardwon.search.embedding import Embeddings

        digests = lookups.digests(workspace.index)
        # What the words found is embedded first, so that running out of time costs little.
        rows = (row for row in (*first, *digests) if allowed is None or row in allowed)
        embeddings = Embeddings(workspace, {row: digests[row] for row in rows})
    except NoModelError as error:
        return {}, f"Searched by words alone: {error}"
    letters = [each for each in text if each.isalpha()]
    if sum(each < "\u0250" for each in letters) * 2 <= len(letters):  # It finds all such texts alike.
        return {}, "Searched by words alone: the model reads only Latin script." if letters else None
    hosted = workspace.layout.parts.vectors
    seconds = hosted.seconds_per_search if hosted else EMBEDDING_SECONDS
    embeddings.fill(progress, seconds / among)
    return embeddings.closeness(text), embeddings.notice


def _averaged(rows: list[int], bm25: dict[int, float], closeness: dict[int, Closeness]) -> dict[int, float]:
    """Each side counts as a part of its own best score. Words stand in for a missing embedding."""
    best_words = max(bm25.values(), default=1)
    best_meaning = max([0.1, *(closeness[row].overall for row in rows if row in closeness)])
    scores = {}
    for row in rows:
        words_part = bm25.get(row, 0) / best_words
        meaning_part = closeness[row].overall / best_meaning if row in closeness else words_part
        scores[row] = (words_part + meaning_part) / 2
    return scores


def _is_relevant(match: Match | None, closeness: Closeness | None) -> bool:
    """By words, by meaning, or by some of each."""
    share = match.share if match else 0
    if match and match.is_convincing:
        return True
    if closeness is None:
        return share >= _ENOUGH_SHARE_ALONE
    return closeness.closest >= _CLOSE or share + closeness.closest >= _ENOUGH_TOGETHER
