"""The files that changed during a turn, whatever wrote them."""

from __future__ import annotations

import os

from hardwon.core.errors import HardwonError
from hardwon.core.text import source_text, well_formed
from hardwon.git.status import last_arrival, status
from hardwon.guards.judge import MAX_FILE_BYTES
from hardwon.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hardwon.git.changes import Blobs
    from hardwon.store.layout import Layout


class Turn:
    def __init__(self, layout: Layout, baseline: dict[str, Any], dirty: dict[str, Any]) -> None:
        self._root = layout.root
        self._dirty = dirty
        self.head, self._blobs = status(layout.root)
        # What a pull or a checkout brought is not the attempt's work. Its own commits are.
        base = last_arrival(layout.git_dir, baseline["reflog"]) or baseline.get("head")
        if self.head and base != self.head:
            from hardwon.git.changes import between, empty_tree

            committed = between(layout.root, base or empty_tree(layout.root), self.head)
            self._blobs |= {change.path: change.before for change in committed}
        self._stamps = {path: files.stamp(os.path.join(layout.root, path)) for path in self._blobs}
        self.changed = {
            path: stamp
            for path, stamp in sorted(self._stamps.items())
            if stamp != dirty.get(path, [None])[0] and well_formed(path) == path
        }

    def differs(self, path: str) -> bool:
        """From the commit that the turn began on."""
        return path in self._blobs

    def sides(self, blobs: Blobs, path: str) -> tuple[str, str] | None:
        """None for a link or a binary file. Raises HardwonError where it cannot be told what changed."""
        file = os.path.join(self._root, path)
        if os.path.islink(file) or not os.path.isfile(file):
            return None
        if self._dirty.get(path, [None, ""])[1] is None:
            raise HardwonError("It had too many uncommitted lines to tell which are new.", "Commit them.")
        after = source_text(files.read_bytes(file, MAX_FILE_BYTES))
        blob = self._blobs[path] or self._moved_from(path)
        before = source_text(blobs.read(blob, 2 * MAX_FILE_BYTES) or b"") if blob else ""
        return None if after is None else (before or "", after)

    def earlier_lines(self, path: str) -> set[str]:
        """Hashes of the lines that a dirty file already had."""
        return split_hashes(self._dirty.get(path, [None, ""])[1] or "")

    def _moved_from(self, path: str) -> str | None:
        name = os.path.basename(path)
        gone = (old for old, stamp in self._stamps.items() if not stamp and os.path.basename(old) == name)
        return next((self._blobs[old] for old in gone), None)


def split_hashes(joined: str) -> set[str]:
    return {joined[at : at + 8] for at in range(0, len(joined), 8)}
