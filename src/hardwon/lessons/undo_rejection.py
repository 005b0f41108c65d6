"""Takes a rejection back. What was rejected waits for review again, so nothing comes into force by this."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import NextAction, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.review import Review, heads
from hardwon.gate.person import pass_gate
from hardwon.lessons.authoring import check_name
from hardwon.store.journal import together
from hardwon.store.shelf import refuse_if_packaged
from hardwon.store.workspace import Workspace
from hardwon.sync.run import refresh
from hardwon.system import files


def rejected_content(workspace: Workspace, entry: Entry) -> Lesson | None:
    """A rejected lesson, or the revision that an admitted one's last review rejected, if it was not edited since."""
    if entry.status == "rejected":
        return entry.lesson
    if entry.status != "admitted" or entry.pending:
        return None
    reviews, _ = workspace.shelf_of(entry.lesson).reviews(entry.lesson.id)
    latest = heads(reviews)
    for review in reviews:
        if review.id in latest and review.keeps and review.content.version != entry.lesson.version:
            return review.content
    return None


def undo_rejections(workspace: Workspace, actor: Actor, ids: Sequence[str]) -> list[Entry]:
    """All or none. Returns the lessons as they now stand."""
    entries = {entry.lesson.id: entry for entry in map(workspace.find, ids)}
    contents = [_checked(workspace, entry) for entry in entries.values()]
    pass_gate(workspace.layout, actor, "undo a rejection", [], in_words=True)
    with together(workspace.layout) as batch:
        for lesson in contents:
            shelf = workspace.shelf(lesson.scope)
            entry = entries[lesson.id]
            if entry.status == "admitted" or shelf.read(lesson.id) is None:
                shelf.write(lesson, batch)
            if entry.status == "rejected":
                earlier = tuple(heads(shelf.reviews(lesson.id)[0]))
                review = Review(
                    files.random_id(), "repropose", actor.name, files.now(), lesson, supersedes=earlier
                )
                shelf.add_review(review, batch)
    refresh(workspace)
    return [workspace.find(id) for id in entries]


def _checked(workspace: Workspace, entry: Entry) -> Lesson:
    refuse_if_packaged(entry.lesson)
    lesson = rejected_content(workspace, entry)
    if lesson is None:
        raise RefusedError(
            f"“{entry.lesson.title}” is {entry.status}, with no rejection to undo. Nothing was changed.",
            NextAction(
                f"See `hardwon show {entry.lesson.id}`.", page="Open it under Lessons, as it now stands."
            ),
        )
    check_name(workspace, lesson, lesson.scope)  # Another may have taken it meanwhile.
    return lesson
