"""Who needed a drafted lesson, and in what words. It is for a card on this device, and is in no JSON."""

from __future__ import annotations

from dataclasses import dataclass

from hardwon.core.actor import Actor
from hardwon.core.text import counted, shorten
from hardwon.learn.by_model.drafts import origins_of
from hardwon.learn.by_model.handed_out import items_behind
from hardwon.learn.by_model.source import Item
from hardwon.store.layout import Layout

_MOST_QUOTES = 5
_QUOTE_CHARS = 400


@dataclass(frozen=True, slots=True)
class Quote:
    words: str
    day: str
    paths: tuple[str, ...]
    link: str  # Empty unless it is a web address.


@dataclass(frozen=True, slots=True)
class Grounds:
    summary: str
    quotes: list[Quote]  # Newest first.
    more: int  # Quotes that are left out.


def grounds_of(layout: Layout, actor: Actor, lesson: str) -> Grounds | None:
    """None unless a transcript or a review lies behind it. An agent gets the counts alone."""
    items = items_behind(layout, lesson)
    attempts = origins_of([item for item in items if item.source == "transcripts"])
    pulls = origins_of([item for item in items if item.source == "reviews"])
    counts = [counted(len(it), noun) for it, noun in ((attempts, "attempt"), (pulls, "pull request")) if it]
    if not counts:
        return None
    worded = [] if actor.is_agent else [item for item in items if item.words]
    worded.sort(key=lambda item: item.at, reverse=True)
    quotes = [_quote(item) for item in worded[:_MOST_QUOTES]]
    return Grounds(f"Needed in {' and '.join(counts)}.", quotes, len(worded) - len(quotes))


def _quote(item: Item) -> Quote:
    link = item.link if item.link.startswith(("https://", "http://")) else ""
    return Quote(shorten(item.words, _QUOTE_CHARS), item.at[:10], item.paths, link)
