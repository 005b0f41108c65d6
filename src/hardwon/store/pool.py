"""What a server's working copy of a project has in place of a device's own stores."""

from __future__ import annotations

from typing import Protocol


class Pool(Protocol):
    """A layout with a pool has no source code and no history, so what depends on them is unknown."""

    @property
    def org_folder(self) -> str: ...
