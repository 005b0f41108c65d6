"""The files that changed during a turn, whatever wrote them."""

from __future__ import annotations

import os

from hardwon.core.changes import added_hashes
from hardwon.core.errors import GitError, HardwonError
from hardwon.core.joined_hashes import split_hashes
from hardwon.core.text import source_text, well_formed
from hardwon.git.status import moves_of_head
from hardwon.guards.judge import MAX_FILE_BYTES
from hardwon.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hardwon.git.blobs import Blobs
    from hardwon.git.status import Status
    from hardwon.store.layout import Layout


class Turn:
    def __init__(
        self, layout: Layout, baseline: dict[str, Any], dirty: dict[str, Any], status: Status
    ) -> None:
        self._root = layout.root
        self._dirty = dirty
        self.head, self._blobs = status
        self._renames: dict[str, str | None] = {}
        self._brought: dict[str, set[str]] = {}
        # What a pull or a checkout brought is not the attempt's work. Its own commits are, before or after.
        moves = moves_of_head(layout.git_dir, baseline["reflog"])
        last = max((at for at, (_, _, own) in enumerate(moves) if not own), default=-1)
        self._base = moves[last][1] if last >= 0 else baseline.get("head")
        self._add_committed(self._base, self.head)
        self._own_versions: dict[str, str | None] = {}
        for old, new, _ in reversed([move for move in moves[: max(last, 0)] if move[2]]):
            self._own_versions = self._add_committed(old, new) | self._own_versions
        self._stamps = {path: files.stamp(os.path.join(layout.root, path)) for path in self._blobs}
        self.changed = {
            path: stamp
            for path, stamp in sorted(self._stamps.items())
            if stamp != dirty.get(path, [None])[0] and well_formed(path) == path
        }

    def _add_committed(self, old: str | None, new: str | None) -> dict[str, str | None]:
        """Returns the new blob of each file."""
        if new is None or old == new:
            return {}
        from hardwon.git.changes import between, empty_tree

        committed = between(self._root, old if old and old.strip("0") else empty_tree(self._root), new)
        self._blobs |= {change.path: change.before for change in committed}
        self._renames |= {change.path: change.moved_from for change in committed}
        return {change.path: change.after for change in committed}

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
        before = _text(blobs, self._blobs[path] or self._blobs.get(self.moved_from(path) or ""))
        if path in self._own_versions:
            arrived, own = _text(blobs, f"{self._base}:{path}"), _text(blobs, self._own_versions[path])
            self._brought[path] = set(added_hashes(own, arrived))
        return None if after is None else (before, after)

    def earlier_lines(self, path: str) -> set[str]:
        """After `sides`: hashes of the lines that a dirty file already had, or that a pull brought."""
        return split_hashes(self._dirty.get(path, [None, ""])[1] or "") | self._brought.get(path, set())

    def moved_from(self, path: str) -> str | None:
        """Git does not pair a move that is not committed: the file's name does, or being the only one gone."""
        if self._blobs[path]:
            return self._renames.get(path)
        gone = [old for old, stamp in self._stamps.items() if not stamp and self._blobs[old]]
        named = [old for old in gone if os.path.basename(old) == os.path.basename(path)]
        return named[0] if named else gone[0] if len(gone) == 1 else None


def _text(blobs: Blobs, name: str | None) -> str:
    try:
        return source_text(blobs.read(name, 2 * MAX_FILE_BYTES) or b"") or "" if name else ""
    except GitError:  # The commit that arrived does not have the file.
        return ""
