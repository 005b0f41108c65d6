"""Which commit brought a line in, and whether one commit came after another."""

from __future__ import annotations

from hardwon.core.changes import line_hash
from hardwon.core.errors import GitError
from hardwon.core.text import source_text
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.run import ask, git, split_paths

_MAX_BYTES = 8 * 1024 * 1024


def text_at(root: str, revision: str, path: str) -> str:
    """Empty if the file is not there, or is not text."""
    try:
        with Blobs(root) as blobs:
            return source_text(blobs.read(f"{revision}:{path}", _MAX_BYTES) or b"") or ""
    except GitError:
        return ""


def commit_that_added(root: str, revision: str, path: str, hash: str, near: int) -> str | None:
    """Of the line with this hash that is nearest to `near`. Moving or indenting a line does not add it."""
    text = text_at(root, revision, path)
    found = [number for number, line in enumerate(text.split("\n"), 1) if line_hash(line) == hash]
    if not found:
        return None
    number = min(found, key=lambda each: abs(each - near))

    def blamed(*options: str) -> str | None:
        said = ask(root, "blame", "--porcelain", "-w", *options, f"-L{number},{number}", revision, "--", path)
        return said.split(" ", 1)[0] if said else None

    last = blamed()
    # Git's -M and -C also follow copies, and a copy of an old defect is a new one.
    return blamed("-M", "-C") if last and not _adds(root, last, hash) else last


def last_commit(root: str, revision: str, path: str) -> str | None:
    return ask(root, "--literal-pathspecs", "rev-list", "-1", revision, "--", path)


def commit_that_created(root: str, revision: str, path: str) -> str | None:
    """Renaming a file does not create it."""
    options = ("-1", "--follow", "--diff-filter=A", "--no-show-signature", "--format=%H")
    return ask(root, "--literal-pathspecs", "log", *options, revision, "--", path) or None


def touched_since(root: str, commit: str) -> set[str] | None:
    """The files that HEAD's commits since this one changed. None if git no longer has it."""
    options = ("-z", "--name-only", "--no-renames", "--format=", "--end-of-options")
    try:
        return set(split_paths(git(root, "log", "--no-show-signature", *options, f"{commit}..HEAD", "--")))
    except GitError:
        return None


def came_after(root: str, commit: str, head: str | None, moment: float) -> bool:
    """Whether a commit is newer than a moment at which `head` was checked out.

    Ancestry decides where it can. The author's clock decides across branches, and after a rebase.
    """
    base = ask(root, "merge-base", "--end-of-options", commit, head) if head else None
    if base in (commit, head) and base:
        return base != commit
    written = ask(root, "log", "-1", "--no-show-signature", "--format=%at", commit, "--")
    return written is not None and int(written) > moment


def _adds(root: str, commit: str, hash: str) -> bool:
    patch = git(root, "diff-tree", "-p", "-U0", "--root", "--no-renames", "--no-ext-diff", commit, "--")
    lines = patch.decode(errors="replace").split("\n")
    signs = [line[0] for line in lines if line[:1] in ("+", "-") and line_hash(line[1:]) == hash]
    return signs.count("+") > signs.count("-")
