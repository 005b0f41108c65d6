"""Users' Markdown as HTML: no raw HTML, no script links, and nothing that loads from the network."""

from __future__ import annotations

from collections.abc import Callable

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

_LINKABLE = ("https://", "http://", "mailto:")
_parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")


def markdown(
    text: str, first_heading: int = 3, page_for: Callable[[str], str | None] = lambda _: None
) -> Markup:
    """Its headings start below the page's own. `page_for` gives our address for a link's path, if any."""
    tokens = _parser.parse(text)
    top = min((int(token.tag[1]) for token in tokens if token.type == "heading_open"), default=1)
    for token in tokens:
        token.attrs.pop("style", None)  # A table's alignment, which the CSP forbids.
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) - top + first_heading, 6)}"
        for link in (child for child in token.children or () if child.type == "link_open"):
            if str(link.attrs["href"]).lower().startswith(_LINKABLE):
                link.attrs["rel"] = "noreferrer"
            elif address := page_for(str(link.attrs["href"])):
                link.attrs["href"] = address
            else:  # Any other path in the repository is no page here.
                link.attrs = {"title": link.attrs["href"]}
    return Markup(_parser.renderer.render(tokens, _parser.options, {}))


def inline_code(message: str) -> Markup:
    """Our own messages put commands in backticks."""
    parts = message.split("`")
    if len(parts) % 2 == 0:
        return escape(message)
    return Markup("").join(
        Markup("<code>{}</code>").format(it) if at % 2 else it for at, it in enumerate(parts)
    )
