"""What a model can be asked about: a source, and its items."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from hardwon.core.text import counted, digest
from hardwon.learn.brief import Part, Way, data_line
from hardwon.store.workspace import Workspace

SourceName = Literal["rules", "fixes", "transcripts", "reviews"]

# Of the items in one batch. An endpoint may be a small model, and gets its brief twice.
_BATCH_CHARS: dict[Way, int] = {"shell": 240_000, "mcp": 240_000, "reply": 40_000}


@dataclass(frozen=True, slots=True)
class Item:
    """One thing that a draft can rest on. All but `shown` is kept on this device once it is handed out."""

    key: str  # From `item_key`. A rule has its own.
    source: SourceName
    shown: Mapping[str, object] = field(default_factory=dict)  # Its line of the brief, beside the key.
    origins: tuple[str, ...] = ()  # Its attempts, its pull request's URL, or its commit's whole id.
    at: str = ""  # UTC, as in ISO 8601.
    words: str = ""  # What a person wrote. A card shows it, and no lesson may quote it.
    link: str = ""
    paths: tuple[str, ...] = ()  # From the repository's root.
    names: tuple[str, ...] = ()  # Of people, which no lesson may hold.


def item_key(source: SourceName, identity: str) -> str:
    """Short, since a model has to copy it. `identity` is whatever names the item for good."""
    return source[0] + digest(identity, 10)


class Source(ABC):
    name: ClassVar[SourceName]
    noun: ClassVar[str]  # For one item.
    # Each item is drafted or declined. Otherwise most teach nothing, and an answer covers its whole brief.
    answers_each_item: ClassVar[bool] = False
    most_in_a_printed_brief: ClassVar[int | None] = None

    @abstractmethod
    def found(self, workspace: Workspace) -> Sequence[Item]:
        """Every item, in the brief's order. It is called often, so read them beforehand."""

    @abstractmethod
    def part(self, workspace: Workspace, items: Sequence[Item]) -> Part:
        """Its part of the brief for these items. `lines_of` writes them."""

    def waiting(self, workspace: Workspace) -> list[Item]:
        """Those that no model has answered."""
        from hardwon.learn.by_model.handed_out import seen_keys  # That module stores items.

        seen = seen_keys(workspace.layout)
        return [item for item in self.found(workspace) if item.key not in seen]

    def settled_by_silence(self, workspace: Workspace, items: Sequence[Item]) -> list[Item]:
        """Those that need not come again if a model says nothing about them."""
        return []

    def describe(self, items: Sequence[Item]) -> str:
        """Completes "This sends ..."."""
        return counted(len(items), self.noun)

    def most_in_a_batch(self, way: Way) -> int | None:
        return None

    def most_chars_in_a_batch(self, way: Way) -> int:
        return _BATCH_CHARS[way]

    def batches(self, items: Sequence[Item], way: Way) -> Iterator[list[Item]]:
        batch: list[Item] = []
        chars, most_chars = 0, self.most_chars_in_a_batch(way)
        for item in items:
            size = len(data_line(item.shown))
            if batch and (len(batch) == self.most_in_a_batch(way) or chars + size > most_chars):
                yield batch
                batch, chars = [], 0
            batch.append(item)
            chars += size
        if batch:
            yield batch


def lines_of(items: Sequence[Item]) -> list[Mapping[str, object]]:
    return [{"key": item.key, **item.shown} for item in items]
