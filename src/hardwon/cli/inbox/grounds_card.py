"""The part of a card that says who needed a drafted lesson."""

from __future__ import annotations

from collections.abc import Iterator

from hardwon.cli.terminal.layout import style
from hardwon.inbox.grounds import Grounds


def grounds_lines(grounds: Grounds | None) -> Iterator[str]:
    if grounds is None:
        return
    yield from ("", style(grounds.summary, bold=True))
    for quote in grounds.quotes:
        yield style("  " + "  ".join(filter(None, (quote.day, *quote.paths, quote.link))), dim=True)
        yield f"    “{quote.words}”"
    if grounds.more:
        yield style(f"  and {grounds.more:,} more", dim=True)
    if grounds.quotes:
        yield style("  These words stay on this device. The lesson does not hold them.", dim=True)
