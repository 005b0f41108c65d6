"""Whether an edit teaches something. Passing the proof is not enough: about half of all small fixes do."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from hardwon.learn.drafter.records import Comparison, Edit, Reach
from hardwon.learn.drafter.vocabulary import GENERAL, PRECAUTIONS

# By evidence, the tokens of other changes that may stand beside an edit: in its function, and in the commit.
_ROOM = ((12, 70), (30, 150), (40, 400), (120, 1500))
MAX_OTHER = _ROOM[-1][1]
_DEFINES = re.compile(r"\b(?:def|function|func|class|type) (?:\([^()]*\) )?$")
_DIFFERENT_EDITS = 4
_FEW_SIBLINGS = 10
_MANY_SIBLINGS = 30
_ALWAYS_WRONG = ("bare except", "mutable default", "changed while looping")
_ALWAYS_WRONG_SIBLINGS = 100
_IS_FUNCTION = re.compile(r" ?[=:] ?(?:async )?function\b")
_ONE_PLACE = (
    "The {0.shape} at {0.path}:{0.line} looks like a choice for that one place, not a rule for others."
)


@dataclass(frozen=True, slots=True)
class Fix:
    """What a commit says and does, apart from any one edit."""

    said: set[str]  # The words of its message.
    edits: list[Edit]
    times: Counter[str]  # How often it makes each edit, by key.
    other: int
    redefined: set[str]
    introduced: set[str]

    @classmethod
    def of(cls, message: str, comparisons: list[Comparison]) -> Fix:
        edits = [edit for each in comparisons for edit in each.edits]
        return cls(
            set(re.findall(r"\w+", message.lower())),
            edits,
            Counter(edit.key for edit in edits),
            sum(each.other for each in comparisons),
            {name for each in comparisons for name in each.redefined},
            {name for each in comparisons for name in each.introduced},
        )

    def ranked(self) -> list[Edit]:
        """One edit of each kind, likeliest to be the fix first."""
        kinds: dict[str, Edit] = {}
        for edit in sorted(self.edits, key=lambda edit: edit.nearby):
            kinds.setdefault(edit.key, edit)
        return sorted(kinds.values(), key=lambda edit: (-self.evidence(edit), -edit.reach))

    def evidence(self, edit: Edit) -> int:
        """From 0 to 3: it is about an interface, the message names it, the commit makes it twice."""
        return (edit.reach == Reach.INTERFACE) + self.names(edit) + (self.times[edit.key] > 1)

    def names(self, edit: Edit) -> bool:
        return self.says(edit.remedy) or self.says(edit.target)

    def spells_out(self, edit: Edit) -> bool:
        """Whether the message names both what was wrong and what is right."""
        if not re.fullmatch(r"[\w.-]+", edit.remedy + edit.target):
            return False
        return self.says(edit.target) and any(
            self.says(word) for word in edit.remedy.split(".") if word != edit.target
        )

    def says(self, code: str) -> bool:
        return any(word in self.said for word in re.findall(r"\w{3,}", code.lower())[-1:])

    def sibling_limit(self, edit: Edit) -> int:
        """Many siblings mostly mean that the old code is right elsewhere, unless the author says otherwise."""
        if edit.shape in _ALWAYS_WRONG:
            return _ALWAYS_WRONG_SIBLINGS
        told = self.names(edit)
        if (
            edit.shape == "swapped callee"
        ):  # Most functions that were wrong in one place are right in another.
            told = self.spells_out(edit) or any(word.startswith("deprecat") for word in self.said)
            told = told or (edit.target in edit.remedy and "." not in edit.remedy)  # A safer twin of it.
        return _MANY_SIBLINGS if edit.reach == Reach.INTERFACE and told else _FEW_SIBLINGS

    def objection(self, edit: Edit) -> str | None:
        if edit.target in self.redefined:
            return f"The commit changes `{edit.target}` itself, so its uses only follow that change."
        mends = self.names(edit) and any(word.startswith(("fix", "bug")) for word in self.said)
        if edit.shape == "missing keyword" and edit.remedy in self.introduced and not mends:
            return f"The commit introduces `{edit.remedy}`, so this reads as a new feature."
        evidence = self.evidence(edit)
        nearby, overall = _ROOM[evidence]
        different = len({(each.path, each.line, each.old) for each in self.edits if each.key != edit.key})
        if edit.nearby > nearby or self.other > overall or different > _DIFFERENT_EDITS * (evidence + 1):
            return (
                f"The {edit.shape} at {edit.path}:{edit.line} is a small part of a larger change, "
                "and nothing shows that it was the mistake."
            )
        return None

    def doubt(self, edit: Edit, usage: Usage) -> str | None:
        """In a repository with a history, a lesson for other places has left some trace of that."""
        repeated = self.times[edit.key] > 1
        borne_out = repeated or self.names(edit)
        if edit.incidental:
            return _ONE_PLACE.format(edit)
        if edit.target in GENERAL and edit.shape not in ("missing keyword", "missing argument", "not called"):
            return f"`{edit.target}` is right nearly everywhere, so a guard on it would be noise."
        if edit.passes_variable and not (usage.is_own or borne_out or edit.remedy.lower() in PRECAUTIONS):
            return _ONE_PLACE.format(edit)
        swaps_own = edit.shape == "swapped callee" and edit.reach == Reach.INTERFACE and usage.is_own
        if swaps_own and not (borne_out or _are_akin(edit)):
            return f"`{edit.target}` is this project's own and stays, so it was wrong only in that one place."
        if edit.reach == Reach.PLACE and not (self.spells_out(edit) or (repeated and self.names(edit))):
            return _ONE_PLACE.format(edit)
        if edit.reach == Reach.LIBRARY and usage.is_own:
            return _ONE_PLACE.format(edit)
        if usage.is_own and usage.calls <= 1 and edit.shape != "swapped callee":
            return (
                f"`{edit.target}` is this project's own and has no other use, so a guard would pin one line."
            )
        return None


def _are_akin(edit: Edit) -> bool:
    """Whether the two functions' names share a word, as two ways to do one job often do."""
    was, now = (
        {word.lower() for word in re.findall(r"[A-Za-z][a-z]{3,}", name.rpartition(".")[2])}
        for name in (edit.target, edit.remedy)
    )
    return bool(was & now)


@dataclass(frozen=True, slots=True)
class Usage:
    """What the tree does with a name."""

    is_own: bool  # The project defines it.
    calls: int

    @classmethod
    def of(cls, name: str, texts: Iterable[str]) -> Usage:
        if not name.isidentifier():
            return cls(False, 0)
        mention = re.compile(rf"{name}\b(.?)")
        definitions = calls = 0
        for text in texts:
            for found in mention.finditer(text):
                before = text[max(found.start() - 100, 0) : found.start()].rpartition("\n")[2]
                if _DEFINES.search(before) or _IS_FUNCTION.match(text, found.start(1)):
                    definitions += 1
                elif found[1] in ("(", "{") and not before[-1:].isidentifier():
                    calls += 1
        return cls(definitions > 0, calls)
