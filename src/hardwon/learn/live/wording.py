"""What the agent and the person are told of an offer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from hardwon.core import fence
from hardwon.core.display import visible
from hardwon.core.lesson import Lesson
from hardwon.core.text import shorten
from hardwon.store.index.entries import entries_starting
from hardwon.store.index.reader import open_index
from hardwon.store.layout import Layout

if TYPE_CHECKING:  # The hook words a line without loading what writes lessons.
    from hardwon.learn.live.known import Known
    from hardwon.learn.live.offers import Repeated


def repeat_noted(repeated: Repeated) -> str:
    id = repeated.known.entry.lesson.id
    text = f"{id} says that already, so it is a repeat and no new proposal."
    return text + "".join(f" Withdrew {each}." for each in repeated.withdrawn)


def question_about(nearest: Sequence[Known], how: str) -> list[str]:
    """For the agent. `how` is the way to name a repeat at its door."""
    if not nearest:
        return []
    lines = [f"If one of these says the same, and not the opposite, add the same text again with {how}:"]
    for known in nearest:
        words = shorten(f"{known.under} > {known.text}" if known.under else known.text, 240)
        lines.append(fence.inert(f"[{known.entry.lesson.id}] ({known.entry.status}) {words}"))
    return lines


def lines_about(layout: Layout, outcomes: Mapping[str, str]) -> list[str]:
    """By each lesson's id. One that has been withdrawn since gets none."""
    index = open_index(layout.index)
    found = [entry.lesson for id in outcomes for entry in entries_starting(index, id)] if index else []
    return [line_for_person(lesson, outcomes[lesson.id]) for lesson in found if lesson.id in outcomes]


def line_for_person(lesson: Lesson, outcome: str) -> str:
    """`outcome` is `new`, or the status of the lesson that says so already."""
    if outcome == "new":
        where = f" for {shorten(', '.join(lesson.paths), 80)}" if lesson.paths else ""
        said = f'proposed "{lesson.title}"{where}. Agents get it after `hardwon review admit {lesson.id}`.'
    elif outcome == "proposed":
        said = (
            f'"{lesson.title}" is proposed already. Agents get it after `hardwon review admit {lesson.id}`.'
        )
    else:
        said = f'{lesson.id} ("{lesson.title}") says that already. Noted that you had to repeat it.'
    return visible(f"hardwon: {said}")
