"""Guards that were drafted from the team's own rules. They come by the dozen, so each is decided with one key."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson
from hardwon.guards.wording import in_plain_words
from hardwon.store.workspace import Workspace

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
        return self.rule.split() == lesson.text.split()


def is_drafted_guard(entry: Entry) -> bool:
    """False once it is decided, or if its file or its reviews need a closer look."""
    is_plain_proposal = entry.status == "proposed" and not (entry.pending or entry.conflict)
    return bool(is_plain_proposal and entry.lesson.guard and entry.lesson.note("rule"))


def drafted_guards(workspace: Workspace, entries: Sequence[Entry]) -> dict[str, DraftedGuard]:
    """Those among the entries, by the lesson's id."""
    lessons = [entry.lesson for entry in entries if is_drafted_guard(entry)]
    found = {}
    for lesson in lessons:
        assert lesson.guard
        effect = in_plain_words(lesson.guard, lesson.paths)
        words = lesson.note("rule_text") or lesson.text
        found[lesson.id] = DraftedGuard(words, lesson.note("rule_file") or "", None, effect)
    return found
