"""The manual's pages, as a Markdown parser reads them."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "AGENTS.md", *sorted(f"docs/{it.name}" for it in ROOT.glob("docs/*.md"))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def blocks(page, language):
    return [it.content for it in _tokens(page) if it.type == "fence" and it.info == language]


def code_spans(page):
    return [it.content for it in _inline(page) if it.type == "code_inline"]


def items_under(page, heading):
    """The source of each list item below a heading, down to the next heading of its rank or higher."""
    tokens = _tokens(page)
    (start,) = (
        at for at, it in enumerate(tokens) if it.type == "heading_open" and tokens[at + 1].content == heading
    )
    for token in tokens[start + 1 :]:
        if token.type == "heading_open" and token.tag <= tokens[start].tag:
            return
        if token.type == "inline" and token.level > 1:
            yield " ".join(token.content.split())


def links(page):
    return [
        it.attrs.get("href") or it.attrs["src"] for it in _inline(page) if it.type in ("link_open", "image")
    ]


def anchors(page):
    """As GitHub makes them."""
    tokens = _tokens(page)
    headings = (tokens[at + 1].content for at, it in enumerate(tokens) if it.type == "heading_open")
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}
