"""The stores that a workspace can be given in place of the files in its git folder. See `layout.Parts`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Protocol

from hardwon.store.ledger.protocol import Ledger


class HostedLedger(Protocol):
    def open(self) -> Ledger: ...

    def mark(self) -> str:
        """Changes when the ledger does."""

    def stored_text(self, name: str) -> str | None:
        """A text that an event names by its digest."""


class VectorStore(Protocol):
    path: str

    def read(self, digests: Iterable[str]) -> dict[str, bytes]: ...

    def write(self, vectors: Mapping[str, bytes], /) -> bool: ...


class HostedVectors(Protocol):
    seconds_per_search: float  # What one search spends on lessons that are not embedded yet.
    remedy: str  # What it says of those that are left.

    def open(self, model: str) -> VectorStore: ...


class HostedAssessment(Protocol):
    """Its host runs each pass, so that all readers see the same."""

    def path(self) -> str:
        """Of a copy of the last assessment. It is only read."""

    def repository(self) -> str | None:
        """As a report names it."""
