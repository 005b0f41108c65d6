"""Cuts texts into passages that know their line, and finds those that answer a question."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from markdown_it import MarkdownIt

from hardwon.core.lesson import Lesson
from hardwon.search.matching import matches
from hardwon.search.query import Query
from hardwon.store.index import word_tables
from hardwon.store.index.reader import Index

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "text_join", "reference"])
_UNDERLINED = re.compile(r"(?:[=~^*-]{3,}+\n)?([^\n]++)\n[=~^*-]{3,}+")  # A title in reStructuredText.
_TARGET = re.compile(r"\.\. _[^\n]*+")
_USUAL, _LONGEST = 500, 1000  # Characters in a passage.
_MOST_TERMS, _CANDIDATES = 32, 200
_MOST_OF_ONE_SOURCE = 2
_ENOUGH_SHARE = 0.4
_NEAR_THE_BEST = 0.5


@dataclass(frozen=True, slots=True)
class Block:
    line: int
    heading: str  # The closest above it.
    text: str
    is_code: bool = False
    title: str = ""  # The first heading of the text.


@dataclass(frozen=True, slots=True)
class Passage:
    source: str  # lesson, case or page
    id: str  # A page's is its path.
    path: str
    line: int
    state: str  # Of review, in the source's own words.
    title: str
    heading: str
    text: str

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def blocks_of(text: str, first_line: int = 1) -> list[Block]:
    """Paragraphs, lists and code, without the headings."""
    lines, title, heading, found = text.split("\n"), "", "", []
    tokens = _BLOCKS.parse(text)
    for at, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        title = title or heading
        written = "\n".join(lines[slice(*token.map)]).rstrip()
        if token.type == "heading_open":
            heading = tokens[at + 1].content.rpartition("\n")[2][:200]
        elif underlined := _UNDERLINED.fullmatch(written):
            heading = underlined[1][:200]
        elif not (written.startswith("<!--") or _TARGET.fullmatch(written)):
            is_code = token.type in ("fence", "code_block")
            found.append(Block(first_line + token.map[0], heading, written, is_code, title))
    return found


def passages_of(source: Passage, text: str, blocks: Sequence[Block]) -> Iterator[Passage]:
    """Each is a run of the text's own lines, which starts at `source.line`. Short neighbours go together."""
    lines = text.split("\n")
    runs: list[tuple[str, int, int]] = []
    for block in blocks:
        start = block.line - source.line
        end = start + block.text.count("\n") + 1
        if runs and runs[-1][0] == block.heading and sum(map(len, lines[runs[-1][1] : end])) <= _USUAL:
            start = runs.pop()[1]
        runs.append((block.heading, start, end))
    for heading, start, end in runs:
        for at, piece in _pieces(lines, start, end):
            yield replace(source, line=source.line + at, heading=heading, text=piece)


def _pieces(lines: Sequence[str], start: int, end: int) -> Iterator[tuple[int, str]]:
    size = 0
    for at in range(start, end + 1):
        # A long list is cut between its items.
        room = _USUAL if at < end and lines[at].startswith(("- ", "* ")) else _LONGEST
        if at == end or (size and size + len(lines[at]) > room):
            text = "\n".join(lines[start:at]).rstrip()
            for cut in range(0, len(text), 2 * _LONGEST):
                yield start, text[cut : cut + 2 * _LONGEST]
            start, size = at, 0
        size += len(lines[at]) if at < end else 0


def best_passages(
    passages: Sequence[Passage], question: str, limit: int, close: Collection[str] = ()
) -> list[Passage]:
    """By the words and weights of lesson search. `close` are ids that search found, perhaps by meaning alone."""
    index = _indexed(passages)
    query = Query(index, question, _MOST_TERMS)
    rows = word_tables.scores(index, list(query.weights), _CANDIDATES)
    ranked = sorted(matches(index, query, rows), key=lambda match: -match.score * match.share)
    good = [it for it in ranked if it.is_convincing and it.share >= _ENOUGH_SHARE]
    bar = _NEAR_THE_BEST * max((it.score * it.share for it in good), default=0)
    found = [passages[it.row] for it in good if it.score * it.share >= bar]
    by_words = [passages[match.row] for match in ranked]
    for id in close:
        if all(passage.id != id for passage in found):
            found += [passage for passage in (*by_words, *passages) if passage.id == id][:1]
    chosen: list[Passage] = []
    for passage in found:
        is_twin = any(each.text == passage.text for each in chosen)
        if not is_twin and sum(each.id == passage.id for each in chosen) < _MOST_OF_ONE_SOURCE:
            chosen.append(passage)
    return chosen[:limit]


def _indexed(passages: Sequence[Passage]) -> Index:
    db = sqlite3.connect(":memory:")
    db.executescript(f"CREATE TABLE meta (key, value); {word_tables.SCHEMA}")
    writer = word_tables.Writer(db)
    for row, passage in enumerate(passages):
        writer.add(row, Lesson(passage.id, passage.text, heading=passage.heading, context=passage.title))
    writer.finish()
    return Index(db)
