"""Small questions about a repository."""

from __future__ import annotations

import getpass
import os

from hardwon.core.errors import GitError
from hardwon.git.run import ask, git


def person(root: str) -> str:
    name, email = ask(root, "config", "user.name"), ask(root, "config", "user.email")
    return " ".join(filter(None, (name, email and f"<{email}>"))) or getpass.getuser()


def branch(root: str) -> str | None:
    return ask(root, "symbolic-ref", "--quiet", "--short", "HEAD")


def last_commit_times(root: str, *pathspecs: str) -> dict[str, int]:
    """When each file was last committed."""
    try:
        log = git(root, "log", "-z", "--name-only", "--format=%x01%ct", "--no-renames", "--", *pathspecs)
    except GitError:  # No commit yet.
        return {}
    times: dict[str, int] = {}
    for commit in os.fsdecode(log).split("\x01")[1:]:
        time, *paths = commit.split("\0")
        for path in filter(None, paths):
            times.setdefault(path.removeprefix("\n"), int(time))
    return times
