"""Users' Markdown as HTML: no raw HTML, no script links, and nothing that loads from the network."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

_LINKABLE = ("https://", "http://", "mailto:")
_EXTENSIONS = ["table", "strikethrough"]
# A reviewer must see every word that an agent would get, so here comments and images stay as typed.
_as_typed = MarkdownIt("commonmark", {"html": False}).enable(_EXTENSIONS).disable("image")
_for_reading = MarkdownIt("commonmark", {"html": True}).enable(_EXTENSIONS)
_without_html = MarkdownIt("commonmark", {"html": False}).enable(_EXTENSIONS)
_HEADING_ID = "heading-"  # So that no heading takes the id of a part of our own page.


def markdown(text: str, first_heading: int = 3) -> Markup:
    """A lesson or a skill. Its headings start below the page's own."""
    return _rendered(_as_typed.parse(text), first_heading, lambda _: None)


def document(text: str, page_for: Callable[[str], str | None]) -> Markup:
    """A page of the library, as a forge would show it. `page_for` gives our address for a link's path."""

    def address_for(link: str) -> str | None:
        path, _, heading = link.partition("#")
        address = page_for(path) if path else ""
        if address is None or not heading:
            return address
        return f"{address}#{_HEADING_ID}{quote(unquote(heading).lower())}"

    tokens = list(_with_html_as_text(_for_reading.parse(text)))
    for token in tokens:
        if token.children:
            token.children = [_as_shown(child) for child in token.children]
    _name_headings(tokens)
    return _rendered(tokens, 2, address_for)


def _with_html_as_text(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "html_block":
            yield from _without_html.parse(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", token.content))
        else:
            yield token


def _as_shown(token: Token) -> Token:
    if token.type == "html_inline":
        return Token("text", "", 0, content="" if token.content.startswith("<!--") else token.content)
    if token.type == "image":
        label = Markup('<span class="image">Image: {}</span>').format(_words_of(token) or "no description")
        return Token("html_inline", "", 0, content=str(label))
    return token


def _name_headings(tokens: list[Token]) -> None:
    """As GitHub does, since that is what authors' links expect. The second "Setup" is `setup-1`."""
    seen: Counter[str] = Counter()
    for opening, inside in pairwise(tokens):
        if opening.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", _words_of(inside).strip().lower()).replace(" ", "-")
            opening.attrs["id"] = _HEADING_ID + slug + (f"-{seen[slug]}" if seen[slug] else "")
            seen[slug] += 1


def _words_of(token: Token) -> str:
    return "".join(child.content for child in token.children or () if child.type in ("text", "code_inline"))


def _rendered(tokens: list[Token], first_heading: int, address_for: Callable[[str], str | None]) -> Markup:
    top = min((int(token.tag[1]) for token in tokens if token.type == "heading_open"), default=1)
    for token in tokens:
        token.attrs.pop("style", None)  # A table's alignment, which the CSP forbids.
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) - top + first_heading, 6)}"
        for link in (child for child in token.children or () if child.type == "link_open"):
            if str(link.attrs["href"]).lower().startswith(_LINKABLE):
                link.attrs["rel"] = "noreferrer"
            elif address := address_for(str(link.attrs["href"])):
                link.attrs["href"] = address
            else:  # Any other path in the repository is no page here.
                link.attrs = {"title": link.attrs["href"]}
    return Markup(_as_typed.renderer.render(tokens, _as_typed.options, {}))


def inline_code(message: str) -> Markup:
    """Our own messages put commands in backticks."""
    parts = message.split("`")
    if len(parts) % 2 == 0:
        return escape(message)
    return Markup("").join(
        Markup("<code>{}</code>").format(it) if at % 2 else it for at, it in enumerate(parts)
    )
