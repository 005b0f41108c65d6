"""Flags that come from git's history."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from datetime import datetime

from hardwon.audit.flags import Flagged
from hardwon.audit.subjects import Subject
from hardwon.core.errors import GitError
from hardwon.core.text import shorten, source_text
from hardwon.staleness.references.dead import Reference, Resolver
from hardwon.staleness.references.tree import Tree
from hardwon.store.layout import FOLDER
from hardwon.store.workspace import Workspace
from hardwon.system.git import facts
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.branches import unmerged_branches
from hardwon.system.git.history import Touch, touches

DAY = 86400
_RECENT_DAYS, _MOST_FIXES, _MOST_COMMITS, _MAX_BYTES = 14, 5, 2000, 2 * 1024 * 1024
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


def changed_code(workspace: Workspace, subjects: Sequence[Subject], resolver: Resolver) -> Iterator[Flagged]:
    """A lesson was verified by its last review, and a section by its file's last commit.

    Files change all the time, so a section is flagged only for a symbol.
    """
    cited = []
    for subject in subjects:
        if subject.entry.stale:
            yield subject.flag("code-changed", f"It is stale: {subject.entry.stale}")
            continue
        for each in subject.references:
            paths = resolver.resolve(each) if each.symbol or not subject.synced else []
            if len(paths) == 1 and resolver.tree.text(paths[0]):
                cited.append((subject, each, paths[0], *_verification(workspace, subject)))
    if not cited:
        return
    watched = {each for _, _, path, record, _ in cited for each in (path, record)}
    log = touches(resolver.tree.root, "HEAD", _MOST_COMMITS, watched)
    last = {path: at for at, each in reversed(list(enumerate(log))) for path in each.paths}
    with Blobs(resolver.tree.root) as blobs:
        for subject, reference, path, record, moment in cited:
            since = (
                log[: last[record]] if record in last else [each for each in log if each.time > moment > 0]
            )
            changes = [each for each in since if path in each.paths]
            if changes and _differs(reference, path, changes[-1], resolver.tree, blobs):
                latest = f"{changes[0].id[:10]} ({shorten(changes[0].subject, 60)})"
                message = f"`{reference.mention}` changed since this was verified. Last commit: {latest}."
                yield subject.flag("code-changed", message, reference.mention, reference.line)


def _verification(workspace: Workspace, subject: Subject) -> tuple[str, float]:
    """The file whose commit marks it, and its time for as long as that file is not committed."""
    id = subject.lesson.id
    reviews = [] if subject.synced else workspace.shelf("repo").reviews(id)[0]
    if confirming := [review for review in reviews if review.decision in ("admit", "reconfirm")]:
        return f"{FOLDER}/reviews/{id}/{confirming[-1].id}.json", seconds_of(confirming[-1].at)
    return subject.path, seconds_of(subject.lesson.created)


def _differs(reference: Reference, path: str, first: Touch, tree: Tree, blobs: Blobs) -> bool:
    if not reference.symbol:
        return True
    from hardwon.staleness.symbols import fingerprint  # It loads a parser.

    try:
        before = source_text(blobs.read(f"{first.id}^:{path}", _MAX_BYTES) or b"") or ""
    except GitError:
        return False
    old, new = (fingerprint(path, text, reference.symbol) for text in (before, tree.text(path)))
    return bool(old and new and old != new)  # One that is gone is a dead reference.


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
