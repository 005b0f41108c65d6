"""A section as `import` takes it apart: bullets that are rules by themselves, and the rest."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from markdown_it import MarkdownIt

from hardwon.core import globs
from hardwon.core.lesson import Lesson
from hardwon.core.text import digest

IMPORTED: Final = "imported"  # In the front matter of an import: the key of the piece that it came from.

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "text_join", "reference"])
VERBS = frozenset(
    """always never do don't dont avoid prefer use keep run write add make ensure check follow put include
    remove update call pass return raise throw handle validate verify test document name place store set
    treat wrap import export commit create define declare delete read ask mark format sort split pin log
    catch close limit leave let give start stop favor favour respect maintain preserve reuse replace rename
    install build apply choose consider implement provide specify annotate escape mock prefix must""".split()  # noqa: SIM905
)
# These open a noun phrase as often as an order: "Test files live in ...", "Build output is ...".
_ALSO_NOUNS = frozenset(
    "test document name store set import export commit format log build update check return call pass "  # noqa: SIM905
    "read write run start stop install mock limit prefix place sort split".split()
)
_STATEMENT = re.compile(
    r"\S+(?: [\w./`-]+){1,2} (?:is|are|was|were|has|have|lives?|go(?:es)?|uses?|follows?)\b"
)
_LABEL = re.compile(r"[\w' ]{1,30}[*_]{0,2} ?(?::|[-–—] )")
# Under such a heading a bullet means something else than alone: "Never" above "- Push to main".
_QUALIFIES = re.compile(
    r"\b(?:don'?t|don'?ts|not|never|avoid|anti|forbidden|prohibited|bad|wrong|mistakes?|pitfalls?|"
    r"when|if|unless|before|after|steps?|how to|checklist|examples?|todo|roadmap)\b|❌|🚫|⛔"
)
_LONGEST_RULE = 500


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    key: str  # Equal for the same words on the same paths.
    lines: range | None = None  # Of a bullet, in its section.


def split_pieces(section: Lesson) -> list[Piece]:
    bullets = [
        Piece(text, key_of(text, section.paths), lines)
        for text, lines in (() if section.on_request else _rules(section))
    ]
    rest = _without(section.text, bullets)
    return [Piece(rest, key_of(f"{section.heading}\n{rest}", section.paths)), *bullets] if rest else bullets


def remainder(section: Lesson, replaced: Container[str]) -> str:
    """What is left of a section's text without the pieces that have these keys."""
    pieces = split_pieces(section)
    if any(piece.lines is None and piece.key in replaced for piece in pieces):
        return "\n".join(f"- {piece.text}" for piece in pieces if piece.key not in replaced)
    return _without(section.text, [piece for piece in pieces if piece.key in replaced])


def key_of(text: str, paths: Sequence[str]) -> str:
    return digest(json.dumps([text.split(), globs.expand(paths)]), 16)


def _rules(section: Lesson) -> Iterator[tuple[str, range]]:
    """Top-level bullets of one paragraph, in a list that no heading or lead-in qualifies."""
    if qualifies(section.heading or ""):
        return
    tokens = _BLOCKS.parse(section.text)
    qualified_from: str | None = None  # The level of the subheading that does.
    lead_in = is_free = False
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and not (qualified_from and token.tag > qualified_from):
            qualified_from = token.tag if qualifies(tokens[at + 1].content) else None
        if token.type == "inline" and token.level == 1:
            said = token.content.rstrip()
            is_label = said.endswith(("*", "_")) or len(said) < 40
            lead_in = said.rstrip("*_").endswith((":", "：")) or (is_label and qualifies(said))
        elif token.level == 0 and token.type.endswith("list_open"):
            is_free = token.type == "bullet_list_open" and not lead_in and not qualified_from
        elif is_free and token.type == "list_item_open" and token.level == 1 and token.map:
            shape = [each.type for each in tokens[at + 1 : at + 5]]
            if shape == ["paragraph_open", "inline", "paragraph_close", "list_item_close"]:
                text, span = " ".join(tokens[at + 2].content.split()), tokens[at + 1].map
                if span and is_imperative(text):
                    yield text, range(token.map[0], span[1])


def qualifies(heading: str) -> bool:
    """Whether a bullet under it means something else than alone."""
    return bool(_QUALIFIES.search(heading.lower().replace("’", "'")))


def is_imperative(text: str) -> bool:
    plain = text.lstrip("*_").replace("’", "'")
    words = plain.lower().split()
    first = words[0].rstrip("*_,") if len(words) > 1 and len(text) <= _LONGEST_RULE else ""
    if first not in VERBS or text.endswith((":", "?")):
        return False
    return first not in _ALSO_NOUNS or not (_STATEMENT.match(plain) or _LABEL.match(plain))


def _without(text: str, bullets: Sequence[Piece]) -> str:
    if not bullets:
        return text
    gone = {number for bullet in bullets for number in bullet.lines or ()}
    remaining: list[str] = []
    emptied = False  # A bullet went since the last line with words.
    for number, line in enumerate([*text.split("\n"), "# "]):
        if number in gone or (emptied and not line.strip() and not (remaining and remaining[-1].strip())):
            emptied = True
            continue
        if emptied and (level := _level(line)):
            while remaining and (
                not remaining[-1].strip() or _level(remaining[-1]) >= level
            ):  # Headings over nothing.
                remaining.pop()
            remaining.append("")
        emptied = emptied and not line.strip()
        remaining.append(line)
    return "\n".join(remaining[:-1]).strip("\n")


def _level(line: str) -> int:
    marks = len(line) - len(line.lstrip("#"))
    return marks if line[marks : marks + 1] == " " else 0
