"""What each commit added to one file, and what it took out."""

from __future__ import annotations

from typing import NamedTuple

from hardwon.system.git.history import shallow_boundary
from hardwon.system.git.run import git

_PLAIN_PATCH = (
    "--patch",
    "--unified=0",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-show-signature",
)


class FileEdit(NamedTuple):
    added: list[str]  # Each is one run of lines.
    removed: list[str]
    time: (
        int | None
    )  # When its author wrote it. None for a shallow clone's oldest commit, which only seems to.


def edits_of(root: str, path: str) -> list[FileEdit]:
    """On the way to HEAD, and through renames."""
    log = git(root, "log", "--follow", *_PLAIN_PATCH, "--format=%x00%H %at", "--", f":(literal){path}")
    boundary = shallow_boundary(root)
    found = []
    for commit in log.decode(errors="replace").split("\0")[1:]:
        header, *hunks = commit.split("\n@@ ")
        id, time = header.split()[:2]
        added, removed = ([_side(hunk, sign) for hunk in hunks] for sign in "+-")
        found.append(FileEdit(added, removed, None if id in boundary else int(time)))
    return found


def _side(hunk: str, sign: str) -> str:
    return "\n".join(line[1:].rstrip("\r") for line in hunk.split("\n") if line.startswith(sign))
