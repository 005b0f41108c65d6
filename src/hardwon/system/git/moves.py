"""Where files went. Each function calls git a fixed number of times."""

from __future__ import annotations

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hardwon.core.errors import GitError
from hardwon.system.git.run import git

MOST_COMMITS = 3000
_MOST_SEARCHED = 200  # Pairing files by their content is slow.
_SURE = 70  # Percent alike. Git pairs files from 50, which shared boilerplate can reach.
_PAIRED = ("-z", "--name-status", "-M", "-l2000")


@dataclass(frozen=True, slots=True)
class Step:
    """A file appeared (no `old`), went (no `new`) or moved."""

    old: str | None
    new: str | None
    is_sure: bool = True  # False for a move that may be one file deleted and another added.


def steps_ahead(root: str, branch: str) -> list[Step]:
    """What a branch did since HEAD left it."""
    base = _quietly(root, "merge-base", "HEAD", branch).strip()
    return list(_steps(_quietly(root, "diff-tree", "-r", *_PAIRED, base, branch, "--"))) if base else []


def departures(root: str, is_wanted: Callable[[str], bool]) -> list[Step]:
    """Moves and deletions, newest first and staged ones included, of the commits that took a wanted path away."""
    ids = _quietly(root, "rev-list", "--no-merges", f"--max-count={MOST_COMMITS}", "HEAD", "--")
    options = ("--stdin", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=D", "--format=%x01%H")
    commits = []
    taken: list[str] = []
    for record in _quietly(root, "diff-tree", *options, input=ids).split("\x01")[1:]:
        id, *paths = record.replace("\0\n", "\0").split("\0")
        if wanted := [path for path in paths if path and is_wanted(path)]:
            commits.append(f"{id}\n")
            taken += wanted
    chosen = "".join(commits[:_MOST_SEARCHED])
    staged = _quietly(root, "diff-index", "--cached", *_PAIRED, "HEAD", "--")
    past = _quietly(root, "diff-tree", "--stdin", "--no-commit-id", "-r", *_PAIRED, input=chosen)
    steps = [step for step in _steps(staged + past) if step.old]
    # Pairing needs the files' contents, which a partial clone lacks. That they went is known without.
    paired = {step.old for step in steps}
    return steps + [Step(path, None) for path in dict.fromkeys(taken) if path not in paired]


def commits_at_hand(root: str, most: int) -> int:
    """How many commits lead to HEAD in this clone, counted up to `most`."""
    return int(_quietly(root, "rev-list", "--count", f"--max-count={most}", "HEAD", "--") or 0)


def is_shallow(root: str) -> bool:
    return _quietly(root, "rev-parse", "--is-shallow-repository").strip() == "true"


def destination(path: str, steps: list[Step]) -> str | None:
    """Where a file or folder is after these steps, which are newest first. None if it did not move."""
    now = path
    for step in reversed(steps):
        if step.old == now and step.new:
            now = step.new
    if now != path:
        return now
    below = [
        (step.old[len(path) :], step.new)
        for step in steps
        if step.old and step.new and step.old.startswith(f"{path}/")
    ]
    folders = Counter(posixpath.normpath(new.removesuffix(rest)) for rest, new in below if new.endswith(rest))
    return max(folders, key=folders.__getitem__, default=None)


def sure_destination(path: str, steps: list[Step]) -> str | None:
    """As `destination`, by sure moves alone. A folder moved only if most of the files that left it went there."""
    moved = destination(path, [step for step in steps if step.is_sure])
    if moved is None:
        return None
    inside, there = f"{path}/", "" if moved == "." else f"{moved}/"
    left = [step.new for step in steps if step.old and step.old.startswith(inside)]
    left = [new for new in left if not (new and new.startswith(inside) and not new.startswith(there))]
    arrived = [new for new in left if new and new.startswith(there)]
    return moved if not left or 2 * len(arrived) > len(left) else None


def _quietly(root: str, *args: str, input: str = "") -> str:
    """With no commit yet, or no common one, there is no history. A partial clone fetches nothing for this."""
    try:
        return os.fsdecode(git(root, *args, input=input.encode(), GIT_NO_LAZY_FETCH="1"))
    except GitError:
        return ""


def _steps(listing: str) -> Iterator[Step]:
    fields = iter(listing.split("\0")[:-1])
    for status in fields:
        path = next(fields)
        if status[0] == "R":
            yield Step(path, next(fields), is_sure=int(status[1:]) >= _SURE)
        elif status in ("A", "D"):
            yield Step(None, path) if status == "A" else Step(path, None)
