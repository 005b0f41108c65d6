"""A lesson as its reviewer sees it, in the inbox and on its case."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.cases.confirming import Unconfirmed, unconfirmed_of
from hardwon.cases.timeline import check_admissible
from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.secrets.redact import redact
from hardwon.core.text import tokens
from hardwon.guards.replay.records import FATES
from hardwon.inbox.grounds import Grounds, grounds_of
from hardwon.learn.trial import MOST_SIBLINGS, GuardEvidence, guard_evidence, wording
from hardwon.lessons.decided import Replaced
from hardwon.lessons.diff import changed_lines
from hardwon.lessons.replaced_sections import imported_key, pieces_by_key
from hardwon.lessons.review_drafts import under_review
from hardwon.lessons.scope_change import original_of
from hardwon.lessons.stamps import stamp_of
from hardwon.store.workspace import Workspace
from hardwon.system.git.blame import text_at
from hardwon.web.cache import cached, lessons_state


@dataclass(frozen=True, slots=True)
class LessonCard:
    entry: Entry
    lesson: Lesson  # What a decision would cover: the revision, if there is one.
    obstacle: str | None  # Why it cannot be admitted.
    evidence: Mapping[str, Any] | None  # Its guard's. None unless the whole was asked for.
    replaced: Sequence[Replaced]
    stamp: str  # Of all that admitting the lesson would cover.
    moved_from: Lesson | None  # The original in another scope, which admitting this one expires.
    confirms: Unconfirmed | None  # The cause and the remedy that admitting it confirms.
    grounds: Grounds | None

    @property
    def can_be_edited(self) -> bool:
        return self.entry.status in ("proposed", "admitted") and self.entry.pending in (None, "edited")

    @property
    def changes(self) -> list[str]:
        return changed_lines(self.entry.lesson, self.lesson) if self.entry.pending == "edited" else []

    @property
    def tokens(self) -> int:
        return tokens(self.lesson.text)


def lesson_card(workspace: Workspace, actor: Actor, entry: Entry, *, whole: bool) -> LessonCard:
    lesson = covered(workspace, entry)
    found = guard_evidence(workspace, lesson) if whole else None
    if found and found.replay:
        found.replay = _with_lines(workspace, found.replay)
    evidence = _for_the_page(found) if found else None
    stamp = stamp_of(workspace, lesson)  # First, so that it covers nothing newer than the card.
    confirms = unconfirmed_of(workspace, lesson)
    obstacle = _obstacle(workspace, actor, entry, lesson, confirms)
    replaced, original = cached_replaced(workspace, lesson), original_of(workspace, lesson)
    moved_from = original.lesson if original else None
    grounds = grounds_of(workspace.layout, actor, lesson.id)
    return LessonCard(entry, lesson, obstacle, evidence, replaced, stamp, moved_from, confirms, grounds)


def _for_the_page(found: GuardEvidence) -> dict[str, Any]:
    return found.to_json() | {
        "fates": FATES,
        "most_siblings": MOST_SIBLINGS,
        "trial_parts": wording.beside_siblings(found.trial) if found.trial else [],
        "short_trial": wording.in_short(found.trial) if found.trial else [],
        "where": wording.where,
    }


def cached_replaced(workspace: Workspace, lesson: Lesson) -> list[Replaced]:
    key = imported_key(lesson)
    if key is None:
        return []
    return cached(workspace, "pieces", lessons_state(workspace), lambda: pieces_by_key(workspace)).get(
        key, []
    )


def _with_lines(workspace: Workspace, replay: dict[str, Any]) -> dict[str, Any]:
    """The ledger keeps no code, so each example's line is read from its commit."""
    examples = []
    for example in replay.get("examples", ()):
        lines = text_at(workspace.layout.root, example["commit"], example["path"]).split("\n")
        text = lines[example["line"] - 1] if example["line"] <= len(lines) else ""
        examples.append(example | {"text": redact(text.strip())})
    return replay | {"examples": examples}


def covered(workspace: Workspace, entry: Entry) -> Lesson:
    if entry.pending == "unreadable" or entry.status == "synced":
        return entry.lesson
    return under_review(workspace, entry)


def _obstacle(
    workspace: Workspace, actor: Actor, entry: Entry, lesson: Lesson, confirms: Unconfirmed | None
) -> str | None:
    """Only to say why a button is off. The decision itself checks all of this, and more."""
    if entry.pending in ("deleted", "unreadable"):
        return f"Its file {'was deleted' if entry.pending == 'deleted' else 'cannot be read'}."
    if entry.needs_revision and not entry.pending:
        return "It needs revision, and has not changed. Edit it first."
    try:
        check_admissible(workspace, lesson, actor, confirms.case_once_confirmed if confirms else None)
    except HardwonError as error:
        return error.problem if isinstance(error, RefusedError) else error.on_page
    return None
