"""Which opportunities count for a lesson. Any change to this rule takes a new version."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from hardwon.core.lesson import Lesson

SIMILARITY = 1
RULE = (
    "The lesson's origin is known, the attempt is not the one that the lesson came from, "
    "and it tried a write or a command in the guard's scope while that version was in force."
)


class Origin(NamedTuple):
    kind: str  # attempt, commit or paths. A person who admitted it without paths chose all of them.
    value: str

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"


def origin_of(lesson: Lesson | None, paths: Sequence[str]) -> Origin | None:
    """`paths` are those of the version in question. A lesson that was forgotten has nothing else left."""
    if lesson and lesson.attempt:
        return Origin("attempt", lesson.attempt)
    if lesson and lesson.commit:
        return Origin("commit", lesson.commit)
    if paths:
        return Origin("paths", " ".join(paths))
    return Origin("paths", "**") if lesson else None


def is_eligible(attempt: str, origin_attempt: str | None) -> bool:
    """Of an opportunity. The attempt that taught a lesson cannot show that it carries to another."""
    return attempt != origin_attempt
