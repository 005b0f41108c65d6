"""The items that went into a brief, and what became of them. It stays in the git folder, for its owner's eyes.

An answer may come from another process, days later. This is what its `from` is checked against, and where a card
finds a person's words. Nothing that is pushed, packaged or exported reads it.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter, ValidationError

from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed
from hardwon.learn.by_model.source import Item
from hardwon.store.layout import Layout
from hardwon.system import files
from hardwon.system.locks import Locked


@dataclass(slots=True)
class HandedOut:
    items: dict[str, Item] = field(default_factory=dict)  # By key.
    seen: set[str] = field(default_factory=set)  # Keys that a model has answered.
    # The keys in each printed brief that has no answer yet. An answer about one of them covers them all.
    open_briefs: list[set[str]] = field(default_factory=list)
    grounds: dict[str, list[str]] = field(default_factory=dict)  # The keys that a lesson rests on, by its id.


_FORMAT = TypeAdapter(HandedOut)
_MOST_OPEN_BRIEFS = 20


def read_handed_out(layout: Layout) -> HandedOut:
    """Empty when missing or damaged: the next brief hands the items out again."""
    try:
        with open(_path(layout), "rb") as file:
            return _FORMAT.validate_json(file.read())
    except (OSError, ValidationError):
        return HandedOut()


def seen_keys(layout: Layout) -> set[str]:
    return read_handed_out(layout).seen


def hand_out(layout: Layout, items: Sequence[Item]) -> None:
    """Lets drafts cite these."""
    kept = {item.key: _as_kept(item) for item in items if item.source != "rules"}  # Rules are in their files.
    if not kept:
        return
    with _changing(layout) as state:
        state.items |= kept
        # A newer brief takes an item over. The older one may never have been read.
        state.open_briefs = [rest for keys in state.open_briefs if (rest := keys - kept.keys())]


def await_answer(layout: Layout, keys: Collection[str]) -> None:
    """The first answer that cites one of these makes them all seen."""
    if not keys:
        return
    with _changing(layout) as state:
        state.open_briefs = [*state.open_briefs, set(keys)][-_MOST_OPEN_BRIEFS:]


def note_answered(layout: Layout, keys: Collection[str], lesson: str | None = None) -> None:
    """`lesson` is the id of the one that rests on them."""
    if not keys:
        return
    with _changing(layout) as state:
        state.seen.update(keys, *(brief for brief in state.open_briefs if not brief.isdisjoint(keys)))
        state.open_briefs = [brief for brief in state.open_briefs if brief.isdisjoint(keys)]
        if lesson:
            state.grounds[lesson] = list(dict.fromkeys([*state.grounds.get(lesson, ()), *keys]))


def items_behind(layout: Layout, lesson: str) -> list[Item]:
    state = read_handed_out(layout)
    return [state.items[key] for key in state.grounds.get(lesson, ()) if key in state.items]


def _as_kept(item: Item) -> Item:
    def clean(texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(well_formed, texts))

    return replace(
        item,
        shown={},
        origins=clean(item.origins),
        at=well_formed(item.at),
        words=redact(well_formed(item.words)),
        link=well_formed(item.link),
        paths=clean(item.paths),
        names=clean(item.names),
    )


@contextmanager
def _changing(layout: Layout) -> Iterator[HandedOut]:
    path = _path(layout)
    with Locked(f"{path}.lock"):
        state = read_handed_out(layout)
        yield state
        files.write_atomically(path, _FORMAT.dump_json(state), mode=0o600)


def _path(layout: Layout) -> str:
    return os.path.join(layout.shared, "handed-out.json")
