"""Splitting Markdown into sections, as CommonMark reads its blocks.

Each `##` section is one, and so is the text before the first unless it is only a title. A later `#` starts a new one.
A file with no `##` splits on its shallowest repeated heading, or stays whole.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from markdown_it import MarkdownIt

from hardwon.core.markdown import BLOCKS, code_lines, without_comments

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_LONGEST_HEADING = 300

_MARKUP = re.compile(r"[`*_\[<&\\~]")
_LAYOUT_TAG = re.compile(r"<!--|</?(?:a|b|br|code|em|i|img|kbd|small|span|strong|sub|sup)\b")
_FILLER = re.compile(
    r"""</?[A-Za-z][\w-]*+(?:\s++[\w-]++=(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>"""  # A tag.
    r"|^[ \t]*+(?:@\S++|[-*_][-*_ ]*+)[ \t]*+$",  # An import, a rule or an empty bullet.
    re.MULTILINE,
)
_LONE_HEADING = re.compile(r"#{1,6} [^\n]*")
_GENERATED_BLOCKS = {
    "<!-- hardwon:begin": "<!-- hardwon:end",
    "<claude-mem-context>": "</claude-mem-context>",
}


@dataclass(frozen=True, slots=True)
class Section:
    heading: str | None  # None before the first heading of a file with no title.
    text: str
    line: int
    above: tuple[str, ...] = ()  # The file's title, and the `#` heading that encloses the section.


@dataclass(frozen=True, slots=True)
class _Heading:
    level: int
    text: str
    start: int
    end: int


def split_sections(text: str, first_line: int = 1) -> list[Section]:
    """The sections that say something. The text has LF line ends and no front matter."""
    all_lines = text.split("\n")
    indexes = written_by_people(all_lines)
    lines = [all_lines[index] for index in indexes]
    headings = _headings(lines)
    level = _splitting_level(headings)
    starts = [heading for heading in headings if heading.level <= max(level, 1)]
    title = starts[0] if starts and starts[0].level == 1 else None
    own_title = starts.pop(0) if title and level != 1 else None
    bounds = [*(heading.start for heading in starts), len(lines)]

    sections = []
    opening = lines[: bounds[0]]
    if own_title:
        del opening[own_title.start : own_title.end]
    body = _body(opening)
    if _says_something(body) and not _LONE_HEADING.fullmatch(body):
        start = next(index for index, line in enumerate(lines) if line.strip())
        sections.append(Section(own_title.text if own_title else None, body, first_line + indexes[start]))

    chapter = title
    for heading, end in zip(starts, bounds[1:], strict=True):
        chapter = heading if heading.level == 1 else chapter
        body = _body(lines[heading.end : end])
        if _says_something(body):
            above = dict.fromkeys(each.text for each in (title, chapter) if each and each is not heading)
            sections.append(Section(heading.text, body, first_line + indexes[heading.start], tuple(above)))
    return sections


def written_by_people(lines: list[str]) -> list[int]:
    """The indexes of the lines outside generated blocks. A block that never closes drops nothing."""
    openers = tuple(_GENERATED_BLOCKS)
    if not any(line.startswith(openers) for line in lines):
        return list(range(len(lines)))
    code = code_lines("\n".join(lines))
    dropped: set[int] = set()
    for opener, closer in _GENERATED_BLOCKS.items():
        start = None
        for index, line in enumerate(lines):
            if index in code:
                continue
            if line.startswith(opener):
                start = index
            if start is not None and (line.startswith(closer) or line.rstrip().endswith(closer)):
                # The blank line that came with the block goes too, so that the text reads as before.
                padded = start > 0 and lines[start - 1] == "" and lines[index + 1 : index + 2] == [""]
                dropped.update(range(start, index + 1 + padded))
                start = None
    return [index for index in range(len(lines)) if index not in dropped]


def _headings(lines: list[str]) -> list[_Heading]:
    tokens = BLOCKS.parse("\n".join(lines))
    headings = []
    for index, token in enumerate(tokens):
        if token.type != "heading_open" or token.level or not token.map:
            continue
        start, end = token.map
        source = tokens[index + 1].content
        if token.markup == "-":
            after = tokens[index + 3] if index + 3 < len(tokens) else None
            has_body = after is not None and after.tag not in ("h1", "h2")
            # People also type a rule right under a paragraph, which must not turn into a heading.
            between_rules = start > 0 and lines[start - 1].strip() == "---"
            if not has_body or between_rules or "\n" in source or source.endswith((".", "!", "。")):
                continue
        headings.append(_Heading(int(token.tag[1]), _plain(source), start, end))
    return headings


def _splitting_level(headings: list[_Heading]) -> int:
    """Zero for a file that stays whole."""
    counts = Counter(heading.level for heading in headings)
    return 2 if counts[2] else min((level for level, count in counts.items() if count > 1), default=0)


def _plain(source: str) -> str:
    if len(source) > _LONGEST_HEADING or not _MARKUP.search(source):
        return " ".join(source.split())
    parts = []
    for token in _INLINE.parseInline(source)[0].children or ():
        if token.markup == "__":  # Far more often `__init__` than bold.
            parts.append("__")
        elif token.type != "html_inline" or not _LAYOUT_TAG.match(token.content):
            parts.append(token.content)
    return " ".join("".join(parts).split())


def _body(lines: list[str]) -> str:
    start, end = 0, len(lines)
    while start < end and not lines[start].strip():
        start += 1
    # A closing rule separates sections; it belongs to neither.
    while start < end and lines[end - 1].rstrip() in ("", "---", "***", "___"):
        end -= 1
    return "\n".join(lines[start:end]).rstrip()


def _says_something(body: str) -> bool:
    return body[:1].isalnum() or bool(_FILLER.sub("", without_comments(body)).strip())
