"""What a ledger answers, whether it is a device's file or a project's rows on a server."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from hardwon.core.errors import HardwonError, NextAction, NotFoundError
from hardwon.store.event_types import EventData, Kind
from hardwon.store.ledger.events import Fact

AFTER_ALL = chr(0x10FFFF)


@dataclass(frozen=True, slots=True)
class Recorded:
    seq: int
    id: str
    at: str
    kind: Kind
    attempt: str | None
    lesson: str | None
    version: str | None
    data: EventData


class Feed(Protocol):
    """Events with distinct ids, numbered as they arrived. A range is `after < number <= upto`."""

    def last(self) -> int: ...

    def id_at(self, position: int) -> str | None: ...

    def attempts(self, kinds: Sequence[Kind], after: int, upto: int) -> Iterable[str]:
        """Those with an event of one of these kinds."""

    def facts_of(self, attempt: str, kinds: Sequence[Kind], upto: int) -> Iterable[Fact]: ...

    def findings(self, kinds: Sequence[Kind], after: int, upto: int) -> Iterable[Fact]:
        """Events of these kinds, and each `guard-ran` that has a hit and no attempt."""

    def tallies(
        self, kinds: Sequence[Kind], after: int, upto: int
    ) -> Iterable[tuple[str, str, str, int, int]]:
        """Lesson, version, kind, receipts, and the tokens of those that are `delivered`."""

    def named(self, ids: Sequence[str]) -> list[Fact]:
        """Oldest first."""


class Pages(Protocol):
    def use_counts(self, lessons: Sequence[str]) -> dict[str, tuple[int, int]]:
        """For each lesson, how often a hook delivered it, and how many attempts cited it."""

    def root_attempts(self) -> list[str]:
        """Newest first. A child whose parent was never recorded stands alone."""

    def families(self, ids: Sequence[str]) -> list[dict[str, Any]]:
        """These attempts, each followed by its children, with the number of `lessons` for each kind."""


class Ledger(Protocol):
    @property
    def feed(self) -> Feed: ...

    @property
    def pages(self) -> Pages: ...

    def events(
        self,
        kinds: Sequence[Kind] = (),
        *,
        attempt: str | None = None,
        lesson: str | None = None,
        newest: int | None = None,
    ) -> list[Recorded]:
        """Oldest first; with `newest`, that many, newest first. A `guard-ran` is about the lessons that fired."""

    def runs_that_fired(self) -> list[Recorded]:
        """The `guard-ran` receipts with a hit, oldest first."""

    def count(
        self, kinds: Sequence[Kind], *, attempt: str | None = None, lesson: str | None = None
    ) -> int: ...

    def tokens_injected(self) -> int: ...

    def attempts_with(self, kinds: Sequence[Kind], lesson: str) -> set[str]: ...

    def starts(self) -> list[tuple[str, str, str | None]]:
        """Id, start and workflow of each attempt."""

    def children(self, attempt: str) -> list[str]: ...

    def attempts(self) -> dict[str, dict[str, Any]]:
        """All that is known of each, oldest first: `started`, `agent`, `model`, `parent` and so on."""

    def attempts_among(self, ids: Sequence[str]) -> dict[str, dict[str, Any]]: ...

    def attempt(self, prefix: str) -> dict[str, Any]: ...

    def ever_said(self, field: str) -> list[tuple[str | None, Any]]:
        """Of each `attempt` event, oldest first: its attempt and one of its fields."""


def only_attempt(prefix: str, found: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    """Of those whose ids start so."""
    if not (prefix and found):
        raise NotFoundError(
            f"No attempt has the id `{prefix}`.",
            NextAction("See `hardwon receipt list`.", page="See the attempts under Delivery."),
        )
    if prefix not in found and len(found) > 1:
        raise HardwonError(f"`{prefix}` starts {len(found)} attempts' ids.", "Give more of the id.")
    return found.get(prefix) or next(iter(found.values()))


def as_families(
    ids: Sequence[str], found: Mapping[str, dict[str, Any]], counts: Iterable[Sequence[Any]]
) -> list[dict[str, Any]]:
    """`found` has those attempts and their children; `counts` has attempt, kind and number of lessons."""
    rows: dict[str, dict[str, Any]] = {
        id: {"parent": None, **attempt, "lessons": {}} for id, attempt in found.items()
    }
    for id, kind, count in counts:
        rows[id]["lessons"][kind] = count
    children = defaultdict(list)
    for attempt in rows.values():
        children[attempt["parent"]].append(attempt)
    return [each for id in ids for each in (rows[id], *children[id])]
