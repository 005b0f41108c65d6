"""Many commits' changes, streamed through one git process."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from hardwon.core.errors import GitError
from hardwon.system.git.changes import commit_of
from hardwon.system.git.run import ask, command, environment, git

Progress = Callable[[int, int], None]  # Commits done, and in all.
_PROGRESS_STEP = 20
_MOST_FAILURES = 100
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
    readable: bool = True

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
    cut = shallow_boundary(root).intersection(listed[:limit])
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
    """Each commit with its changes to these paths. A merge has none of its own.

    The commits are named one by one, so a pathspec prunes no branch, and no diff setting of the user's applies.
    """
    options = (
        "--stdin",
        "--always",
        "--root",
        "-r",
        "-z",
        "--raw",
        "--patch",
        "--full-index",
        "--no-abbrev",
        "-M",
    )
    layout = ("--format=%n%x01%H%x00%as%x00%s%x00", "--encoding=UTF-8", f"--unified={context}")
    argv = command(root, "diff-tree", *options, *layout, "--", *pathspecs)
    for done, commit in enumerate(_past_failures(argv, commits)):
        if progress and done % _PROGRESS_STEP == 0:
            progress(done, len(commits))
        yield commit
    if progress:
        progress(len(commits), len(commits))


def _past_failures(argv: list[str], commits: Sequence[str]) -> Iterator[Logged]:
    """Git dies at an object that it lacks, as in a partial clone. Then only that commit is lost."""
    done = failures = 0
    alone = False
    while done < len(commits):
        try:
            for commit in _logged(argv, commits[done : done + 1 if alone else None]):
                done += 1
                yield commit
            if not alone:
                return
        except GitError:
            failures += 1
            if failures > _MOST_FAILURES:
                raise
            if alone:
                yield Logged(commits[done], "", "", b"", readable=False)
                done += 1
        alone = not alone


def _logged(argv: list[str], commits: Sequence[str]) -> Iterator[Logged]:
    with tempfile.TemporaryFile() as ids, tempfile.TemporaryFile() as errors:
        ids.write("".join(f"{id}\n" for id in commits).encode())
        ids.seek(0)
        env = environment(GIT_FLUSH="0")
        last = b""  # Known to be whole only once more follows, or git ends well.
        with subprocess.Popen(argv, stdin=ids, stdout=subprocess.PIPE, stderr=errors, env=env) as process:
            assert process.stdout
            for record in _records(process.stdout):
                if last:
                    yield _parsed(last)
                last = record
        if process.returncode:
            errors.seek(0)
            words = " ".join(errors.read(400).decode(errors="replace").split())
            raise GitError(f"Git could not read the history: {words}.", "Fetch it, or run `git fsck`.")
    if last:
        yield _parsed(last)


def _parsed(record: bytes) -> Logged:
    id, date, subject, diff = record.split(b"\0", 3)
    return Logged(id.decode(), date.decode(), subject.decode(errors="replace"), diff)


def _records(pipe: IO[bytes]) -> Iterator[bytes]:
    pending = bytearray()
    while chunk := os.read(pipe.fileno(), 1 << 20):
        searched = max(len(pending) - 1, 0)
        pending += chunk
        if (last := pending.rfind(_MARK, searched)) >= 0:
            yield from bytes(pending[:last]).split(_MARK)
            del pending[: last + len(_MARK)]
    yield bytes(pending)


def shallow_boundary(root: str) -> set[str]:
    try:
        with open(os.path.join(root, ask(root, "rev-parse", "--git-path", "shallow") or ""), "rb") as file:
            return set(file.read().decode().split())
    except OSError:
        return set()


@dataclass(frozen=True, slots=True)
class Touch:
    id: str
    time: int
    subject: str
    paths: tuple[str, ...]


def touches(root: str, revision: str, most: int, paths: Iterable[str] = ()) -> list[Touch]:
    """Newest first, without merges. With `paths`, only the commits that touched one, and only those paths."""
    options = ("-z", "--name-only", "--no-renames", "--no-merges", "--topo-order", "--no-show-signature")
    given = "".join(f"{line}\n" for line in (revision, "--", *(f":(literal){path}" for path in paths)))
    try:
        log = git(
            root, "log", *options, f"-{most}", "--format=%x01%H %ct %s", "--stdin", input=os.fsencode(given)
        )
    except GitError:  # No commit yet.
        return []
    found = []
    for record in os.fsdecode(b"\0" + log).split("\0\x01")[1:]:
        header, *names = record.split("\0")
        id, time, subject = header.split(" ", 2)
        found.append(Touch(id, int(time), subject, tuple(name.removeprefix("\n") for name in names if name)))
    return found
