"""Redaction of whole records."""

from __future__ import annotations

from typing import Any

from hardwon.core.lesson import Lesson
from hardwon.core.redact import redact


def without_secrets(lesson: Lesson) -> Lesson:
    fields = lesson.to_dict()
    clean = redacted(fields) | {"id": lesson.id}
    return lesson if clean == fields else Lesson.from_dict(clean)


def redacted(value: Any) -> Any:
    """Every string in nested lists and mappings."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list | tuple):
        return [redacted(item) for item in value]
    if isinstance(value, dict):
        return {redacted(key): redacted(item) for key, item in value.items()}
    return value
