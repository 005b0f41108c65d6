"""A rule's sentence, made easy to match: lower case, no markup, and one character in place of each literal."""

from __future__ import annotations

import re
from dataclasses import dataclass

from hardwon.core.guard import Guard
from hardwon.sync.instructions.statements import CODE_SPAN

_FIRST_MARK = 0xE000  # Unicode's private use area.

# Pieces of the forms' patterns.
ONE = "[\ue000-\uf8ff]"
LIST = rf"{ONE}(?:(?:,? (?:or|and|nor) |, | ?/ ?)(?:the |deprecated )?{ONE})*"
NEVER = (
    r"\b(?:never|do not|don't|must not|should not|shouldn't|cannot|can't|avoid)(?: ever| manually| directly)?"
)
# It needs a person's word, which a warning asks for too.
UNLESS_ASKED = r"(?:unless|without) (?:\w+ ){0,3}(?:ask|request|told|instruct|approv|permission|confirm)"
EXCEPTION = re.compile(rf"\b(?!{UNLESS_ASKED})(?:unless|except|when|while|if|only|outside)\b")

# Authors often leave the backticks off a package manager, a file's name or a dotted name.
_LITERAL = re.compile(
    rf"{CODE_SPAN.pattern}|(?<![\w.@-])(?:(?:p?npm|npx|yarn|bun|pip|uv|poetry)\b(?![.-]\w)|--[a-z][a-z-]+"
    r"|(?<!/)[A-Za-z][\w/-]+(?:\.[a-z]\w+)+(?:\(\))?)"
)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_CONDITION = re.compile(r"\W*(?:\w+: )?(?:when|whenever|if|while|for|in|inside|on|during|unless|otherwise)\b")


@dataclass(frozen=True, slots=True)
class Sentence:
    words: str
    literals: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> Sentence:
        literals: list[str] = []

        def mark(found: re.Match[str]) -> str:
            literals.append(found[0].strip("`").strip())
            return chr(_FIRST_MARK + len(literals) - 1)

        marked = _LITERAL.sub(mark, _LINK.sub(r"\1", re.sub(ONE, "", text)))
        words = re.sub(r"\*|\b_+|_+\b", "", marked).lower().replace("’", "'")
        return cls(" ".join(words.split()), tuple(literals))

    def literals_in(self, words: str) -> list[str]:
        found = (self.literals[ord(mark) - _FIRST_MARK] for mark in re.findall(ONE, words))
        return [literal for literal in found if literal]

    @property
    def is_conditional(self) -> bool:
        return bool(_CONDITION.match(self.words))


@dataclass(frozen=True, slots=True)
class Check:
    """What a form gives: a guard, and the globs where it applies."""

    guard: Guard
    paths: tuple[str, ...]


class NotPlain(Exception):
    """A sentence has a known form, but no guard for it would be safe. The message says why."""


CONDITIONAL = "It has a condition or an exception."
