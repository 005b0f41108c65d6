"""Flags that come from git's history."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from datetime import datetime

from hardwon.audit.flags import Flagged
from hardwon.audit.subjects import Subject
from hardwon.core.text import shorten
from hardwon.staleness.references.tree import Tree
from hardwon.store.workspace import Workspace
from hardwon.system.git import facts
from hardwon.system.git.branches import unmerged_branches
from hardwon.system.git.history import touches

DAY = 86400
_RECENT_DAYS, _MOST_FIXES = 14, 5
_FIX = re.compile(r"(?:[\w./-]{1,30}: )?(?:bug|hot)?fix(?:e[sd])?\b", re.IGNORECASE)
_SLIGHT = re.compile(
    r"\b(?:typos?|docs?|lint\w*|format\w*|ci|deps|changelog|readme|spelling|comments?)\b", re.I
)


def seconds_of(moment: str | None) -> float:
    try:
        return datetime.fromisoformat(moment or "").timestamp()
    except ValueError:
        return 0


def from_unmerged_branches(subjects: Sequence[Subject], tree: Tree) -> Iterator[Flagged]:
    """The branch must still be there: one that was deleted may have been merged."""
    captured = [subject for subject in subjects if subject.lesson.branch]
    if not captured or not (default := tree.default_branch):
        return
    unmerged = unmerged_branches(tree.root, default) - {
        facts.branch(tree.root),
        default.removeprefix("origin/"),
    }
    suspects = [subject for subject in captured if subject.lesson.branch in unmerged]
    for subject in suspects:
        branch = subject.lesson.branch
        message = f"It was captured on `{branch}`, which is not merged into {default}, unless by a squash."
        yield subject.flag("unmerged-branch", message, branch)


def unlearned_fixes(workspace: Workspace, subjects: Sequence[Subject], tree: Tree) -> Iterator[Flagged]:
    memory = {*workspace.index.meta("paths"), *(subject.path for subject in subjects)}
    origins = " ".join(f"{each.lesson.commit} {each.lesson.source}" for each in subjects if not each.synced)
    fixes = [
        each
        for each in touches(tree.root, tree.default_branch or "HEAD", 200)
        if each.time > time.time() - _RECENT_DAYS * DAY
        and _FIX.match(each.subject)
        and not _SLIGHT.search(each.subject)
        and each.paths
        and memory.isdisjoint(each.paths)
        and each.id[:7] not in origins
    ]
    for fix in fixes[:_MOST_FIXES]:
        message = f"The fix {fix.id[:10]} taught no lesson: {shorten(fix.subject, 80)}"
        yield Flagged("unlearned-fix", message, fix.paths[0], mention=fix.id[:10])
