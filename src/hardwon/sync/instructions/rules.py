"""The rules of an instruction file: a sentence, a bullet or a table's row each.

A sentence that may be a rule is taken for one, since a drafter sorts them later and a missed rule is never
enforced. A rule's key depends on its words alone, so it survives a move and changes with a rewording.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from hardwon.core.lesson import Lesson
from hardwon.core.text import digest, shorten, unix_lines
from hardwon.sync.instructions.header import Header, read_header
from hardwon.sync.instructions.pieces import VERBS
from hardwon.sync.instructions.reach import reach_of
from hardwon.sync.instructions.sections import written_by_people
from hardwon.sync.instructions.statements import CODE_SPAN, Statement, statements

_LONGEST_NEIGHBOUR = 400
_DEMANDS = re.compile(
    r"\b(?:never|always|must|shall|should|not|no|cannot|only|avoid|prefer\w*|instead|rather|without|use|run"
    r"|required?|requires|needs?|mandatory|forbidden|prohibited|banned|deprecated|ensure|keep|generated"
    r"|before|after|pre-commit|pre-push|whenever"
    r"|every|all|belongs?|go(?:es)? (?:in|into|under|through)|named)\b|n't\b|[❌✅🚫⛔]"
)
ABOUT_RULES = re.compile(
    r"\b(?:rules?|conventions?|style|guidelines?|standards?|practices|principles|polic(?:y|ies)|naming|do"
    r"|requirements?|constraints?|checklist|pitfalls|gotchas|mistakes|anti\w*|important|critical|formatting"
    r"|never|always|must|avoid|forbidden|prohibited|banned|before|after|when|don'ts?)\b|[❌✅🚫⛔]"
)
_CLAUSE_START = re.compile(r"(?:^|[:,.;—–] | - )\W*([a-z']+) ")
_WORD = re.compile(r"`[^`]+`|\w+")


@dataclass(frozen=True, slots=True)
class Rule:
    key: str
    source_path: str
    line: int
    text: str  # As written, on one line.
    paths: tuple[str, ...] = ()  # Globs from the repository's root; none means everywhere.
    headings: tuple[str, ...] = ()  # Outermost first.
    lead_in: str = ""  # What introduces its list, or the bullet that it is nested in.
    before: str = ""  # The earlier sentences of its paragraph.
    code: str = ""  # The code block that follows it.
    after: str = ""  # The next sentence of its paragraph.

    @property
    def context(self) -> str:
        """What a reader needs, besides the text, to understand the rule."""
        parts = {
            "Under": " > ".join(self.headings),
            "Introduced by": shorten(self.lead_in, _LONGEST_NEIGHBOUR),
            "After": self.before[-_LONGEST_NEIGHBOUR:],
            "Followed by": f"\n{self.code}" if self.code else "",
        }
        return "\n".join(f"{label}: {words}" for label, words in parts.items() if words).replace(
            ": \n", ":\n"
        )


def rules_in(path: str, text: str) -> list[Rule]:
    """`path` is relative to the repository's root, and `text` is the whole file."""
    text = unix_lines(text.lstrip("\ufeff"))
    found, body = read_header(text)
    header = found or Header()
    if header.generated_by == "hardwon":
        return []
    lines = body.split("\n")
    kept = set(written_by_people(lines))
    own_words = "\n".join(line if index in kept else "" for index, line in enumerate(lines))
    first_line = 1 + text.count("\n") - body.count("\n")
    return list(_rules(own_words, path, first_line, reach_of(path, found).paths))


def rules_of(section: Lesson) -> list[Rule]:
    """Every statement of a synced section, keyed as by `rules_in`. Each has the line of the section."""
    path = section.source_path or ""
    found = (_rule(each, path, 0, section.paths) for each in statements(section.text))
    return [replace(rule, line=section.line) for rule in found]


def rule_key(text: str) -> str:
    """Emphasis, punctuation, wrapping and capitals do not count, except inside code."""
    words = [word if word[0] == "`" else word.strip("_").casefold() for word in _WORD.findall(text)]
    return digest(" ".join(filter(None, words)))


def _rules(text: str, path: str, first_line: int, paths: tuple[str, ...]) -> Iterator[Rule]:
    for statement in statements(text):
        if _may_be_a_rule(statement):
            yield _rule(statement, path, first_line, paths)


def key_of_statement(statement: Statement) -> str:
    # In "Before a commit, run:" the code is the rest of the sentence.
    goes_on = statement.code and statement.text.rstrip("*_").endswith(":")
    code = " ".join(statement.code.replace("`", "").split())
    return rule_key(f"{statement.text} `{code}`" if goes_on else statement.text)


def _rule(statement: Statement, path: str, first_line: int, paths: tuple[str, ...]) -> Rule:
    return Rule(
        key=key_of_statement(statement),
        source_path=path,
        line=first_line + statement.line,
        text=statement.text,
        paths=paths,
        headings=statement.headings,
        lead_in=statement.lead_in,
        before=statement.before,
        code=statement.code,
        after=statement.after,
    )


def _may_be_a_rule(statement: Statement) -> bool:
    prose = _prose(statement.text)
    letters = [char for char in prose if char.isalpha()]
    if not letters:
        return False
    if statement.text.rstrip("*_").endswith(":") and not statement.code and len(prose.split()) < 5:
        return False  # Only the label of a list.
    if CODE_SPAN.search(statement.text):
        return True  # It names something exact, which a guard could check however the sentence is worded.
    is_english = sum(map(str.isascii, letters)) > 0.9 * len(letters)
    if not is_english or _DEMANDS.search(prose) or not VERBS.isdisjoint(_CLAUSE_START.findall(prose)):
        return True
    above = " ".join((*statement.headings[-2:], statement.lead_in))
    return bool(ABOUT_RULES.search(_prose(above)))


def _prose(text: str) -> str:
    return CODE_SPAN.sub("code", text).lower().replace("’", "'").replace("*", "")
