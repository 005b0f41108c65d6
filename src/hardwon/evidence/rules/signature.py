"""Names what a guard judges, so that its counts outlast a change of words, examples or mode."""

from __future__ import annotations

import json

from hardwon.core.lesson import Lesson
from hardwon.core.text import digest

_WITHOUT_EFFECT_ON_A_MATCH = ("bad", "good", "mode")


def signature_of(lesson: Lesson) -> str:
    assert lesson.guard
    judging = {
        key: value for key, value in lesson.guard.to_dict().items() if key not in _WITHOUT_EFFECT_ON_A_MATCH
    }
    return digest(json.dumps([judging, sorted(lesson.paths)], sort_keys=True), 12)
