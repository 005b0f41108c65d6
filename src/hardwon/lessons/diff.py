"""How two versions of a lesson differ, in all that a review covers."""

from __future__ import annotations

import difflib

from hardwon.core.lesson import REVIEWED_FIELDS, Lesson


def changed_lines(old: Lesson, new: Lesson, context: int = 3) -> list[str]:
    """Each starts with +, - or a space."""
    changes = list(difflib.unified_diff(reviewed_lines(old), reviewed_lines(new), n=context, lineterm=""))[2:]
    return [each for each in changes if each[0] != "@"]


def reviewed_lines(lesson: Lesson) -> list[str]:
    fields = lesson.to_dict()
    flat = {name: fields.get(name) for name in REVIEWED_FIELDS if name not in ("text", "guard")}
    flat |= {f"guard {name}": value for name, value in fields.get("guard", {}).items()}
    flat |= {name: ", ".join(value) for name, value in flat.items() if isinstance(value, list)}
    return [*lesson.text.split("\n"), *(f"{name}: {value}" for name, value in flat.items() if value)]
