"""Corrections that said what a lesson or a rule says already. The record holds none of their words."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from hardwon.core.lesson import Lesson
from hardwon.core.text import digest
from hardwon.store.layout import Layout
from hardwon.store.ledger.protocol import Ledger
from hardwon.store.spool.events import Spool
from hardwon.system import files


@dataclass(frozen=True, slots=True)
class Repeat:
    id: str
    at: str
    attempt: str | None
    version: str | None
    rule: str | None


def record_repeat(
    layout: Layout, lesson: Lesson, attempt: str | None, *, at: str | None = None, rule: str | None = None
) -> None:
    """Counts once for an attempt, however often it is recorded. With no attempt, once a day.

    `lesson` may be a proposal, or a section of an instruction file; `rule` is then the key of a rule in it.
    `at` is when the person said it, as `files.now` writes a time. It is now unless given.
    """
    at = at or files.now()
    occasion = attempt or at[:10]
    id = digest(ascii(["repeated", lesson.id, rule, occasion]), 24)  # A ledger takes an id once.
    with Spool(layout, attempt, timeout=0) as spool:
        spool.append("repeated", id=id, at=at, lesson=lesson.id, version=lesson.version, rule=rule)


def record_taught(layout: Layout, lesson: str, attempt: str, at: str) -> None:
    """A correction that the lesson was drafted from: no failure of the lesson, but what it was like before."""
    with Spool(layout, attempt, timeout=0) as spool:
        spool.append("taught", id=digest(ascii(["taught", lesson, attempt]), 24), at=at, lesson=lesson)


def repeats_by_lesson(ledger: Ledger, lesson: str | None = None) -> dict[str, list[Repeat]]:
    """Oldest first, and one an attempt for each lesson."""
    found: dict[str, dict[str, Repeat]] = defaultdict(dict)
    for event in sorted(ledger.events(("repeated",), lesson=lesson), key=lambda event: event.at):
        repeat = Repeat(event.id, event.at, event.attempt, event.version, event.data.get("rule"))
        found[event.lesson or ""].setdefault(event.attempt or event.id, repeat)
    return {id: list(repeats.values()) for id, repeats in found.items()}
