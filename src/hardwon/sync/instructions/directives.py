"""The rules of a section that are worth an agent's tokens, each worded so that it stands alone.

`rules.py` takes whatever may be a rule, for a drafter to sort. Here only what tells the reader to do
something, or not to, counts: an overview, a tree or a list of commands has none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from hardwon.core.firmness import firmness_of
from hardwon.core.item import ASKS, FORBIDS, FORBIDS_OUTRIGHT
from hardwon.sync.instructions.pieces import is_imperative
from hardwon.sync.instructions.rules import ABOUT_RULES, key_of_statement
from hardwon.sync.instructions.statements import CODE_SPAN, Statement, sentences, statements

_LONGEST_CODE = 160  # A longer block is an example, which stays in the file.
_LONGEST_LABEL = 80
_ADVISES = re.compile(r"\b(?:should|prefer(?:red)?|make sure|be sure)\b")
_OPENS_LIKE_A_VERB = re.compile(
    r"(?!(?:The|An?|It|We|You|Our|Each|Every|All|Some|Most|Th[a-z]{2,3}|Here|See|For|In|If|When)\b)"
    r"[A-Z][a-z]+(?:-[a-z]+)?(?<![^s]s)(?<!ing)(?<!ed) [^:—–]+[.!]"
)
_FINITE_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|can|will)\b|^\S+ (?:\S+ )??[a-z]+[^s\W]s (?:an?|the|this|code)\b"
)
_POINTS_ON = re.compile(r"\b(?:these|following|wh(?:at|en) not to)\b", re.IGNORECASE)
_OPENING = re.compile(r"[^:`]{1,40}:\W* |(?:when|if|before|after|for|in)\b[^,]{1,120}, ", re.IGNORECASE)
# The whole of a heading or label over things not to do.
_OVER_PROHIBITIONS = re.compile(
    r"\W*(?:(?:\w+ ){0,3}(?:don'ts|anti-?patterns?|not to do|to avoid)|(?:forbidden|prohibited|banned)(?: \w+){0,2}"
    r"|(?:\w+ ){0,3}(?:never|do not|don't|avoid|(?:must|should) (?:not|never))(?: do)?(?: th\w+| following)*)\W*"
)
_OVER_BOTH = re.compile(r"\bdo(?:'?s)? ?(?:and|&|/|\||vs\.?) ?do")
POINTS_BACK = re.compile(
    r"^(?:\W*[\w']+){0,4}?\W*\b(?:it|its|this|these|those|them|they|there)\b", re.IGNORECASE
)
_GOES_ON = re.compile(r"^\W*(?:instead|unless|except|otherwise|the only exception)\b|\binstead\W*$", re.I)


@dataclass(frozen=True, slots=True)
class Directive:
    key: str  # As `rules.py` gives it.
    text: str
    firmness: int  # 0 for a statement that is no rule.
    headings: tuple[str, ...] = ()  # Its section's first.
    lead_in: str = ""
    is_negated_above: bool = False  # As "Push to main" is under "Never".

    @property
    def context(self) -> str:
        """What to say before it. The section's id stands for its heading, unless the rule completes that."""
        above = self.headings if introduces(self.headings[0]) else self.headings[1:]
        parts = [part.replace("**", "").rstrip(": ") for part in (*above, self.lead_in) if part != self.text]
        return " > ".join(filter(None, parts))


def directives_in(heading: str, text: str) -> list[Directive]:
    """Every statement of a section, in order. A heading that is itself an order is among them."""
    found = statements(text)
    titles = dict.fromkeys([heading, *(title for each in found for title in each.headings)])
    orders = [Statement(title, 0) for title in titles if _is_an_order(title)]
    lead_ins = {each.lead_in for each in found}
    said = [*orders, *_with_exceptions(found)]
    directives = [_directive(heading, each) for each in said]
    # What introduces a list is told with the list's items.
    return [
        replace(directive, firmness=0) if _only_introduces(each, lead_ins) else directive
        for each, directive in zip(said, directives, strict=True)
    ]


def _with_exceptions(found: Sequence[Statement]) -> Iterator[Statement]:
    """ "Use X instead." and "Unless ..." stay with the sentence that they follow."""
    held = None
    for each in found:
        if held and each.before and _GOES_ON.search(each.text):
            held = replace(held, text=f"{held.text} {each.text}", code=each.code)
            continue
        if held:
            yield held
        held = each
    if held:
        yield held


