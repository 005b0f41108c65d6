"""The built-in drafter. It takes only plain forms with a literal in them, and declines the rest."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from hardwon.core.guard import Guard
from hardwon.learn.rules.finding import Rule

_NEVER_RUN = re.compile(r"(?:never|do not|don't) run `([\w -]+)`\.?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Draft:
    rule: str
    text: str
    paths: tuple[str, ...]
    guard: Guard

    def to_json(self) -> dict[str, object]:
        return {
            "rule": self.rule,
            "text": self.text,
            "paths": list(self.paths),
            "guard": self.guard.to_dict(),
        }

    def is_covered_by(self, guard: Guard, paths: tuple[str, ...]) -> bool:
        is_same = (guard.type, guard.pattern, guard.due) == (
            self.guard.type,
            self.guard.pattern,
            self.guard.due,
        )
        return is_same and paths in ((), self.paths)


@dataclass(frozen=True, slots=True)
class Answer:
    drafts: list[Draft] = field(default_factory=list)
    declined: str | None = None


class Drafter:
    def __init__(self, root: str) -> None:
        self._root = root

    def draft(self, rule: Rule) -> Answer:
        found = _NEVER_RUN.fullmatch(rule.text)
        if not found:
            return Answer(declined="It has no plain form.")
        guard = Guard("command", f"{found[1]}( |$)", bad=found[1], good="true")
        return Answer([Draft(rule.key, rule.text, rule.paths, guard)])
