"""The rules of a section that are worth an agent's tokens, each worded so that it stands alone.

`rules.py` takes whatever may be a rule, for a drafter to sort. Here only what tells the reader to do
something, or not to, counts: an overview, a tree or a list of commands has none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hardwon.core.firmness import firmness_of
from hardwon.core.item import ASKS, FORBIDS, FORBIDS_OUTRIGHT
from hardwon.sync.instructions.pieces import is_imperative
from hardwon.sync.instructions.rules import key_of_statement
from hardwon.sync.instructions.statements import CODE_SPAN, Statement, sentences, statements

_LONGEST_CODE = 160  # A longer block is an example, which stays in the file.
_LONGEST_LABEL = 80
_ADVISES = re.compile(r"\b(?:should|prefer(?:red)?|make sure|be sure)\b")
_OPENING = re.compile(r"[^:`]{1,40}:\W* |(?:when|if|before|after|for|in)\b[^,]{1,120}, ", re.IGNORECASE)
# The whole of a heading or label over things not to do.
_OVER_PROHIBITIONS = re.compile(
    r"\W*(?:(?:\w+ ){0,3}(?:don'ts|anti-?patterns?|not to do|to avoid)|(?:forbidden|prohibited|banned)(?: \w+){0,2}"
    r"|(?:\w+ ){0,3}(?:never|do not|don't|avoid|(?:must|should) (?:not|never))(?: do)?(?: th\w+| following)*)\W*"
)
_OVER_BOTH = re.compile(r"\bdo(?:'?s)? ?(?:and|&|/|\||vs\.?) ?do")
POINTS_BACK = re.compile(r"^(?:\W*[\w']+){0,4}?\W*\b(?:it|its|this|these|those|them|they|there)\b", re.IGNORECASE)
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
        """What to say before it. The section's id stands for the section's heading, unless that negates."""
        is_negated_by_section = self.is_negated_above and _negates(self.headings[0])
        above = self.headings if is_negated_by_section else self.headings[1:]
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
    if not _ends_in_colon(lead_in) and len(lead_in) > _LONGEST_LABEL:
        lead_in = ""  # Only the last sentence of the paragraph above.
    own = firmness_of(statement.text)
    is_negated = not own and not statement.before and _is_under_a_prohibition(statement, headings)
    firmness = FORBIDS_OUTRIGHT if is_negated else own or _inherited(lead_in) or _asks(statement.text)
    is_bare_code = bool(CODE_SPAN.fullmatch(statement.text) and statement.code)
    leans_on_example = _ends_in_colon(statement.text) and len(statement.code) > _LONGEST_CODE
    if (is_bare_code and len(statement.code) > _LONGEST_CODE) or (leans_on_example and firmness == ASKS):
        firmness = 0
    return Directive(key_of_statement(statement), _worded(statement), firmness, headings, lead_in, is_negated)


def _worded(statement: Statement) -> str:
    text = statement.text
    if statement.before and POINTS_BACK.match(text):
        *_, (_, previous) = sentences(statement.before)
        text = f"{previous} {text}"
    if not (statement.code and _ends_in_colon(statement.text)):
        return text
    if len(statement.code) > _LONGEST_CODE:
        return f"{text} (see the file)"
    lines = (line.strip() for line in statement.code.split("\n"))
    return " ".join([text, *(f"`{line}`" for line in lines if line)])


def _is_under_a_prohibition(statement: Statement, headings: Sequence[str]) -> bool:
    if statement.text.lstrip("*_").startswith("✅"):
        return False
    if _ends_in_colon(statement.lead_in):
        return _negates(statement.lead_in)
    return _negates(statement.lead_in) or _negates(headings[-1])


def _negates(label: str) -> bool:
    plain = label.lower().replace("’", "'").replace("*", "")
    return bool(_OVER_PROHIBITIONS.fullmatch(plain)) and not _OVER_BOTH.search(plain)


def _inherited(lead_in: str) -> int:
    """From "A commit must:" or "Never edit these files:"."""
    return firmness_of(lead_in) if _ends_in_colon(lead_in) else 0


def _asks(text: str) -> int:
    prose = CODE_SPAN.sub("code", text).replace("*", "")
    opening = _OPENING.match(prose)
    if _ADVISES.search(prose.lower()) or text.startswith("✅"):
        return ASKS
    if opening and "`" in text and len(prose[opening.end() :].split()) < 2:
        return 0  # "Run tests: `make test`" is a line of a list of commands.
    clauses = [prose, prose[opening.end() :]] if opening else [prose]
    return ASKS if any(is_imperative(clause.rstrip(":")) for clause in clauses) else 0


def _is_an_order(heading: str) -> bool:
    return firmness_of(heading) > 0 and not _negates(heading) and not _OVER_BOTH.search(heading.lower())


def _only_introduces(statement: Statement, lead_ins: set[str]) -> bool:
    if not _ends_in_colon(statement.text) or statement.code:
        return False
    has_list = any(lead_in.endswith(statement.text) for lead_in in lead_ins)
    return has_list or firmness_of(statement.text) < FORBIDS


def _ends_in_colon(text: str) -> bool:
    return text.rstrip("*_").endswith((":", "："))
