"""What a query or prompt asks for: its terms, each weighed by how much it says. The hook imports this."""

from __future__ import annotations

from math import log

from hardwon.store.index import word_tables
from hardwon.store.index.terms import is_unspaced, stems, word_groups

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.index.reader import Index

_MOST_CHARACTERS = 10_000
_MOST_TOKENS, _MOST_WORDS = 300, 400

# Words of any request to a programmer. A small store cannot tell by counting that they say little.
_PLAIN = """
able add agree allow answer appear apply approach ask awesome back bad best better big bit break bring broke
broken call careful carefully carry case change check clear code come continue cool correct create current
describe detail difference different doing earlier easy end enough exactly example excellent exist explain
far fast feel file find fine finish first fix follow forget found full function get give good guess happen
hard help idea implement inside issue keep kind know last later leave left less like line little long longer
look lot made make making mean method mind moment morning move need new next number old open opinion part
people perfect place point possible previous probably problem proceed project proper put question quick
quickly ready real reason redo repo repository result return right run said say second see seem set shorter
show similar simple single slow slowly small sound start step stop stuff suggest summarise summarize support
take talk tell text thing think three time today told tomorrow top tried try turn two understand undo update
use used user using value wait way whole wonder work write writing wrong wrote yesterday
一下 一个 什么 怎么 如何 为什 可以 需要 应该 使用 添加 增加 修改 问题 代码 文件 继续 谢谢 帮忙 现在 一些
没有 追加 修正 変更 方法 問題 くだ ださ さい して てく した たい する ます しま です ませ せん ない てい
いる あり りが がと とう
"""
_plain = frozenset(_PLAIN.split())
_PLAIN_WEIGHT = 0.4
_PART_WEIGHT = 0.5  # Of an identifier's parts, and of pairs of kana or letters, which overlap.
_PAIR_WEIGHT = 0.75  # Two ideographs or Korean syllables are often a whole word.
_FIRST_IDEOGRAPH = "\u3400"
_LEAST_SURPRISE, _MOST_SURPRISE, _MIDDLING_LENGTH = 0.7, 1.5, 10_000
_PRIOR_LESSONS = 20  # Rarity is judged as if the store held this many more, on other subjects.


class Query:
    __slots__ = ("weights", "spread", "plain", "names", "unknown", "unknown_telling", "usual_length")

    def __init__(self, index: Index, text: str, most_terms: int) -> None:
        lessons, length = word_tables.totals(index)
        emphasis, self.names = _emphasis(text)
        self.usual_length = max(length / max(lessons, 1), 1)
        self.spread = word_tables.spread(index, emphasis)
        size = lessons + _PRIOR_LESSONS
        weights = {
            term: emphasis[term] * log((size + 1) / (count + 0.5)) / log((size + 1) / 1.5)
            for term, count in self.spread.items()
        }
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:most_terms]
        # From 1, for a word that one lesson holds, towards 0. Heaviest first.
        self.weights = {term: weights[term] for term in heaviest}
        self.plain = {term for term in heaviest if emphasis[term] == _PLAIN_WEIGHT}
        # Words that no lesson holds show that the query is about something else: the more
        # text the store has, the more surely.
        surprise = _LEAST_SURPRISE + (_MOST_SURPRISE - _LEAST_SURPRISE) * length / (length + _MIDDLING_LENGTH)
        self.unknown = surprise * _weight_of_unknown(emphasis, self.spread)
        telling = {term: weight for term, weight in emphasis.items() if weight != _PLAIN_WEIGHT}
        self.unknown_telling = surprise / _MOST_SURPRISE * _weight_of_unknown(telling, self.spread)
        if weights:
            self.unknown *= len(heaviest) / len(weights)
            self.unknown_telling *= len(heaviest) / len(weights)

    def is_identifier(self, term: str) -> bool:
        return self.names.get(term) == term

    def rarest(self, most_rows: int) -> list[str]:
        """The terms to fetch candidates by, which bounds the work in a large store."""
        chosen: list[str] = []
        for term in self.weights:
            if self.spread[term] <= most_rows or not chosen:
                chosen.append(term)
                most_rows -= self.spread[term]
        return chosen


def clipped(text: str) -> str:
    """People put the request before or after what they paste."""
    half = _MOST_CHARACTERS // 2
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


def _weight_of_unknown(emphasis: dict[str, float], known: dict[str, int]) -> float:
    """A pair that shares a character with a real word straddles two words. The other pairs overlap."""
    pairs = {term for term in emphasis if is_unspaced(term)}
    placed = set("".join([pair for pair in pairs if pair in known or pair in _plain]))
    return sum(
        weight * (placed.isdisjoint(term) / 2 if term in pairs else 1)
        for term, weight in emphasis.items()
        if term not in known
    )


def _emphasis(text: str) -> tuple[dict[str, float], dict[str, str]]:
    """A weight for each term, and the identifier that a term is, or is a part of."""
    groups = word_groups(clipped(text), _MOST_TOKENS)
    listed = [(word, at > 0) for group in groups for at, word in enumerate(group)]
    del listed[_MOST_WORDS // 2 : -_MOST_WORDS // 2]
    stem = stems(word for word, _ in listed)
    found: dict[str, float] = {}
    for word, is_part in listed:
        term = stem[word]
        if word in _plain or term in _plain or f"{term}e" in _plain or word.isdigit():
            weight = _PLAIN_WEIGHT
        elif is_unspaced(word):
            weight = _PAIR_WEIGHT if word >= _FIRST_IDEOGRAPH else _PART_WEIGHT
        else:
            weight = _PART_WEIGHT if is_part else 1
        if weight > found.get(term, 0):
            found[term] = weight
    identifiers = [group for group in groups if group[1:] and group[0] == "".join(group[1:])]
    names = {stem.get(word, ""): stem.get(group[0], "") for group in identifiers for word in group}
    return found, names
