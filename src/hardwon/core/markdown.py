"""Telling a Markdown text's prose from its code blocks and comments."""

from __future__ import annotations

from markdown_it import MarkdownIt

# Only block structure is needed, and inline parsing is most of the cost.
BLOCKS = MarkdownIt("commonmark").disable(["inline", "text_join", "reference"])


def without_code_blocks(text: str) -> str:
    if not any(sign in text for sign in ("```", "~~~", "    ", "\t")):
        return text
    code = code_lines(text)
    return "\n".join("" if index in code else line for index, line in enumerate(text.split("\n")))


def without_comments(text: str) -> str:
    """A comment that never closes is left as text."""
    parts, position = [], 0
    while (start := text.find("<!--", position)) >= 0 and (end := text.find("-->", start + 2)) >= 0:
        parts.append(text[position:start])
        position = end + 3
    return "".join(parts) + text[position:]


def code_lines(text: str) -> set[int]:
    spans = (token.map for token in BLOCKS.parse(text) if token.type in ("fence", "code_block"))
    return {index for span in spans if span for index in range(*span)}
