"""A lesson together with its status: what every list and page shows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from hardwon.core.lesson import REVIEWED_FIELDS, Lesson, Status
from hardwon.core.rule_tie import RuleTie

if TYPE_CHECKING:
    from hardwon.core.review import Standing

Pending = Literal["edited", "deleted", "unreadable"]

SEARCHABLE: tuple[Status, ...] = ("synced", "proposed", "admitted")


@dataclass(frozen=True, slots=True)
class Entry:
    lesson: Lesson  # When admitted: the content in force, whatever the file says now.
    status: Status
    pending: Pending | None = None  # How an admitted lesson's file differs.
    conflict: bool = False
    needs_revision: str | None = None
    stale: str | None = None
    off: bool = False
    rule: RuleTie | None = None  # When admitted: the tie that was reviewed, whatever the file says now.
    lost_paths: str | None = None  # Not in the index: `guards/lost_paths.py` adds it.

    @property
    def questions(self) -> list[str]:
        """What has changed around the lesson. Unlike staleness, none of it withholds the lesson's words."""
        return [each for each in (self.rule and self.rule.question, self.lost_paths) if each]

    @property
    def labels(self) -> list[str]:
        flags = {
            "unreviewed": self.status == "proposed",
            "revision pending": self.pending,
            "reviews conflict": self.conflict,
            "needs revision": self.needs_revision,
            "stale": self.stale,
            "rule changed": self.rule and self.rule.changed,
            "paths gone": self.lost_paths,
            "off": self.off,
            "required": self.lesson.required,
            "pinned": self.lesson.pinned,
            "team": self.lesson.package,
        }
        return [label for label, holds in flags.items() if holds]

    def to_json(self) -> dict[str, Any]:
        lesson = self.lesson
        shown = (*REVIEWED_FIELDS, "tags", "refs", "pinned", "scope", "source_path", "line", "package")
        values = {name: getattr(lesson, name) for name in (*shown, *_PROVENANCE)}
        return {
            "id": lesson.id,
            "title": lesson.title,
            "status": self.status,
            "version": lesson.version,
            **{name: list(value) if isinstance(value, tuple) else value for name, value in values.items()},
            "guard": lesson.guard.to_dict() if lesson.guard else None,
            "labels": self.labels,
            "stale": self.stale,
            "source_rule": self.rule.to_json() if self.rule else None,
        }


_PROVENANCE = ("author", "source", "branch", "attempt", "case", "commit", "created")


def entry_of(written: Lesson | None, standing: Standing, *, unreadable: bool = False) -> Entry | None:
    """Join a lesson's file, which may be missing, with its reviews."""
    if standing.decided is None:
        return Entry(written, "proposed", conflict=standing.conflict) if written else None
    reviewed = standing.decided.content
    differs = written and any(getattr(written, name) != getattr(reviewed, name) for name in REVIEWED_FIELDS)
    edited = written and differs and written.version != reviewed.version  # A version is slow to work out.
    if written and edited and standing.status == "rejected":
        return Entry(written, "proposed", conflict=standing.conflict)
    lesson = written or reviewed
    if written and differs:
        lesson = replace(written, **{name: getattr(reviewed, name) for name in REVIEWED_FIELDS})
    if standing.status != "admitted":
        return Entry(lesson, standing.status, conflict=standing.conflict)
    pending: Pending | None = None
    if edited:
        pending = "edited"
    elif written is None:
        pending = "unreadable" if unreadable else "deleted"
    return Entry(lesson, "admitted", pending, standing.conflict, standing.needs_revision, off=standing.off)
