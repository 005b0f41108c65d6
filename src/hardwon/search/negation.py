"""Whether two texts in much the same words ask for opposite things. It knows English negation only."""

from __future__ import annotations

import re

from hardwon.store.index.terms import terms

# A hyphen makes it part of a name, as in `--no-verify`.
NEGATION = re.compile(r"(?<!-)\b(?:not|no|never|without|cannot|avoid)\b(?!-)|n['’]t\b", re.IGNORECASE)
_CONTRAST = re.compile(r"\b(?:instead of|rather than)\b", re.IGNORECASE)
# "Not" after a helping verb negates its whole clause. Elsewhere it begins one, as in "tabs, not spaces".
_HELPED_NOT = re.compile(r"\b(?:do|does|did|is|are|was|were|must|should|shall|may|can|will)\W+not\b", re.I)
_CLAUSE_END = re.compile(
    r"[.!?;](?:\s|$)|\n(?=\n|[-*] )|—| --? |\b(?:but|because|since|so)\b"
    r"|(?:,|\band) (?=never\b|no\b|avoid\b|don['’]t\b)|(?=\b(?:not|without)\b)",
    re.IGNORECASE,
)


def are_opposed(first: str, second: str) -> bool:
    """Whether one only forbids something that the other only asks for."""
    asked, forbidden = _sides(first)
    other_asked, other_forbidden = _sides(second)
    return bool(asked & other_forbidden or forbidden & other_asked)


def _sides(text: str) -> tuple[set[str], set[str]]:
    """The terms that stand only in plain clauses, and those that stand only in negated ones."""
    plain: set[str] = set()
    negated: set[str] = set()
    for clause in _CLAUSE_END.split(_CONTRAST.sub("not", _HELPED_NOT.sub("never", text))):
        side = negated if NEGATION.search(clause) else plain
        side.update(terms(clause).split())
    return plain - negated, negated - plain
