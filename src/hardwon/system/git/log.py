"""Recent commits and the paths that each touched, in one call."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

from hardwon.core.errors import GitError
from hardwon.system.git.run import git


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
