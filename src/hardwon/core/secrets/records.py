"""Redaction of whole records. A guard is never rewritten: it stays as it is, or refused."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from hardwon.core.errors import GuardError
from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.core.secrets.redact import redact, secrets_in
from hardwon.core.secrets.values import looks_real

_GUARD_PARTS = {"pattern": "pattern", "bad": "bad example", "good": "good example", "unless": "`unless`"}


def without_secrets(lesson: Lesson) -> Lesson:
    """Raises GuardError if its guard holds a secret that looks real."""
    fields = replace(lesson, guard=None).to_dict()
    made_up = set()
    if lesson.guard:
        refuse_real_secret(lesson.guard)
        # The lesson's words may name the password that its guard is about.
        made_up = {found for part in _GUARD_PARTS for found in secrets_in(getattr(lesson.guard, part) or "")}
    clean = redacted(fields, keeping=frozenset(made_up)) | {"id": lesson.id}
    return lesson if clean == fields else replace(Lesson.from_dict(clean), guard=lesson.guard)


def refuse_real_secret(guard: Guard) -> None:
    """A redacted pattern would pass its own proof on the redacted example, and never fire."""
    for part, name in _GUARD_PARTS.items():
        if any(map(looks_real, secrets_in(getattr(guard, part) or ""))):
            raise GuardError(
                f"The guard's {name} holds what looks like a real secret, and a guard is stored as written.",
                "Use a value that is plainly made up, such as one with EXAMPLE in it.",
            )


def redacted(value: Any, keeping: frozenset[str] = frozenset()) -> Any:
    """Every string in nested lists and mappings."""
    if isinstance(value, str):
        return redact(value, keep=keeping.__contains__)
    if isinstance(value, list | tuple):
        return [redacted(item, keeping) for item in value]
    if isinstance(value, dict):
        return {redacted(key, keeping): redacted(item, keeping) for key, item in value.items()}
    return value
