"""Lessons as a terminal shows them."""

from __future__ import annotations

import difflib

from hardwon.cli.layout import indented, line, style, table
from hardwon.core.entry import Entry
from hardwon.core.lesson import REVIEWED_FIELDS, Lesson
from hardwon.core.text import shorten, tokens

_COLOURS = {"admitted": "green", "proposed": "yellow", "rejected": "red", "expired": "red"}


def status_of(entry: Entry) -> str:
    labels = f" ({', '.join(entry.labels)})" if entry.labels else ""
    return style(entry.status + labels, _COLOURS.get(entry.status))


def strength_of(lesson: Lesson) -> str:
    if lesson.kind == "skill":
        return "skill"
    return f"guard: {lesson.guard.mode}" if lesson.guard else "advice"


def brief(entry: Entry, note: str = "") -> list[str]:
    """Two or three lines, for a list of results."""
    lesson = entry.lesson
    notes = [
        lesson.severity,
        strength_of(lesson) if lesson.guard or lesson.kind == "skill" else None,
        *entry.labels,
        note,
    ]
    head = line(style(lesson.id, "cyan"), style(", ".join(filter(None, notes)), dim=True), gap="  ")
    title = [line(" ", style(lesson.title, bold=True))] if lesson.heading else []
    return [head, *title, f"  {shorten(lesson.text, 220)}", ""]


def card(entry: Entry, lesson: Lesson | None = None) -> list[str]:
    """All of a lesson. `lesson` stands in for the entry's own, to show a revision."""
    lesson = lesson or entry.lesson
    kind = " ".join(filter(None, (lesson.kind, lesson.severity and f"({lesson.severity})")))
    origin = (lesson.author, lesson.branch and f"on {lesson.branch}", lesson.created and lesson.created[:10])
    facts = {
        "kind": kind if lesson.kind == "skill" else f"{kind}, {strength_of(lesson)}",
        "name": lesson.name,
        "description": lesson.description,
        "scope": " ".join(filter(None, (lesson.scope, lesson.workflow))),
        "required": "yes" if lesson.required else None,
        "applies to": ", ".join(lesson.paths) or "the whole repository",
        "rationale": lesson.rationale,
        "rejected": "; ".join(lesson.alternatives),
        "tags": ", ".join(lesson.tags),
        "cites": shorten(", ".join(lesson.refs), 300),
        "watches": ", ".join(lesson.watch),
        "needs revision": entry.needs_revision,
        "stale": entry.stale,
        "added by": ", ".join(filter(None, origin)),
        "source": lesson.source,
        "attempt": lesson.attempt,
        "file": f"{lesson.source_path}:{lesson.line}" if lesson.heading else lesson.source_path,
        "version": f"{lesson.version}, about {tokens(lesson.text):,} tokens",
    }
    return [
        line(style(lesson.id, "cyan", bold=True), status_of(entry), gap="  "),
        *([style(lesson.title, bold=True)] if lesson.heading else []),
        "",
        *indented(lesson.text),
        "",
        *table((style(name, dim=True), value) for name, value in facts.items() if value),
        *_guard(lesson),
    ]


def _guard(lesson: Lesson) -> list[str]:
    guard = lesson.guard
    if guard is None:
        return []
    parts = {
        " ".join(filter(None, (guard.type, guard.language))): guard.pattern,
        "fires on": guard.bad,
        "silent on": guard.good,
    }
    return [
        "",
        *(
            each
            for title, text in parts.items()
            if text
            for each in (style(title, dim=True), *indented(text.strip("\n")))
        ),
    ]


def difference(old: Lesson, new: Lesson) -> list[str]:
    def lines(lesson: Lesson) -> list[str]:
        fields = lesson.to_dict()
        flat = {name: fields.get(name) for name in REVIEWED_FIELDS if name not in ("text", "guard")}
        flat |= {f"guard {name}": value for name, value in fields.get("guard", {}).items()}
        return [*lesson.text.split("\n"), *(f"{name}: {value}" for name, value in flat.items() if value)]

    changes = list(difflib.unified_diff(lines(old), lines(new), n=1, lineterm=""))[2:]
    return [style(each, {"+": "green", "-": "red"}.get(each[0])) for each in changes if each[0] != "@"]
