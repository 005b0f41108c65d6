"""Whether one rule already says what another does, in whatever grammar.

A rule is reduced to clauses: what it asks for or forbids, as stems, each with the word that relates it to
the rest. When in doubt two rules differ, since a repeat costs a few tokens and a lost rule costs a mistake.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from hardwon.core.text import digest
from hardwon.store.index.terms import stems
from hardwon.sync.instructions.directives import POINTS_BACK, Directive, introduces
from hardwon.sync.instructions.statements import CODE_SPAN, sentences

_TOKEN = re.compile(r"`[^`]++`|[-.@/]{0,2}\w(?:[\w./@#+=*'-]*[\w/#+*])?|[,;:!?—–❌🚫⛔<>=≤≥]| - ")


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NEGATIONS = _set_of("never not no cannot avoid forbidden prohibited banned disallowed ❌ 🚫 ⛔")
_ENDS_A_CLAUSE = frozenset([";", "!", "—", "–", " - ", "but"])
_RELATIONS = _set_of("before after from to by without unless except only if when until than")
_CONDITIONS = _set_of("if when unless except until only")
_NARROWS = _RELATIONS | _set_of("in on for under inside outside with that which")
_BE = _set_of("be is are been being")
# Grammar and emphasis. Each other word has to agree.
_FILLERS = _BE | _set_of(
    """a an the any all every each your our you we do does must should shall always ever please use uses using
    used prefer preferred in on for with as of at and that directly important critical note rule strictly
    required mandatory instead : , ?"""
)
_REWORDINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in {
        r"n't\b": " not",
        r"\b(it|what|that|there)'s\b": r"\1 is",
        r" -- ": " - ",
        r"\b(?:because|so that)\b.*": "",
        r"\b(?:make sure|be sure|ensure|remember)(?: that| to)?\b|\b(?:needs?|ha(?:ve|s)) to be\b": "",
        r"\b(?:in|to|into|for|across|throughout) (?:the|this|our) (?:repo|repository|codebase|project)\b": "",
        r"\b(?:instead of|rather than)\b": ", not",
        r"\b(prefer\b.*?) (?:over|to) ": r"\1, not ",
        r"\bnot (?:allowed|permitted)\b|\bunder no circumstances\b": "never",
        r"\bby hand\b|\bhand-(?=edit)": "manually ",
        r"\bprior to\b": "before",
        r"\b(?:into|onto)\b": "to",
        r"\b(?:modif(?:y|ied|ying)|chang(?:e|ed|ing))\b": "edit",
    }.items()
]
_ASIDE = re.compile(r"\((?:e\.g\.|for example|see )[^()]*\)")
_CONDITION = re.compile(r"\W*(?:when|while|if|in|for|on|before|after|during)\b", re.IGNORECASE)
_SUBJECTS = re.compile(
    r"`[^`]+`|\S+/\S+|\b(?:python|go|golang|rust|java|kotlin|swift|ruby|php|typescript|javascript|sql|yaml|css"
    r"|shell|bash|front-?end|back-?end|client|server|tests|production|staging|windows|linux|macos|ios|android)\b"
)


@dataclass(frozen=True, slots=True)
class Clause:
    forbids: bool
    terms: tuple[str, ...]  # In order. One that follows a relation has it in front, as in `before commit`.
    voice: (
        str  # active, passive, list, or `use for` as in "Use tabs for indentation". Each has its own order.
    )

    def says(self, other: Clause) -> bool:
        """Order counts where the grammar is alike: "core imports cli" is not "cli imports core"."""
        if (self.forbids, set(self.terms)) != (other.forbids, set(other.terms)):
            return False
        may_differ = self.voice != other.voice and "list" not in (self.voice, other.voice)
        return may_differ or self._in_order == other._in_order

    @property
    def _in_order(self) -> list[str]:
        """A phrase such as "before a commit" may stand anywhere, and so may an adverb."""
        placed = (term for term in self.terms if term != "manual")
        return sorted(placed, key=lambda term: term.rpartition(" ")[0])


@dataclass(frozen=True, slots=True)
class Meaning:
    clauses: tuple[Clause, ...]
    implied: tuple[Clause, ...]  # "Never commit keys or tokens" also says "Never commit keys".
    scope: frozenset[str]  # Terms of the headings and the lead-in that narrow it.

    @property
    def twin(self) -> str:
        return digest(repr((self.clauses, sorted(self.scope))))


def meaning_of(rule: Directive) -> Meaning:
    parts = [part for _, sentence in sentences(rule.text) for part in _parts(_words(sentence))]
    negated = rule.is_negated_above
    clauses = [clause for part in parts if (clause := _clause(part, negated)).terms]
    implied = [_clause(shorter, negated) for part in parts for shorter in _alternatives(part)]
    # Where nothing is left but grammar, only the very same words say the same.
    return Meaning(tuple(clauses) or (Clause(negated, (rule.text,), ""),), tuple(implied), _scope(rule))


class Said:
    """What some rules say between them."""

    def __init__(self, meanings: Iterable[Meaning]) -> None:
        self._by_terms: dict[frozenset[str], set[tuple[Clause, frozenset[str]]]] = defaultdict(set)
        for meaning in meanings:
            for clause in (*meaning.clauses, *meaning.implied):
                self._by_terms[frozenset(clause.terms)].add((clause, meaning.scope))

    def gives(self, meaning: Meaning) -> bool:
        """Whether each of its clauses is said, and for no narrower a scope."""
        return all(
            any(
                said.says(clause) and scope <= meaning.scope
                for said, scope in self._by_terms.get(frozenset(clause.terms), ())
            )
            for clause in meaning.clauses
        )


def _words(sentence: str) -> list[str]:
    """Code keeps its backticks, so that none of it is taken for grammar."""
    sentence = _ASIDE.sub("", sentence)
    spans = iter(CODE_SPAN.findall(sentence))
    prose = CODE_SPAN.sub("`code`", sentence).lower().replace("’", "'").replace("**", "")
    for pattern, plain in _REWORDINGS:
        prose = pattern.sub(plain, prose)
    words = []
    for token in _TOKEN.findall(prose):
        words += [f"`{word}" for word in next(spans, "").strip("`").split()] if token == "`code`" else [token]
    return words


def _parts(words: list[str]) -> Iterator[list[str]]:
    """One for each thing that is asked for or forbidden. A condition or a place stays with all it may govern."""
    has_condition = not _CONDITIONS.isdisjoint(words)
    parts: list[list[str]] = [[]]
    for at, word in enumerate(words):
        ahead, so_far = words[at + 1 :], parts[-1]
        if word in _ENDS_A_CLAUSE and _only_explains(ahead):
            break
        is_contrast = word in (",", "and") and not _NEGATIONS.isdisjoint(ahead[:2])
        is_placed = not _NARROWS.isdisjoint(so_far if _lacks_verb(ahead) else so_far[:1])
        if (word in _ENDS_A_CLAUSE or is_contrast) and not has_condition and not is_placed:
            verb = [each for each in so_far if each not in ("always", "please")][:1]
            parts.append(verb if _lacks_verb(ahead) else [])
        else:
            so_far.append(word)
    return map(_with_place_last, filter(None, parts))


def _only_explains(words: list[str]) -> bool:
    """As "it loses work" does."""
    demands = _NEGATIONS | _CONDITIONS | {"must", "should", "always"}
    return words[:1] in (["it"], ["this"], ["they"]) and demands.isdisjoint(words)


def _lacks_verb(words: list[str]) -> bool:
    """As "not npm" does in "Use pnpm, not npm"."""
    return words[:1] == ["not"] or (
        words[:1] == ["never"] and (len(words) == 2 or "`" in "".join(words[1:2]))
    )


def _with_place_last(words: list[str]) -> list[str]:
    """Turns "In tests, never sleep" into "never sleep in tests"."""
    if words[0] not in _NARROWS - _RELATIONS or words.count(",") != 1:
        return words
    comma = words.index(",")
    return words[comma + 1 :] + words[:comma]


def _alternatives(words: list[str]) -> Iterator[list[str]]:
    """The shorter prohibitions in one that ends in a list: its verb with each item."""
    if "or" not in words or _NEGATIONS.isdisjoint(words) or not _NARROWS.isdisjoint(words):
        return
    first, *others = (item.split() for item in re.split(r" (?:, or|or|,) ", " ".join(words)))
    verb = next((at for at, word in enumerate(first) if word not in _FILLERS | _NEGATIONS), len(first))
    if others and len(first) > verb + 1:  # Else the list is one of verbs.
        if len(others[-1]) == 1 or first[-1].endswith("s"):  # In "test or debug code" both share a noun.
            yield first
        if len(first) == verb + 2:
            yield from (first[: verb + 1] + item for item in others)


def _clause(words: list[str], is_negated_above: bool) -> Clause:
    negations = [at for at, word in enumerate(words) if word in _NEGATIONS]
    # With two negations, or one beside a condition or in a contrast, it matters where each stands.
    is_contrast = any(at and words[at - 1] in _ENDS_A_CLAUSE | {",", "and"} for at in negations)
    is_single = sum(words[at].isalpha() for at in negations) < 2
    is_plain = is_single and not is_contrast and {"if", "when", "unless"}.isdisjoint(words)
    stem = stems(word.lstrip("`") for word in words if word.lstrip("`").isalpha())
    terms, relation = [], ""
    for word in words:
        if word in _RELATIONS:
            relation = f"{word} "
            terms.append(relation)
        elif word == ",":
            relation = ""
        elif word in _NEGATIONS:
            terms += [] if is_plain else [f"{relation}not"]
        elif word not in _FILLERS:
            terms.append(relation + stem.get(word.lstrip("`"), word.lstrip("`")))
    return Clause(bool(negations) or is_negated_above, tuple(terms), _voice(words))


def _voice(words: list[str]) -> str:
    if "and" in words or ("," in words and words[0] not in _RELATIONS):
        return "list"
    if not _BE.isdisjoint(words):
        return "passive"
    return "use for" if "use" in words and not {"for", "as"}.isdisjoint(words) else "active"


def _scope(rule: Directive) -> frozenset[str]:
    """Most headings only file a rule. Those that state a condition or name a subject narrow it."""
    narrowing = []
    for above in (*rule.headings, rule.lead_in):
        completes_it = (above is rule.lead_in or introduces(above)) and not rule.is_negated_above
        if completes_it or _CONDITION.match(above) or POINTS_BACK.match(rule.text):
            narrowing.append(above)
        else:
            narrowing += _SUBJECTS.findall(above.lower())
    return frozenset(term for label in narrowing for term in _terms_of(label))


@lru_cache(maxsize=256)  # Many rules stand under one heading.
def _terms_of(label: str) -> tuple[str, ...]:
    return _clause(_words(label), False).terms
