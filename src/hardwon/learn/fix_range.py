"""The fixes among a range of commits, and what the shapes make of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.core.fix_subjects import says_fix
from hardwon.learn.drafter.files import role_of
from hardwon.learn.fix import Learned, learn
from hardwon.learn.fix_case import Account
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace
from hardwon.system.git.changes import commit_of
from hardwon.system.git.commits import ChangedFile, Commit, read_commit
from hardwon.system.git.history import Progress
from hardwon.system.git.run import git

_CLOSES_AN_ISSUE = re.compile(r"(?i)\bfix(?:e[sd])?:? +(?:\S*#\d|gh-\d|https?:)")
_VERSION = re.compile(
    r"""\b v? \d+ (?:\.\d+){2,} [\w.+-]*      # 1.2.3
      | (?:[=<>~]=|[\^~@"']) v? \d+ \.\d+     # >=1.2, ^1.2, "1.2"
      | @v\d+ | \b[0-9a-f]{40,}               # A tag or a digest.
    """,
    re.VERBOSE,
)


@dataclass(slots=True)
class FixRange:
    commits: int  # Merges aside.
    called_fixes: int
    waiting: list[str]  # Those of them that have no lesson and no answer, newest first.
    skipped: int = 0  # Of those that `fixes` has come to: dependency bumps, and changes to no code.
    unread: list[str] = field(default_factory=list)

    def fixes(self, root: str, progress: Progress | None = None) -> Iterator[Commit]:
        for done, id in enumerate(self.waiting):
            if progress:
                progress(done, len(self.waiting))
            try:
                commit = read_commit(root, id)
            except HardwonError as error:
                self.unread.append(f"{error.problem} {error.advice}")
                continue
            if any(map(_could_hold_a_mistake, commit.files)):
                yield commit
            else:
                self.skipped += 1
        if progress:
            progress(len(self.waiting), len(self.waiting))


def is_range(revision: str) -> bool:
    return ".." in revision


def read_range(
    workspace: Workspace, revisions: str, is_answered: Callable[[str], bool] = lambda _: False
) -> FixRange:
    """As in git, an end that is left out is HEAD."""
    root = workspace.layout.root
    old, _, new = revisions.replace("...", "..").partition("..")
    span = f"{commit_of(root, old or 'HEAD')}..{commit_of(root, new or 'HEAD')}"
    options = ("-z", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%s%n%b")
    logged = git(root, "log", *options, span, "--").decode(errors="replace")
    records = [record.split("\n", 2) for record in logged.split("\0") if record]
    called_fixes = [id for id, subject, body in records if _is_called_a_fix(subject, body)]
    learned = lessons_by_commit(workspace)
    waiting = [id for id in called_fixes if id not in learned and not is_answered(id)]
    return FixRange(len(records), len(called_fixes), waiting)


def lessons_by_commit(workspace: Workspace) -> dict[str, str]:
    lessons = (entry.lesson for entry in shelved_entries(workspace.index))
    return {lesson.commit: lesson.id for lesson in lessons if lesson.commit}


def learn_by_shapes(
    workspace: Workspace, actor: Actor, fixes: Iterator[Commit], *, dry_run: bool
) -> Iterator[Learned]:
    """One for each fix. A guard that a lesson has already, even a rejected one, is not proposed again."""
    lessons = (entry.lesson for entry in shelved_entries(workspace.index))
    taken = {(lesson.guard.pattern, lesson.paths) for lesson in lessons if lesson.guard}
    for commit in fixes:
        learned = learn(workspace, actor, commit.id, dry_run=True)
        offer = learned.candidate
        if offer and (offer.guard.pattern, offer.paths) in taken:
            yield Learned(commit, learned.drafted, outcome="unchanged")
        elif offer:
            taken.add((offer.guard.pattern, offer.paths))
            yield learned if dry_run else learn(workspace, actor, commit.id, account=Account())
        else:
            yield learned


def _is_called_a_fix(subject: str, body: str) -> bool:
    """A `Fixes #12` in the body counts as if the subject had it."""
    closing = _CLOSES_AN_ISSUE.search(body)
    return says_fix(f"{subject} {closing[0]}" if closing else subject)


def _could_hold_a_mistake(file: ChangedFile) -> bool:
    """A bump changes lock files, and elsewhere nothing but versions."""
    if role_of(file.path) == "other" or not file.before:
        return False
    return _VERSION.sub("", file.before) != _VERSION.sub("", file.after)
