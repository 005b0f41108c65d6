"""Working notes on an attempt's current turn, which its next turn replaces. The hook imports this.

They are no receipts: nothing folds them into the ledger. Like receipts, they hold no text of any file.
Times are the file system's own, in nanoseconds, so that they compare with a file's on any mount.

The notes say when each call ran. Before a turn's first call that could write, and before each that runs git, the
hook also notes fingerprints of the matches that others left uncommitted. The stop compares the work with the
newest commit that the turn did not make, and `guards/origins.py` drops the hits that were somewhere before.
"""

from __future__ import annotations

import os
import time

from hardwon.core import quick_json
from hardwon.core.text import digest
from hardwon.store.layout import user_folder
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypedDict

    from hardwon.store.layout import Layout

    class Begun(TypedDict):
        kind: Literal["begun"]
        at: int
        since: str  # The same moment, as receipts write it.
        head: str | None
        dirty: list[str]  # An outline of the uncommitted files.
        without_records: bool
        prompted: bool  # False where a call reached this repository from outside.

    class Prompted(TypedDict):
        """A person spoke before the turn's work was judged."""

        kind: Literal["prompted"]
        at: int

    class Called(TypedDict):
        """A call that could write any file is about to run."""

        kind: Literal["called"]
        at: int
        call: str
        named: list[str]
        git: Literal["no", "also", "only"]
        lasting: bool  # It may go on after it has returned.

    class Returned(TypedDict):
        kind: Literal["returned"]
        at: int
        call: str

    class Wrote(TypedDict):
        """What an edit, or a call that named the file, put there."""

        kind: Literal["wrote"]
        path: str
        was: int  # When the file had last changed before.
        lines: str  # Line hashes, joined.
        hits: str  # Those of the lines that a guard matched.

    class Removed(TypedDict):
        """Matches that an edit took out, perhaps to put them elsewhere."""

        kind: Literal["removed"]
        path: str
        matches: dict[str, list[str]]  # Fingerprints, by lesson.

    class Shelved(TypedDict):
        """Others' uncommitted matches that a file lacks after git has rewritten it."""

        kind: Literal["shelved"]
        path: str
        matches: list[str]  # Fingerprints.

    class Arrived(TypedDict):
        """The matches of a file as git left it, before the attempt wrote to it."""

        kind: Literal["arrived"]
        path: str
        matches: list[str]  # Fingerprints.

    class Looked(TypedDict):
        """Uncommitted work that is not the attempt's."""

        kind: Literal["looked"]
        at: int
        matches: dict[str, dict[str, list[str]]]  # Fingerprints, by path and lesson.
        lines: dict[str, str]  # Line hashes of as many files as there was room for.
        protected: dict[str, str]  # A digest of each such file.
        dirty: list[str]  # An outline of all the files.
        unread: list[str]  # An outline of those whose matches are not known.
        named: list[str]  # Those that the next call names. Their matches are known, whatever the outline.
        scripted: list[str]  # An outline of the attempt's own files that a program other than git wrote.

    class GitSeen(TypedDict):
        kind: Literal["git"]
        stamp: str
        mark: str  # Where HEAD's reflog stood.
        made: list[str]  # Commits that the attempt's calls created.
        stashed: list[str]  # Stashes that they created.
        held: list[str]  # Tips and stashes that are not theirs.

    class Stopped(TypedDict):
        kind: Literal["stopped"]
        at: int
        carried: dict[str, str]  # By top folder: the first path that there was no time for.
        sent_back: bool

    Note = (
        Begun
        | Prompted
        | Called
        | Returned
        | Wrote
        | Removed
        | Shelved
        | Arrived
        | Looked
        | GitSeen
        | Stopped
    )

_MOST_STORED = 100  # Attempts. Not every client says that one has ended.


class TurnLog:
    """Never raises: a failure to record must change no answer."""

    def __init__(self, layout: Layout, attempt: str) -> None:
        home = layout.local if layout.is_writable else os.path.join(layout.spare, layout.worktree)
        self._folder = os.path.join(home, "turns")
        self.path = os.path.join(self._folder, digest(attempt, 16))

    def now(self) -> int:
        return folder_time(self._folder)

    def begin(self, note: Begun) -> None:
        _write(self.path, os.O_CREAT | os.O_TRUNC, note)
        delete_oldest(self._folder)

    def add(self, note: Note) -> None:
        """Does nothing until a turn has begun."""
        _write(self.path, os.O_APPEND, note)

    def read(self) -> list[Note]:
        return _read(self.path)

    def of_others(self, since: int) -> list[list[Note]]:
        """The notes of the other attempts that have been at work in this tree."""
        paths = (os.path.join(self._folder, name) for name in files.names_in(self._folder))
        return [_read(path) for path in paths if path != self.path and changed_at(path) >= since]

    def remove(self) -> None:
        _remove(self.path)


def folder_time(folder: str) -> int:
    """Now, by the clock of the folder's file system."""
    try:
        os.makedirs(folder, exist_ok=True)
        os.utime(folder)
        return os.stat(folder).st_mtime_ns
    except OSError:
        return time.time_ns()


def changed_at(path: str) -> int:
    """0 if there is no such file. Unlike the time of modification, `mv` and `cp -p` cannot keep this one."""
    try:
        return change_time(os.lstat(path))
    except (OSError, ValueError):
        return 0


def change_time(found: os.stat_result) -> int:
    # On Windows, ctime is the time of creation.
    return max(found.st_ctime_ns, found.st_mtime_ns) if os.name == "nt" else found.st_ctime_ns


def note_visit(attempt: str, root: str) -> None:
    """A stop names only the folder where the agent stands, which need not be where it worked."""
    if root not in visited_roots(attempt):
        try:
            os.makedirs(_visits_folder(), exist_ok=True)
            with open(_visits_file(attempt), "ab") as file:
                file.write(os.fsencode(root) + b"\0")
        except OSError:
            pass
        delete_oldest(_visits_folder())


def visited_roots(attempt: str) -> list[str]:
    try:
        with open(_visits_file(attempt), "rb") as file:
            return os.fsdecode(file.read()).split("\0")[:-1]
    except OSError:
        return []


def _visits_folder() -> str:
    return os.path.join(user_folder(), "visits")


def _visits_file(attempt: str) -> str:
    return os.path.join(_visits_folder(), digest(attempt, 16))


def _write(path: str, flags: int, note: Note) -> None:
    # The leading newline ends whatever a killed writer left half written.
    line = b"\n" + quick_json.dumps(note, compact=True).encode()
    try:
        descriptor = os.open(path, os.O_WRONLY | flags, 0o666)
        try:
            os.write(descriptor, line)
        finally:
            os.close(descriptor)
    except OSError:
        pass


def _read(path: str) -> list[Note]:
    """Empty unless the turn's beginning is on record."""
    try:
        with open(path, "rb") as file:
            lines = file.read().split(b"\n")
    except OSError:
        return []
    notes: list[Note] = []
    for line in lines:
        if line.startswith(b'{"kind":'):
            try:
                notes.append(quick_json.loads(line))
            except ValueError:
                continue
    return notes if notes and notes[0]["kind"] == "begun" else []


def delete_oldest(folder: str) -> None:
    names = files.names_in(folder)
    if len(names) > 1.5 * _MOST_STORED:  # Most calls are spared the stats.
        paths = sorted((os.path.join(folder, name) for name in names), key=changed_at)
        for path in paths[:-_MOST_STORED]:
            _remove(path)


def _remove(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:
        pass
