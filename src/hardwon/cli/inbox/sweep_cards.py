"""The sweep's proposals and possible recurrences, as a terminal shows them."""

from __future__ import annotations

from hardwon.cases.recurrence import Possible
from hardwon.cli.terminal.layout import indented, style, table
from hardwon.core.text import shorten
from hardwon.learn.sweep.topics import EVIDENCE_SHOWN, Topic


def topic_lines(topic: Topic) -> list[str]:
    """What goes below the lesson's card: its skill, its evidence, and what a decision also settles."""
    lines = []
    for skill in (entry.lesson for entry in topic.offered[1:]):
        lines += [style(f"With the skill {skill.name} ({skill.id})", bold=True), *indented(skill.text), ""]
        facts = {
            "description": skill.description,
            "applies to": ", ".join(skill.paths) or "the whole repository",
            "required": skill.required and "yes",
        }
        lines += [*table((style(name, dim=True), value) for name, value in facts.items() if value), ""]
    lines.append(style(f"Evidence: {topic.summary}", bold=True))
    settled = {entry.lesson.id for entry in topic.stands_for}
    shown = [each for each in topic.seen[::-1] if each.id not in settled]
    lines += table(("", it.at[:10], it.where, shorten(it.text, 70)) for it in shown[:EVIDENCE_SHOWN])
    if more := shown[EVIDENCE_SHOWN:]:
        lines.append(f"  … and {len(more):,} more")
    if settled:
        lines.append("Either decision takes these out of the inbox:")
    for lesson in (entry.lesson for entry in topic.stands_for):
        where = f" ({', '.join(lesson.paths)})" if lesson.paths else ""
        lines += indented(f"{lesson.id}  {lesson.text}{where}")
    if topic.wants_guard:
        command = f"hardwon update {topic.offered[0].lesson.id} --guard-regex RE --bad CODE --good CODE"
        lines += [
            "",
            "A guard would catch it without you. To add one (--help has the other kinds):",
            f"  {command}",
        ]
    return [*lines, ""]


def recurrence_lines(possible: Possible) -> list[str]:
    reopens = possible.comparison.decision == "reopen"
    facts = {
        "case": possible.case.id,
        "signature": possible.sighting.signature,
        "seen": possible.sighting.message,
        "why": possible.comparison.reason,
        "admitting": "reopens the case, and flags its lessons" if reopens else "opens a new, linked case",
    }
    rows = table((style(name, dim=True), value) for name, value in facts.items() if value)
    return [style(possible.title, bold=True), "", *rows, ""]


def about(topic: Topic | None) -> str:
    """What a list adds to the title."""
    if topic is None:
        return ""
    skill = f"; with skill {topic.offered[1].lesson.id}" if topic.offered[1:] else ""
    return f" ({shorten(topic.summary, 80)}{skill})"
