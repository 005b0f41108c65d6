"""This worktree's generated repo-map, and how its last build went. The hook imports this."""

from __future__ import annotations

import os
import time

from hardwon.core.errors import HardwonError
from hardwon.core.item import Item
from hardwon.core.text import digest
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Final, Literal

    from hardwon.store.layout import Layout

NAME = "repo-map"
SETTING: Final = "profile.repo_map"
DESCRIPTION = "The main folders, entry points and most-referenced symbols. Generated."
MAX_TOKENS = 1500
_DAY = 24 * 3600


class RepoMap:
    __slots__ = ("path", "text", "built", "tree", "error")

    def __init__(self, layout: Layout) -> None:
        self.path = os.path.join(layout.local, f"{NAME}.md")
        try:
            self.text = files.read_text(self.path, MAX_TOKENS * 4).strip()
        except (HardwonError, OSError):
            self.text = ""
        state = files.read_state(_state_path(layout))
        self.built: float | None = state.get("built") if self.text else None
        self.tree: str | None = state.get("tree")  # A digest of the work tree that it was built from.
        self.error: str | None = state.get("error")  # Of the last build. An earlier map stays in use.

    @property
    def state(self) -> Literal["failed", "built", "pending"]:
        if self.error:
            return "failed"
        return "built" if self.text else "pending"

    @property
    def is_old(self) -> bool:
        return self.built is None or not 0 <= time.time() - self.built < _DAY

    def item(self) -> Item:
        version = digest(self.text)
        known = {"id": NAME, "name": NAME, "heading": NAME, "description": DESCRIPTION, "body": self.text}
        known |= {"kind": "skill", "status": "admitted", "scope": "repo", "severity": "prefer", "native": ""}
        known |= {"version": version, "twin": version, "location": f"`hardwon skill show {NAME} --text`"}
        return Item(known.get(name) for name in Item.__slots__)

    def to_json(self) -> dict[str, Any]:
        built = self.built and time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self.built))
        return {"state": self.state, "built": built, "error": self.error, "text": self.text or None}


def save_map(layout: Layout, text: str, tree: str) -> None:
    files.write_atomically(RepoMap(layout).path, text.encode(errors="replace"), durable=False)
    files.write_state(_state_path(layout), {"built": time.time(), "tree": tree})


def save_failure(layout: Layout, cause: str) -> None:
    files.write_state(_state_path(layout), files.read_state(_state_path(layout)) | {"error": cause})


def _state_path(layout: Layout) -> str:
    return os.path.join(layout.local, f"{NAME}.json")
