"""HEAD and the files that differ from it, in one call that leaves git's index alone. The hook imports this."""

from __future__ import annotations

import os

from hardwon.git.run import git, split_paths


def status(root: str) -> tuple[str | None, dict[str, str | None]]:
    """HEAD, and each dirty or untracked path with its blob in HEAD."""
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "-uall", "--ignore-submodules=all")
    records = iter(split_paths(git(root, "status", *options)))
    head: str | None = None
    dirty: dict[str, str | None] = {}
    for record in records:
        if record.startswith("# branch.oid "):
            head = None if record.endswith(")") else record.split()[2]
        elif record[0] == "?":
            dirty[record[2:]] = None
        elif record[0] in "12u":
            fields = record.split(" ", {"1": 8, "2": 9, "u": 10}[record[0]])
            blob = fields[8 if record[0] == "u" else 6]
            dirty[fields[-1]] = blob if blob.strip("0") else None
            if record[0] == "2":
                dirty[next(records)] = blob  # Where it was renamed from.
    return head, dirty


def reflog_size(git_dir: str) -> int:
    try:
        return os.path.getsize(os.path.join(git_dir, "logs", "HEAD"))
    except OSError:
        return 0


def last_arrival(git_dir: str, offset: int) -> str | None:
    """Where the last checkout, pull, merge or reset since that size of the reflog left HEAD."""
    try:
        with open(os.path.join(git_dir, "logs", "HEAD"), "rb") as file:
            file.seek(offset)
            entries = [line.partition(b"\t") for line in file.read().splitlines()]
    except OSError:
        return None
    for commits, _, action in reversed(entries):
        old, new = [*commits.split(b" "), b""][:2]
        own = action.startswith((b"commit:", b"commit (amend)", b"commit (initial)"))
        if not own and old != new and new.isalnum() and len(new) >= 40:
            return new.decode()
    return None
