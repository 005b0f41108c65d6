"""The environment that an admin edits. What a scan finds, and what is trusted, is each device's own."""

from __future__ import annotations

from typing import Any

from hardwon.core.errors import RefusedError
from hardwon.server.place import OnServer
from hardwon.web.local import profile as local


class Data(OnServer, local.Data):
    def profile(self) -> dict[str, Any]:
        found = super().profile()
        return found | {
            "protected": [each | {"files": None} for each in found["protected"]],
            "recipe": found["recipe"] and found["recipe"] | {"trusted": None},
        }

    def scan(self) -> None:
        raise RefusedError("The server has no source code to scan.", "Scan in a clone.")

    def to_trust(self) -> dict[str, Any]:
        return {"commands": {}, "seen": ""}

    def trust(self, seen: str) -> list[str]:
        raise RefusedError(
            "The server runs no command, so it trusts none.", "Run `hardwon trust` on a device."
        )
