"""Many commits' changes, streamed through one git process."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from hardwon.core.errors import GitError
from hardwon.git.changes import commit_of
from hardwon.git.run import ask, command, environment, git

Progress = Callable[[int, int], None]  # Commits done, and in all.
_PROGRESS_STEP = 20
_MARK = b"\n\x01"  # No line of a patch starts with it.
_BLOBS = re.compile(rb"\nindex (\w+)\.\.(\w+)")


@dataclass(frozen=True, slots=True)
class Span:
    """The commits to look at."""

    head: str
    commits: tuple[str, ...]  # Parents before their children.
    ends: str | None  # Why there is history that is not among them.


@dataclass(frozen=True, slots=True)
class FileChange:
    old_path: str
    path: str
    before: str | None  # A blob; None where there is no regular file.
    after: str | None
    patch: bytes | None  # Its hunks. None for a file that git takes for binary.


@dataclass(frozen=True, slots=True)
class Logged:
    id: str
    date: str  # YYYY-MM-DD.
    subject: str
    diff: bytes

    def changes(self) -> Iterator[FileChange]:
        listing, _, text = self.diff.lstrip(b"\0\n").partition(b"\0\0")
        patches: dict[tuple[str, str], bytes | None] = {}
        for patch in text.split(b"\ndiff --git "):
            header, opening, hunks = patch.partition(b"\n@@ ")
            if blobs := _BLOBS.search(header):
                binary = b"\nBinary files " in header
                patches[blobs[1].decode(), blobs[2].decode()] = None if binary else opening + hunks
        fields = iter(os.fsdecode(listing).split("\0"))
        for entry in filter(None, fields):
            old_mode, mode, before, after, status = entry[1:].split()
            old_path = next(fields)
            yield FileChange(
                old_path,
                next(fields) if status[0] == "R" else old_path,
                before if old_mode.startswith("100") else None,
                after if mode.startswith("100") else None,
                patches.get((before, after), b"" if before == after else None),
            )


def newest_commits(root: str, limit: int) -> Span:
    head = commit_of(root, "HEAD")
    listed = git(root, "rev-list", "--topo-order", f"--max-count={limit + 1}", head, "--").decode().split()
    ends = f"Only the newest {limit:,} commits were looked at." if listed[limit:] else None
    # Git shows a shallow clone's oldest commits as adding every file.
    cut = _shallow_boundary(root).intersection(listed[:limit])
    if cut:
        where = next(id for id in reversed(listed) if id in cut)[:10]
        ends = f"This is a shallow clone: history ends at {where}. `git fetch --unshallow` brings the rest."
    return Span(head, tuple(id for id in reversed(listed[:limit]) if id not in cut), ends)


def stream(
    root: str,
    commits: Sequence[str],
    pathspecs: Sequence[str] = (),
    *,
    context: int = 0,
    progress: Progress | None = None,
) -> Iterator[Logged]:
    """Those that change one of the paths. A merge has no change of its own.

    The commits are named one by one, so a pathspec prunes no branch, and no diff setting of the user's applies.
    """
    options = ("--stdin", "--root", "-r", "-z", "--raw", "--patch", "--full-index", "--no-abbrev", "-M")
    layout = ("--format=%n%x01%H%x00%as%x00%s%x00", "--encoding=UTF-8", f"--unified={context}")
    argv = command(root, "diff-tree", *options, *layout, "--", *pathspecs)
    places = {id: place for place, id in enumerate(commits)}
    report, reported = progress or (lambda done, total: None), -_PROGRESS_STEP
    with tempfile.TemporaryFile() as ids, tempfile.TemporaryFile() as errors:
        ids.write("".join(f"{id}\n" for id in commits).encode())
        ids.seek(0)
        env = environment(GIT_FLUSH="0")
        with subprocess.Popen(argv, stdin=ids, stdout=subprocess.PIPE, stderr=errors, env=env) as process:
            assert process.stdout
            for record in filter(None, _records(process.stdout)):
                id, date, subject, diff = record.split(b"\0", 3)
                if (done := places[id.decode()]) >= reported + _PROGRESS_STEP:
                    report(reported := done, len(commits))
                yield Logged(id.decode(), date.decode(), subject.decode(errors="replace"), diff)
        if process.returncode:
            errors.seek(0)
            words = " ".join(errors.read(400).decode(errors="replace").split())
            raise GitError(f"Git could not read the history: {words}", "Fetch it, or run `git fsck`.")
    report(len(commits), len(commits))


def _records(pipe: IO[bytes]) -> Iterator[bytes]:
    pending = bytearray()
    while chunk := os.read(pipe.fileno(), 1 << 20):
        searched = max(len(pending) - 1, 0)
        pending += chunk
        if (last := pending.rfind(_MARK, searched)) >= 0:
            yield from bytes(pending[:last]).split(_MARK)
            del pending[: last + len(_MARK)]
    yield bytes(pending)


def _shallow_boundary(root: str) -> set[str]:
    try:
        with open(os.path.join(root, ask(root, "rev-parse", "--git-path", "shallow") or "")) as file:
            return set(file.read().split())
    except OSError:
        return set()
