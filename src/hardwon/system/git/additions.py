"""The text that each commit added to one file."""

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


class Addition(NamedTuple):
    text: str  # One run of lines.
    time: (
        int | None
    )  # When its author wrote it. None for a shallow clone's oldest commit, which only seems to.


def additions_to(root: str, path: str) -> list[Addition]:
    """On the way to HEAD, and through renames."""
    log = git(root, "log", "--follow", *_PLAIN_PATCH, "--format=%x00%H %at", "--", f":(literal){path}")
    boundary = shallow_boundary(root)
    found = []
    for commit in log.decode(errors="replace").split("\0")[1:]:
        header, *hunks = commit.split("\n@@ ")
        id, time = header.split()[:2]
        for hunk in hunks:
            added = (line[1:].rstrip("\r") for line in hunk.split("\n") if line.startswith("+"))
            found.append(Addition("\n".join(added), None if id in boundary else int(time)))
    return found
