"""A lesson as its reviewer sees it, in the inbox and on its case."""

from __future__ import annotations

from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.evidence.cases import check_admissible
from hardwon.guards.replay_records import FATES
from hardwon.review.decisions import under_review
from hardwon.review.guard_evidence import MOST_SIBLINGS, guard_evidence
from hardwon.store.workspace import Workspace
from hardwon.web.pages.inbox import LessonCard


def lesson_card(workspace: Workspace, actor: Actor, entry: Entry, *, whole: bool) -> LessonCard:
    lesson = covered(workspace, entry)
    found = guard_evidence(workspace, lesson) if whole else None
    evidence = found.to_json() | {"fates": FATES, "most_siblings": MOST_SIBLINGS} if found else None
    return LessonCard(entry, lesson, _obstacle(workspace, actor, entry, lesson), evidence)


def covered(workspace: Workspace, entry: Entry) -> Lesson:
    if entry.pending == "unreadable" or entry.status == "synced":
        return entry.lesson
    return under_review(workspace, entry)


def _obstacle(workspace: Workspace, actor: Actor, entry: Entry, lesson: Lesson) -> str | None:
    """Only to say why a button is off. The decision itself checks all of this, and more."""
    if entry.pending in ("deleted", "unreadable"):
        return f"Its file {'was deleted' if entry.pending == 'deleted' else 'cannot be read'}."
    if entry.needs_revision and not entry.pending:
        return "It needs revision, and has not changed. Edit it first."
    try:
        check_admissible(workspace, lesson, actor)
    except HardwonError as error:
        return error.problem if isinstance(error, RefusedError) else error.on_page
    return None
