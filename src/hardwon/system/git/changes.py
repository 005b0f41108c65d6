"""The two sides of each changed file."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from hardwon.core.errors import HardwonError
from hardwon.system.git.run import ask, git, split_paths


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    before: str | None  # A blob; None for a new file.
    after: str | None  # A blob; None when the file in the work tree is meant.
    moved_from: str | None = None


STAGED = "--cached"


@dataclass(frozen=True, slots=True)
class Span:
    old: str  # A commit, or the empty tree.
    new: str | None  # A commit, STAGED, or None for the work tree.

    @property
    def arguments(self) -> list[str]:
        return [self.old, self.new] if self.new else [self.old]


def commit_of(root: str, revision: str) -> str:
    """Also keeps a revision that starts with `-` from reaching git as an option."""
    usable = revision and not revision.startswith("-") and "\0" not in revision
    found = ask(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}") if usable else None
    if found is None or not found.isalnum():
        raise HardwonError(
            f"`{revision}` is no commit of this repository.",
            "Check it with `git log`; a shallow clone may need `git fetch --unshallow`.",
        )
    return found


def merge_base(root: str, one: str, other: str) -> str:
    if found := ask(root, "merge-base", commit_of(root, one), commit_of(root, other)):
        return found
    raise HardwonError(
        f"`{one}` and `{other}` have no commit in common here.",
        "In a shallow clone, run `git fetch --unshallow`.",
    )


def empty_tree(root: str) -> str:
    return git(root, "hash-object", "-t", "tree", "--stdin").decode().strip()


def span_of(root: str, *, staged: bool = False, base: str | None = None) -> Span:
    """From HEAD, or from where this branch left `base`, which may also be a range `A..B`."""
    if base is None:
        head = ask(root, "rev-parse", "--verify", "--quiet", "HEAD") or empty_tree(root)
        return Span(head, STAGED if staged else None)
    old, dots, new = base.replace("...", "..").partition("..")
    if not dots:
        return Span(merge_base(root, base, "HEAD"), None)
    return Span(merge_base(root, old or "HEAD", new or "HEAD"), commit_of(root, new or "HEAD"))


def changes_in(root: str, git_dir: str, span: Span) -> list[Change]:
    if span.new is None:
        return since(root, git_dir, span.old)
    with private_index(git_dir) as index:
        return _diff(root, "diff", *span.arguments, GIT_INDEX_FILE=index)


def touched_under(root: str, git_dir: str, span: Span, *folders: str) -> list[str]:
    """Tracked paths that were added, changed or deleted."""
    with private_index(git_dir) as index:
        options = ("--name-only", "-z", "--no-renames", *span.arguments, "--", *folders)
        return split_paths(git(root, "diff", *options, input=b"", GIT_INDEX_FILE=index))


def deleted_in(root: str, git_dir: str, span: Span) -> dict[str, str | None]:
    """The last blob of each file that is gone, also of one that was renamed."""
    with private_index(git_dir) as index:
        options = ("--no-renames", "--diff-filter=D", *span.arguments)
        gone = _diff(root, "diff", *options, deleted=True, GIT_INDEX_FILE=index)
    return {change.path: change.before for change in gone}


def blobs_under(root: str, git_dir: str, side: str, *folders: str) -> dict[str, str]:
    """The blob of each file in a commit, or of each that is staged."""
    if side != STAGED:
        rows = split_paths(git(root, "ls-tree", "-rz", side, "--", *folders))
    else:
        with private_index(git_dir) as index:
            rows = split_paths(git(root, "ls-files", "-sz", "--", *folders, input=b"", GIT_INDEX_FILE=index))
    entries = (row.split("\t", 1) for row in rows if row.startswith("100"))
    return {path: about.split()[1 if side == STAGED else 2] for about, path in entries}


def between(root: str, old: str, new: str) -> list[Change]:
    return _diff(root, "diff-tree", "-r", old, new)


def since(root: str, git_dir: str, base: str) -> list[Change]:
    """From a commit to the work tree, untracked files included."""
    with private_index(git_dir) as index:
        changes = _diff(root, "diff", base, GIT_INDEX_FILE=index, deleted=True)
    untracked = split_paths(git(root, "ls-files", "-z", "--others", "--exclude-standard"))
    # Git does not pair a file that was moved without `git mv`; its name does.
    gone = {os.path.basename(each.path): each for each in changes if each.after == _DELETED}
    not_deleted = [replace(each, after=None) for each in changes if each.after != _DELETED]
    olds = ((path, gone.get(os.path.basename(path))) for path in untracked)
    return not_deleted + [
        Change(path, old.before, None, old.path) if old else Change(path, None, None) for path, old in olds
    ]


@contextmanager
def private_index(git_dir: str) -> Iterator[str]:
    """A copy of git's index: even `diff` may rewrite the real one."""
    # `git commit -a` hands its hooks an index of its own.
    given = os.path.realpath(os.environ.get("GIT_INDEX_FILE") or os.devnull)
    source = given if os.path.dirname(given) == git_dir else os.path.join(git_dir, "index")
    with tempfile.TemporaryDirectory(prefix="hardwon-") as folder:
        copy = os.path.join(folder, "index")
        if os.path.exists(source):
            shutil.copy2(source, copy)  # Git compares each file's time with the index's.
        yield copy


_DELETED = "deleted"


def _diff(root: str, verb: str, *args: str, deleted: bool = False, **env: str) -> list[Change]:
    options = ("--raw", "-z", "--no-abbrev", "--find-renames", "--no-ext-diff", "--ignore-submodules")
    fields = iter(split_paths(git(root, verb, *options, *args, "--", input=b"", **env)))
    changes = []
    for header in fields:
        _, mode, before, after, status = header.split()
        moved_from = next(fields) if status[0] in "RC" else None
        path = next(fields)
        old, new = (blob if blob.strip("0") else None for blob in (before, after))
        if mode.startswith("100"):
            changes.append(Change(path, old, new, moved_from))
        elif deleted and status == "D":
            changes.append(Change(path, old, _DELETED))
    return changes
