"""A Markdown file of notes, taken apart: a note is a bullet, or a paragraph with what it introduces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from textwrap import dedent

from markdown_it import MarkdownIt

_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join", "reference"])
_COMMENT = re.compile(r"^ *<!--(?:(?!<!--).)*?-->", re.DOTALL | re.MULTILINE)
_BULLET_MARK = re.compile(r"[-*+]\s+")
_PART_OF_THE_PARAGRAPH_ABOVE = ("fence", "code_block", "table_open", "ordered_list_open")


@dataclass(frozen=True, slots=True)
class LooseNote:
    words: str
    line: int  # From 1.
    heading: str
    is_bullet: bool = False

    @property
    def text(self) -> str:
        """With its heading: "push to main" means something else under "Never"."""
        if not self.heading:
            return self.words
        return f"{self.heading}:\n{self.words}" if "\n" in self.words else f"{self.heading}: {self.words}"


def loose_notes(text: str) -> list[LooseNote]:
    notes: list[LooseNote] = []
    for block, kind in _blocks(_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)):
        last = notes[-1] if notes else None
        if last and _continues(last, block, kind):
            notes[-1] = replace(last, words=f"{last.words}\n{block.words}")
        elif kind == "bullet_list_open":
            notes += _bullets(block)
        else:
            notes.append(block)
    return notes


def _continues(last: LooseNote, block: LooseNote, kind: str) -> bool:
    if last.heading != block.heading:
        return False
    introduces = not last.is_bullet and last.words.rstrip("*_").endswith(":")
    return introduces or kind in _PART_OF_THE_PARAGRAPH_ABOVE


def _blocks(text: str) -> Iterator[tuple[LooseNote, str]]:
    """The top-level blocks that have words, each with the parser's name for its kind."""
    lines = text.split("\n")
    tokens = _BLOCKS.parse(text)
    has_one_title = sum(token.type == "heading_open" and token.tag == "h1" for token in tokens) == 1
    headings: dict[str, str] = {}  # By tag, such as h2.
    for at, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        if token.type != "heading_open":
            words = "\n".join(lines[slice(*token.map)]).strip("\n")
            yield LooseNote(words, token.map[0] + 1, ", ".join(headings.values())), token.type
        elif at or token.tag != "h1" or not has_one_title:  # The file's title says nothing about a note.
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            headings[token.tag] = tokens[at + 1].content.rstrip(":")


def _bullets(block: LooseNote) -> Iterator[LooseNote]:
    lines = block.words.split("\n")
    for token in _BLOCKS.parse(block.words):
        if token.type == "list_item_open" and token.level == 1 and token.map:
            first, *further = lines[slice(*token.map)]
            opening = _BULLET_MARK.sub("", f"{first.strip()} ", count=1)
            words = "\n".join([opening.strip(), dedent("\n".join(further))]).strip()
            if words:
                yield LooseNote(words, block.line + token.map[0], block.heading, is_bullet=True)
