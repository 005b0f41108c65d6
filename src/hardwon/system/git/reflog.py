"""Where HEAD has been, and which commits were created on the way. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core.errors import GitError
from hardwon.core.text import digest
from hardwon.system.git.run import begin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MOST_MOVES = 300
_MOST_TIPS = 10
_MOST_STASHES = 30
_MARK_MOVES = 3  # One move can be repeated within a second.


class Move:
    __slots__ = ("line", "commit", "subject", "created", "committed")

    def __init__(self, line: str) -> None:
        self.line = line
        self.commit, _, message, self.subject = line.split("\0", 3)
        # A command that creates a commit logs its subject. One that only goes to a commit says where.
        said = " ".join(message.partition(": ")[2].split())
        self.created = bool(said) and " ".join(self.subject.split()).startswith(said)
        self.committed = self.created and message.startswith("commit")  # Not by a rebase or a cherry-pick.


class Refs:
    """Asks git, so it does not matter how the repository keeps its references."""

    def __init__(self, root: str) -> None:
        log = ("log", "--walk-reflogs", "--no-show-signature", "--date=unix", f"-{_MOST_MOVES}")
        moves = begin(root, *log, "--format=%H%x00%gd%x00%gs%x00%s", "HEAD", "--")
        stashes = begin(root, "stash", "list", "--no-show-signature", "--format=%H", f"-{_MOST_STASHES}")
        newest = ("--sort=-committerdate", f"--count={_MOST_TIPS}")
        branches = begin(root, "for-each-ref", *newest, "--format=%(objectname)", "refs/heads")
        self._moves = [Move(line) for line in _lines(moves) if line.count("\0") >= 3]  # The newest first.
        self.stashes = _lines(stashes)
        self.branches = _lines(branches)

    def mark(self, skipped: int = 0) -> str:
        """Names a place in the reflog. Empty if git keeps none."""
        moves = self._moves[skipped : skipped + _MARK_MOVES]
        return digest("".join(move.line for move in moves)) if moves else ""

    def moves_since(self, mark: str) -> list[Move]:
        """None at all if the reflog has lost that place."""
        places = range(len(self._moves) + 1)
        return self._moves[: next((count for count in places if self.mark(count) == mark), 0)]


def refs_stamp(git_dir: str, common_dir: str) -> str:
    """Changes when HEAD moves or the stash does. It only spares git calls: no file is read."""
    found = []
    for folder in dict.fromkeys((git_dir, common_dir)):
        for name in ("HEAD", "logs/HEAD", "logs/refs/stash", "reftable/tables.list"):
            try:
                about = os.stat(os.path.join(folder, name))
            except OSError:
                continue
            found.append((name, about.st_size, about.st_mtime_ns, about.st_ino))
    return digest(repr(found))


def _lines(output: Callable[[], bytes]) -> list[str]:
    try:
        return output().decode(errors="replace").split("\n")[:-1]
    except GitError:  # There is no commit yet.
        return []
