"""A stamp says what a person read, so that their decision can be refused if any of it has changed since.

A lesson's version does not cover all that a decision gives effect to, and stored reviews name versions.
So a stamp is the version, and a digest for each other part that the lesson has:
`VERSION+REPLACES~READINGS@CONFIRMS`.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass

from hardwon.cases.confirming import unconfirmed_of
from hardwon.core.lesson import Lesson
from hardwon.core.review import PUSHED_AT, standing
from hardwon.core.text import digest
from hardwon.lessons.decided import Replaced
from hardwon.lessons.replaced_sections import imported_key
from hardwon.lessons.rule_ties import withholds_other_words
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Stamp:
    version: str  # In one that a person gave, it may be cut short.
    # Of the piece of an instruction file that an import replaces, and of the rule that stands in for the lesson.
    replaces: str = ""
    readings: str = ""  # Of how a push said that its watches read.
    confirms: str = ""  # Of the cause and the remedy that admitting it would confirm.

    @classmethod
    def of(cls, workspace: Workspace, lesson: Lesson) -> Stamp:
        unconfirmed = unconfirmed_of(workspace, lesson)
        confirms = unconfirmed.stamp if unconfirmed else ""
        return cls(lesson.version, _replaces(lesson), _readings(workspace, lesson), confirms)

    @classmethod
    def parse(cls, text: str) -> Stamp:
        rest, _, confirms = text.partition("@")
        rest, _, readings = rest.partition("~")
        version, _, replaces = rest.partition("+")
        return cls(version, replaces, readings, confirms)

    def __str__(self) -> str:
        text = self.version
        if self.replaces:
            text += f"+{self.replaces}"
        if self.readings:
            text += f"~{self.readings}"
        if self.confirms:
            text += f"@{self.confirms}"
        return text


def stamp_of(workspace: Workspace, lesson: Lesson) -> str:
    return str(Stamp.of(workspace, lesson))


def stamp_to_quote(lesson: Lesson, replaced: list[Replaced]) -> str:
    """What a script in a clone gives as the version that it read. That is enough if no other words go out."""
    if all(piece.is_said_by(lesson) for piece in replaced) and not withholds_other_words(lesson):
        return lesson.version
    return str(Stamp(lesson.version, _replaces(lesson)))


def _replaces(lesson: Lesson) -> str:
    keys = " ".join(filter(None, (imported_key(lesson), lesson.note("rule"))))
    return digest(keys, 8) if keys else ""


def _readings(workspace: Workspace, lesson: Lesson) -> str:
    if not _takes_pushed_readings(workspace, lesson):
        return ""
    decided = standing(workspace.shelf_of(lesson).reviews(lesson.id)[0]).decided
    return pushed_readings_digest(workspace, lesson, decided.fingerprints if decided else {})


def pushed_readings_digest(workspace: Workspace, lesson: Lesson, earlier: Mapping[str, str]) -> str:
    """Of those that a decision would sign, after a review with the `earlier` fingerprints. Empty if none."""
    if not _takes_pushed_readings(workspace, lesson):
        return ""
    from hardwon.staleness.pushed_readings import fingerprints_on_server

    taken = fingerprints_on_server(workspace.layout, lesson, earlier)
    if PUSHED_AT not in taken:
        return ""
    del taken[PUSHED_AT]  # A later commit at which the watches read the same changes nothing.
    return digest(json.dumps(taken, sort_keys=True), 16)


def _takes_pushed_readings(workspace: Workspace, lesson: Lesson) -> bool:
    """With a source tree, a decision takes its own readings, and no push has a say."""
    return bool(lesson.watch) and workspace.layout.parts.source_tree is None
