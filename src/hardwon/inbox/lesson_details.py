"""All that is known of one lesson."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hardwon.core.entry import Entry
from hardwon.core.errors import StoreError
from hardwon.core.lesson import Lesson
from hardwon.core.review import Review
from hardwon.evidence.arrival import catch_up
from hardwon.guards.lost_paths import with_lost_paths
from hardwon.learn.trial import GuardEvidence, guard_evidence
from hardwon.lessons.authoring import written_lesson
from hardwon.lessons.catalogue import find_lesson
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class LessonDetails:
    entry: Entry
    revision: Lesson | None
    reviews: list[Review]
    reached: int | None  # Attempts; None when the ledger cannot be read.
    used: int | None  # Attempts that cited it.
    evidence: GuardEvidence | None

    def to_json(self) -> dict[str, Any]:
        reviews = [
            {"id": it.id, "decision": it.decision, "by": it.by, "at": it.at, "reason": it.reason}
            | {"version": it.content.version}
            for it in self.reviews
        ]
        revision = self.revision and Entry(self.revision, "proposed").to_json()
        more: dict[str, Any] = {
            "revision": revision,
            "reviews": reviews,
            "reached": self.reached,
            "used": self.used,
        }
        more["stale"] = self.entry.stale
        more["questions"] = self.entry.questions
        return self.entry.to_json() | more | {"evidence": self.evidence and self.evidence.to_json()}


def lesson_details(workspace: Workspace, id: str) -> LessonDetails:
    (entry,) = with_lost_paths(workspace, [find_lesson(workspace, id)])
    lesson = entry.lesson
    shelved = entry.status not in ("synced", "retracted")
    reached = used = None
    try:
        catch_up(workspace)  # Use shows only in transcripts.
        with open_ledger(workspace.layout) as ledger:
            reached = len(ledger.attempts_with(("delivered", "exposed", "retrieved"), lesson.id))
            used = len(ledger.attempts_with(("used",), lesson.id))
    except StoreError:
        pass
    return LessonDetails(
        entry,
        written_lesson(workspace, entry) if entry.pending == "edited" else None,
        workspace.shelf_of(lesson).reviews(lesson.id)[0] if shelved else [],
        reached,
        used,
        guard_evidence(workspace, lesson),
    )


def latest_content(workspace: Workspace, id: str) -> Lesson:
    """The pending revision if there is one: it is what a reviewer is about to decide on."""
    entry = workspace.find(id)
    return (written_lesson(workspace, entry) if entry.pending == "edited" else None) or entry.lesson
