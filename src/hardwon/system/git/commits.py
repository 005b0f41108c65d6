"""One commit, with the text of each file before and after it."""

from __future__ import annotations

from dataclasses import dataclass

from hardwon.core.errors import HardwonError
from hardwon.core.text import counted, source_text
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.changes import between, commit_of
from hardwon.system.git.run import git

MAX_FILES = 200
_MAX_BYTES = 1024 * 1024


@dataclass(frozen=True, slots=True)
class ChangedFile:
    path: str
    before: str  # Empty for a new file.
    after: str


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    parent: str  # What it is compared with: the first parent.
    subject: str
    body: str
    author: str
    date: str  # ISO 8601.
    files: tuple[ChangedFile, ...]  # Added and changed text files.
    unread: tuple[str, ...] = ()  # A sentence for each file that was not looked at.


def read_commit(root: str, revision: str) -> Commit:
    id = commit_of(root, revision)
    layout = "--format=%P%x00%an <%ae>%x00%aI%x00%s%x00%b"
    shown = git(root, "log", "-1", "--no-show-signature", "--encoding=UTF-8", layout, id, "--")
    parents, author, date, subject, body = shown.decode(errors="replace").split("\0", 4)
    if not parents:
        raise _no_parent(root, id)
    parent = parents.split()[0]
    if parents.split()[1:] and subject.startswith("Merge ") and not body.strip():
        # Git's own message names only a branch. That branch's last commit says what was done.
        options = ("-1", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%s%n%n%b")
        body = git(root, "log", *options, f"{parent}..{id}", "--").decode(errors="replace")
    changes = [change for change in between(root, parent, id) if change.before != change.after]
    files, unread = [], []
    with Blobs(root) as blobs:
        for change in changes[:MAX_FILES]:
            sides = [blobs.read(blob, _MAX_BYTES) if blob else b"" for blob in (change.before, change.after)]
            before, after = (None if side is None else source_text(side) for side in sides)
            if before is None or after is None:
                cause = "larger than 1 MB" if None in sides else "binary"
                unread.append(f"{change.path} was not looked at: it is {cause}.")
            else:
                files.append(ChangedFile(change.path, before, after))
    if rest := changes[MAX_FILES:]:
        unread.append(f"Only the first {MAX_FILES} files were looked at, not {counted(len(rest), 'other')}.")
    return Commit(id, parent, subject, body.strip(), author, date, tuple(files), tuple(unread))


def has_history(root: str, commit: Commit, commits: int) -> bool:
    """Whether at least so many commits came before it."""
    return int(git(root, "rev-list", "--count", f"--max-count={commits}", commit.parent, "--")) >= commits


def _no_parent(root: str, id: str) -> HardwonError:
    # At a shallow clone's boundary git hides the parents, but the object still names them.
    if b"\nparent " in git(root, "cat-file", "commit", id).partition(b"\n\n")[0]:
        return HardwonError(
            f"This shallow clone does not have the commit before {id[:10]}.",
            "Run `git fetch --deepen=1`, or `git fetch --unshallow`.",
        )
    return HardwonError(
        f"{id[:10]} is a root commit, so there is nothing before it to compare with.",
        "Name the commit that made the fix.",
    )