def _directive(heading: str, statement: Statement) -> Directive:
    headings = (heading, *statement.headings)
    lead_in = statement.lead_in
    if not introduces(lead_in) and len(lead_in) > _LONGEST_LABEL:
        lead_in = ""  # Only the last sentence of the paragraph above.
    # What the statement completes, as an item does "A commit must:".
    above = next(filter(introduces, (lead_in, headings[-1])), "")
    is_approved = statement.text.lstrip("*_").startswith("✅")
    own = firmness_of(statement.text)
    is_negated = not (own or statement.before or is_approved) and _negates(above)
    inherited = 0 if statement.before or is_approved else firmness_of(above)
    firmness = FORBIDS_OUTRIGHT if is_negated else own or inherited or _asks(statement, headings[-1])
    if len(statement.code) > _LONGEST_CODE and _is_only_a_caption(statement.text, firmness):
        firmness = 0
    return Directive(key_of_statement(statement), _worded(statement), firmness, headings, lead_in, is_negated)


def _is_only_a_caption(text: str, firmness: int) -> bool:
    """Whether it says nothing without the example below it."""
    return len(CODE_SPAN.sub("code", text).split()) < 3 or (firmness == ASKS and introduces(text))


def _worded(statement: Statement) -> str:
    text = statement.text
    if statement.before and POINTS_BACK.match(text):
        *_, (_, previous) = sentences(statement.before)
        text = f"{previous} {text}"
    if not (statement.code and introduces(statement.text)):
        return text
    if len(statement.code) > _LONGEST_CODE:
        return f"{text} (see the file)"
    lines = (line.strip() for line in statement.code.split("\n"))
    return " ".join([text, *(f"`{line}`" for line in lines if line)])


def _negates(label: str) -> bool:
    plain = label.lower().replace("’", "'").replace("*", "")
    return bool(_OVER_PROHIBITIONS.fullmatch(plain)) and not _OVER_BOTH.search(plain)


def _asks(statement: Statement, heading: str) -> int:
    """ASKS for an order or advice. In doubt it is one: it is told last, and only if there is room."""
    prose = CODE_SPAN.sub("code", statement.text).replace("*", "").lstrip("✅ ")
    opening = _OPENING.match(prose)
    clauses = [prose, prose[opening.end() :]] if opening else [prose]
    if len(clauses[-1].split()) < 2 or " | " in prose:
        return 0  # "Run tests: `make test`" is a line of a list of commands.
    is_order = any(is_imperative(clause.rstrip(":")) for clause in clauses) or _has_no_subject(prose)
    is_filed_as_one = ABOUT_RULES.search(heading.lower()) and not (statement.before or _is_an_order(heading))
    is_english = sum(map(str.isascii, prose)) > len(prose) // 2
    return ASKS if is_order or is_filed_as_one or not is_english or _ADVISES.search(prose.lower()) else 0


def _has_no_subject(prose: str) -> bool:
    """As "Tag from main." has none. This finds the orders whose verb is in no list."""
    return bool(_OPENS_LIKE_A_VERB.fullmatch(prose)) and not _FINITE_VERB.search(prose)


def _is_an_order(heading: str) -> bool:
    is_sentence = len(heading.split()) > 2 and not introduces(heading)
    return is_sentence and firmness_of(heading) > 0 and not _OVER_BOTH.search(heading.lower())


def _only_introduces(statement: Statement, lead_ins: set[str]) -> bool:
    if not introduces(statement.text) or statement.code:
        return False
    has_list = any(
        lead_in.startswith(statement.text) or lead_in.endswith(statement.text) for lead_in in lead_ins
    )
    return has_list or (statement.text.rstrip("*_").endswith(":") and firmness_of(statement.text) < FORBIDS)


@lru_cache(maxsize=256)  # Many rules stand under one label.
def introduces(label: str) -> bool:
    """Whether it is complete only with what follows it."""
    plain = label.rstrip("*_")
    points_on = _POINTS_ON.search(plain) and not plain.endswith(".")
    return plain.endswith((":", "：")) or bool(points_on) or _negates(label)
