"""What a decision rests on, and what it did. Every door makes its message from these."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NotRequired, TypedDict

from hardwon.core import globs
from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson


class Settled(TypedDict):
    """What a decision did to one item of the inbox."""

    id: str
    title: str
    status: str  # A lesson's status, a request's state, or what became of a recurrence.
    outcome: str  # In words.
    changed: bool
    version: NotRequired[str]  # Of a lesson.


@dataclass(frozen=True, slots=True)
class Forgotten:
    lesson: Lesson
    changed: bool  # False if only its reviews were left.


@dataclass(frozen=True, slots=True)
class Reproposed:
    entry: Entry  # The new proposal.
    expired: str  # The id of the lesson that it repeats.
    dropped_watches: list[str]  # Those that name nothing now.

    @property
    def warnings(self) -> list[str]:
        return [f"`{each}` names nothing now, so it is not watched." for each in self.dropped_watches]

    def to_json(self) -> dict[str, object]:
        return self.entry.to_json() | {
            "reproposed_from": self.expired,
            "dropped_watches": self.dropped_watches,
        }


@dataclass(frozen=True, slots=True)
class Replaced:
    """A piece of an instruction file that hooks stop telling once its import is admitted."""

    section: Lesson
    text: str

    def is_said_by(self, lesson: Lesson) -> bool:
        """Whether agents would go on being told these words, on these paths."""
        same_paths = globs.expand(self.section.paths) == globs.expand(lesson.paths)
        return same_paths and self.text.split() == lesson.text.split()
