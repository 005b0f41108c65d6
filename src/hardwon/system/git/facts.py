"""Small questions about a repository."""

from __future__ import annotations

import getpass
import os

from hardwon.core.errors import GitError
from hardwon.core.text import digest
from hardwon.system.git.run import ask, git


def person(root: str) -> str:
    listed = ask(root, "config", "--null", "--get-regexp", r"^user\.(name|email)$") or ""
    parts = (each.partition("\n") for each in listed.split("\0"))
    values = {key: value.strip() for key, _, value in parts}  # The last of each wins, as in git.
    name, email = values.get("user.name"), values.get("user.email")
    return " ".join(filter(None, (name, email and f"<{email}>"))) or getpass.getuser()


def branch(root: str) -> str | None:
    return ask(root, "symbolic-ref", "--quiet", "--short", "HEAD")


def identity(root: str) -> str | None:
    """What its clones have in common: the first commit or, where history is cut, the remote's owner and name."""
    if ask(root, "rev-parse", "--is-shallow-repository") == "true":
        remote = ask(root, "config", "remote.origin.url") or ""
        parts = remote.replace(":", "/").rstrip("/").removesuffix(".git").lower().split("/")
        return digest("/".join(parts[-2:]), 16) if remote else None
    first = ask(root, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
    return first and first[:16]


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
