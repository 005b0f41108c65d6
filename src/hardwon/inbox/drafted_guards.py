"""Guards that were drafted from the team's own rules. They come by the dozen, so each is decided with one key."""

from __future__ import annotations

from dataclasses import dataclass

from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson
from hardwon.guards.wording import above_its_patterns

# A rejection is kept with a reason, and one key gives none.
REJECTED_BECAUSE = "not wanted as a guard for this rule"


@dataclass(frozen=True, slots=True)
class DraftedGuard:
    rule: str  # The rule's words.
    file: str  # Empty if unknown.
    line: int | None  # None if no instruction file here has the rule.
    effect: str  # The guard, in plain words.

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def order(self) -> tuple[int, str, int]:
        """As one would read the files: those nearest the root first, each from its top."""
        return self.file.count("/"), self.file, self.line or 0

    def is_said_by(self, lesson: Lesson) -> bool:
        """Then a card need not show both. The lesson may say more, such as the commands below a rule."""
        from hardwon.sync.instructions.rules import rule_key  # It loads a Markdown parser.

        return self.rule in lesson.text or rule_key(self.rule) == rule_key(lesson.text)


def drafted_guard(entry: Entry) -> DraftedGuard | None:
    """None once it is decided, and if its file, its reviews or its rule need a closer look."""
    lesson, rule = entry.lesson, entry.rule
    if lesson.guard is None or rule is None or rule.changed:
        return None
    if entry.status != "proposed" or entry.pending or entry.conflict:
        return None
    effect = above_its_patterns(lesson.guard, lesson.paths)
    return DraftedGuard(rule.text or lesson.text, rule.path, rule.line, effect)
