"""A lesson's tie to the rule in an instruction file that it was drafted from.

The lesson's notes hold the rule's key and words. Sync finds out where the rule stands now (`sync/rule_ties.py`).
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from hardwon.core.lesson import Lesson, Note

_NOTES: tuple[Note, ...] = ("rule", "rule_text", "rule_file", "rule_lookalikes")


@dataclass(frozen=True, slots=True)
class RuleTie:
    key: str
    text: str = ""
    path: str = ""
    line: int | None = None  # None unless an instruction file here has the rule.
    # The keys of similar rules that stood beside it when it was tied. None of them is its new wording.
    lookalikes: str = ""
    changed: bool = False  # It was reworded or deleted.
    successor: RuleTie | None = None  # Of a changed rule, its likeliest new wording.

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    @property
    def question(self) -> str | None:
        """What a person is asked about a changed rule."""
        if not self.changed:
            return None
        was = f" {self.path} said: “{self.text}”" if self.text else ""
        if self.successor is None:
            return f"Its rule is gone.{was} Keeping the lesson frees it from the rule."
        now = f"{self.successor.place} now says: “{self.successor.text}”"
        return f"Its rule was reworded.{was} {now} Keeping the lesson ties it to the new words."

    def to_json(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "text": self.text,
            "source_path": self.path,
            "line": self.line,
            "changed": self.changed,
            "successor": self.successor.to_json() if self.successor else None,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> RuleTie:
        """The reverse of `dataclasses.asdict`."""
        successor = cls.from_dict(data["successor"]) if data["successor"] else None
        return cls(**{**data, "successor": successor})


def noted_tie(lesson: Lesson) -> RuleTie | None:
    key = lesson.note("rule")
    if key is None:
        return None
    return RuleTie(
        key,
        text=lesson.note("rule_text") or "",
        path=lesson.note("rule_file") or "",
        lookalikes=lesson.note("rule_lookalikes") or "",
    )


def with_tie(lesson: Lesson, tie: RuleTie | None) -> Lesson:
    """None frees the lesson."""
    extra = {name: value for name, value in lesson.extra.items() if name not in _NOTES}
    if tie:
        values = (tie.key, tie.text, tie.path, tie.lookalikes)
        extra |= {name: value for name, value in zip(_NOTES, values, strict=True) if value}
    return replace(lesson, extra=extra)
