"""What a server's working copy of a project has in place of a device's own stores."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Protocol

from hardwon.store.ledger.protocol import Ledger


class VectorStore(Protocol):
    path: str

    def read(self, digests: Iterable[str]) -> dict[str, bytes]: ...

    def write(self, vectors: Mapping[str, bytes], /) -> bool: ...


class Pool(Protocol):
    """A layout with a pool has no source code and no history, so what depends on them is unknown."""

    @property
    def org_folder(self) -> str: ...

    def repository(self) -> str | None:
        """As a report names it."""

    def ledger(self) -> Ledger: ...

    def ledger_mark(self) -> str: ...

    def kept_text(self, name: str) -> str | None: ...

    def vectors(self, model: str) -> VectorStore: ...

    def assessed_path(self) -> str:
        """Of a copy of the last assessment, whichever node ran it. It is only read."""
