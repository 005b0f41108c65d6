"""The review that a decision would write, and the content that it covers. Nothing here writes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.core.review import Decision, Review, heads, standing
from hardwon.guards.lost_paths import with_empty_paths_noted
from hardwon.guards.proof import prove
from hardwon.lessons.authoring import (
    written_lesson,
)
from hardwon.lessons.rule_ties import with_tie_as_shown
from hardwon.lessons.stamps import Stamp
from hardwon.store.shelf import refuse_if_packaged
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.pieces import IMPORTED
from hardwon.system import files

if TYPE_CHECKING:
    from hardwon.core.guard import GuardMode


def draft_review(
    workspace: Workspace, entry: Entry, decision: Decision, actor: Actor, reason: str | None
) -> Review:
    lesson = entry.lesson
    refuse_if_packaged(lesson)
    if entry.status == "synced":
        raise RefusedError(
            f"{lesson.id} is a section of an instruction file: code review is its gate.",
            NextAction(
                f"Edit {lesson.source_path}, or make lessons of it with `hardwon import`.",
                page=f"Edit {lesson.source_path}, or import it under Skills.",
            ),
        )
    if decision == "admit":
        return new_review(workspace, _admissible(workspace, entry), decision, actor, reason)
    if decision == "reject" and entry.status in ("proposed", "admitted"):
        review = new_review(workspace, under_review(workspace, entry), decision, actor, reason)
        only_the_revision = entry.status == "admitted" and (entry.pending or entry.conflict)
        return replace(review, keeps=lesson.version) if only_the_revision else review
    if entry.status != "admitted":
        raise RefusedError(
            f"{lesson.id} is {entry.status}, so there is nothing to {decision}.",
            NextAction(
                f"See it with `hardwon show {lesson.id}`.", page="Open it under Lessons, as it now stands."
            ),
        )
    lesson = with_tie_as_shown(entry, lesson)
    return new_review(workspace, _with_admitted_key(workspace, lesson), decision, actor, reason)


def new_review(
    workspace: Workspace, lesson: Lesson, decision: Decision, actor: Actor, reason: str | None
) -> Review:
    earlier, _ = workspace.shelf(lesson.scope).reviews(lesson.id)
    return Review(files.random_id(), decision, actor.name, files.now(), lesson, reason, tuple(heads(earlier)))


def under_review(workspace: Workspace, entry: Entry) -> Lesson:
    """The content that admitting or rejecting would cover."""
    written = with_tie_as_shown(entry, written_lesson(workspace, entry) or entry.lesson)
    if entry.status == "admitted" and not entry.pending:
        return _with_admitted_key(workspace, written)
    return written


def _with_admitted_key(workspace: Workspace, lesson: Lesson) -> Lesson:
    """A change of `imported` alone makes no revision, so it is on no card, and no decision may take it in."""
    admitted = standing(workspace.shelf_of(lesson).reviews(lesson.id)[0]).decided
    extra = {name: value for name, value in lesson.extra.items() if name != IMPORTED}
    if admitted and IMPORTED in admitted.content.extra:
        extra[IMPORTED] = admitted.content.extra[IMPORTED]
    return replace(lesson, extra=extra)


def _admissible(workspace: Workspace, entry: Entry) -> Lesson:
    id = entry.lesson.id
    lesson = written_lesson(workspace, entry)
    if entry.status == "expired":
        raise RefusedError(
            f"{id} has expired.",
            NextAction(f"Run `hardwon review repropose {id}`.", page="Propose it again, on its page."),
        )
    if lesson is None:
        raise RefusedError(
            f"The file of {id} was deleted.",
            NextAction(
                f"Run `hardwon forget {id}` to agree, or `hardwon review reject {id}` to restore it.",
                page="Forget it to agree, or reject the change to restore it.",
            ),
        )
    if entry.needs_revision and lesson.version == entry.lesson.version:
        raise RefusedError(
            f"{id} needs revision ({entry.needs_revision}) and has not changed.",
            NextAction(
                f"Change it with `hardwon update {id}`, then admit it.", page="Edit it, then admit it."
            ),
        )
    if lesson.guard:
        try:
            prove(lesson.guard)
        except HardwonError as error:
            raise type(error)(f"{id}: {error.problem}", error.advice) from None
    return under_review(workspace, entry)


def in_mode(review: Review, mode: GuardMode) -> Review:
    lesson = review.content
    if review.decision != "admit" or lesson.kind == "skill":
        return review
    if lesson.guard is None:
        raise HardwonError(
            f"{lesson.id} has no guard, so it cannot {mode}.",
            NextAction("Admit it without --mode.", page="Admit it on its own card."),
        )
    guard = Guard.from_dict(lesson.guard.to_dict() | {"mode": mode})
    return replace(review, content=replace(lesson, guard=guard))


def refuse_if_changed(workspace: Workspace, review: Review, stamp: str) -> None:
    lesson = review.content
    read, now = Stamp.parse(stamp), Stamp.of(workspace, lesson)
    if not now.version.startswith(read.version):
        problem = f"{lesson.id} has changed since you read it, from {read.version} to {lesson.version}."
    elif review.decision in ("admit", "reconfirm") and lesson.note("rule") and read.replaces != now.replaces:
        problem = f"The rule that {lesson.id} would be tied to is not covered by the version that you read."
    elif review.decision == "admit" and read.replaces != now.replaces:
        problem = (
            f"What {lesson.id} replaces in an instruction file is not covered by the version that you read."
        )
    elif review.decision == "admit" and read.readings != now.readings:
        problem = f"A push has changed how the watches of {lesson.id} read, since you read it."
    elif review.decision == "admit" and read.confirms and now.confirms not in ("", read.confirms):
        problem = f"The cause or the remedy of {lesson.id} has changed since you read it."
    else:
        return
    terminal = f"Read it with `hardwon show {lesson.id}`, then decide again."
    raise RefusedError(problem, NextAction(terminal, page="Reload the page, and decide again."))


def with_empty_paths(workspace: Workspace, reviews: list[Review]) -> list[Review]:
    noted = with_empty_paths_noted(workspace, [review.content for review in reviews])
    return [replace(review, content=content) for review, content in zip(reviews, noted, strict=True)]


def with_fingerprints(workspace: Workspace, reviews: list[Review]) -> list[Review]:
    if not any(review.content.watch for review in reviews):
        return reviews
    from hardwon.staleness.judge import Watcher
    from hardwon.staleness.pushed_readings import fingerprints_on_server

    def earlier(lesson: Lesson) -> dict[str, str]:
        decided = standing(workspace.shelf(lesson.scope).reviews(lesson.id)[0]).decided
        return decided.fingerprints if decided else {}

    def taken_by(take: Callable[[Lesson, dict[str, str]], dict[str, str]]) -> list[Review]:
        return [
            replace(it, fingerprints=take(it.content, earlier(it.content))) if it.content.watch else it
            for it in reviews
        ]

    if workspace.layout.parts.source_tree is None:
        return taken_by(partial(fingerprints_on_server, workspace.layout))
    with Watcher(workspace.layout, workspace.index.settings["id"]) as watcher:
        return taken_by(watcher.fingerprints)
