"""How a client says which entries of ours belong in its settings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

HOOK_PROGRAM = "hardwon-hook"
TIMEOUT_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Wire:
    """An `item` of a JSON array or a `member` of a JSON object, under `keys`."""

    shape: Literal["item", "member"]
    path: str  # From the repository's root.
    keys: Sequence[str]
    value: Any


@dataclass(frozen=True, slots=True)
class Programs:
    """Our two programs as settings should name them: bare when on PATH, otherwise in full."""

    hook: str
    cli: str

    def hook_command(self, *args: str) -> str:
        """For a shell. A teammate without hardwon must see no error, and lose no tool."""
        import shlex

        return f"{shlex.join([self.hook, *args])} || exit 0"
