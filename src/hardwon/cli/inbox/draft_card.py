"""The short card of a guard that was drafted from a rule."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Sequence

from hardwon.cli.lessons.cards import guard_name
from hardwon.cli.terminal.layout import line, style, table
from hardwon.core.lesson import Lesson
from hardwon.core.text import shorten
from hardwon.guards.wording import parts_of
from hardwon.inbox.drafted_guards import DraftedGuard
from hardwon.learn.trial import GuardEvidence, wording
from hardwon.learn.trial.records import Place

_WIDEST = 100


def draft_card(lesson: Lesson, draft: DraftedGuard) -> list[str]:
    """It leaves out only what changes nothing for an agent, since the decision covers all the rest."""
    lines: list[str] = [line(style("Rule", dim=True), style(draft.place, "cyan"), gap="  ")]
    if draft.is_said_by(lesson):
        lines += [style(each, bold=True) for each in _wrapped(lesson.text)]
    else:
        lines += [style(each, bold=True) for each in _wrapped(draft.rule)]
        lines += [style("When the guard fires, an agent is told", dim=True), *_wrapped(lesson.text)]
    heading = line(style("Guard", dim=True), style(lesson.id, "cyan"), gap="  ")
    return [*lines, "", heading, *_wrapped(draft.effect), "", *_facts(lesson)]


def short_trial(evidence: GuardEvidence) -> list[str]:
    """Warnings come last, next to the keys."""
    lines: list[str] = []
    if evidence.trial:
        for sentence, places in wording.in_short(evidence.trial):
            lines += _finding(sentence, places)
    lines += [style(each, "yellow") for problem in evidence.problems for each in _wrapped(problem)]
    return ["", style("Trial", dim=True), *lines] if lines else []


def advice_on_noise(lesson: Lesson) -> list[str]:
    advice = (
        "It would often object to work that you accept, so press r to reject it. "
        f"To narrow it first, press s, and use `hardwon update {lesson.id}`."
    )
    return [style(each, bold=True) for each in _wrapped(advice)]


def _finding(sentence: str, places: Sequence[Place]) -> list[str]:
    lines = _wrapped(sentence)
    for place in places:
        where = f"    {wording.where(place)}"
        room = max(_width() - len(where) - 2, 30)
        lines.append(line(style(where, dim=True), shorten(place.text, room), gap="  "))
    return lines


def _facts(lesson: Lesson) -> Sequence[str]:
    guard = lesson.guard
    assert guard
    facts = {
        guard_name(guard): guard.pattern,
        **parts_of(guard),
        "applies to": ", ".join(lesson.paths) or "the whole repository",
        "scope": "" if lesson.scope == "repo" else f"{lesson.scope} {lesson.workflow or ''}",
        "severity": lesson.severity,
        "required": "yes" if lesson.required else "",
        "rationale": lesson.rationale,
        "rejected": "; ".join(lesson.alternatives),
        "watches": ", ".join(lesson.watch),
    }
    rows: list[tuple[str, str, str]] = []
    for name, value in facts.items():
        if value:
            first, *rest = value.strip("\n").split("\n")
            rows.append(("", style(name.lower(), dim=True), first))
            rows += [("", "", each) for each in rest]
    return table(rows)


def _wrapped(text: str) -> list[str]:
    wrapper = textwrap.TextWrapper(_width(), "  ", "  ", break_long_words=False, break_on_hyphens=False)
    return [each for paragraph in text.split("\n") for each in wrapper.wrap(paragraph)]


def _width() -> int:
    return min(shutil.get_terminal_size().columns, _WIDEST)
