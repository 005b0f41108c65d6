"""The repository's paths that a tool call is about."""

from __future__ import annotations

import os

from hardwon.agents.event import MAX_COMMAND_CHARS
from hardwon.core.text import well_formed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hardwon.agents.event import Event
    from hardwon.store.layout import Layout

_MOST_PATHS = 50


def touched_paths(layout: Layout, event: Event) -> list[str]:
    named = [*event.reads, *(path for edit in event.edits for path in (edit.target, edit.path))]
    if event.commands:
        from hardwon.core.shell.commands import named_paths

        words = (word for command in event.commands for word in named_paths(command[:MAX_COMMAND_CHARS]))
        named += filter(None, (_existing(event.cwd, word) for word in words))
    return inside(layout, event, named)[:_MOST_PATHS]


def inside(layout: Layout, event: Event, paths: Iterable[str]) -> list[str]:
    found = (layout.relative(well_formed(path), event.cwd) for path in paths if "\0" not in path)
    return list(dict.fromkeys(filter(None, found)))


def _existing(cwd: str, word: str) -> str | None:
    """A word is a path if it exists. `src/*.py` is one if its folder does."""
    anchor = os.path.dirname(word.partition("*")[0]) if "*" in word else word
    return word if anchor and os.path.exists(os.path.join(cwd, anchor)) else None
