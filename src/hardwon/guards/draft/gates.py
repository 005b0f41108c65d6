"""Whether an edit teaches something. Passing the proof is not enough: about half of all small fixes do."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from hardwon.guards.draft.records import Comparison, Edit

MAX_SIBLINGS = 10
_MAX_DIFFERENT_EDITS = 4
# Tokens of other changes that may stand beside an edit: in its function, and in the whole commit.
_ROOM = {0: (0, 0), 1: (12, 60), 2: (40, 300), 3: (120, 1500)}


@dataclass(frozen=True, slots=True)
class Fix:
    """What a commit says and does, apart from any one edit."""

    message: str
    edits: list[Edit]
    other: int
    redefined: set[str]
    introduced: set[str]

    @classmethod
    def of(cls, message: str, comparisons: list[Comparison]) -> Fix:
        return cls(
            message,
            [edit for each in comparisons for edit in each.edits],
            sum(each.other for each in comparisons),
            {name for each in comparisons for name in each.redefined},
            {name for each in comparisons for name in each.introduced},
        )

    def ranked(self) -> list[Edit]:
        """One edit of each kind, likeliest to be the fix first."""
        kinds = {edit.key: edit for edit in sorted(self.edits, key=lambda edit: -edit.nearby)}
        order = [edit.key for edit in self.edits]
        return sorted(kinds.values(), key=lambda edit: (-self.evidence(edit), order.index(edit.key)))

    def evidence(self, edit: Edit) -> int:
        """From 0 to 3: the shape is a strong one, the message names it, the commit makes it twice."""
        repeated = Counter(each.key for each in self.edits)[edit.key] > 1
        return (not edit.weak) + self.names(edit) + repeated

    def names(self, edit: Edit) -> bool:
        said = set(re.findall(r"\w+", self.message.lower()))
        words = (re.findall(r"\w{3,}", each.lower())[-1:] for each in (edit.remedy, edit.target))
        return any(word in said for each in words for word in each)

    def objection(self, edit: Edit) -> str | None:
        if edit.target in self.redefined:
            return f"The commit changes `{edit.target}` itself, so its uses only follow that change."
        if edit.shape == "missing keyword" and edit.remedy in self.introduced and not self.names(edit):
            return f"The commit introduces `{edit.remedy}`, so this reads as a new feature."
        evidence = self.evidence(edit)
        nearby, overall = _ROOM[evidence]
        different = len({(each.path, each.line, each.old) for each in self.edits if each.key != edit.key})
        if edit.nearby > nearby or self.other > overall or different > _MAX_DIFFERENT_EDITS * (evidence + 1):
            return (
                f"The {edit.shape} at {edit.path}:{edit.line} is a small part of a larger change, "
                "and nothing shows that it was the mistake."
            )
        return None
