"""A guard on trial, with the near misses that the sources have offered it so far."""

from __future__ import annotations

import re
from collections.abc import Callable

from hardwon.core.lesson import Lesson
from hardwon.core.paths import applies
from hardwon.guards import proof
from hardwon.guards.active import ActiveGuard
from hardwon.guards.paths import forbids
from hardwon.guards.replay.sieve import callee_of
from hardwon.learn.trial.records import Limits, Place, Trial

_WORD = re.compile(r"[^\W\d]\w+")
_ESCAPE = re.compile(r"\\[a-zA-Z]")


def _whole_word(word: str) -> str:
    """With the word first, which `re` finds many times faster than a boundary."""
    escaped = re.escape(word)
    return rf"{escaped}(?<!\w{escaped})(?!\w)"


class Subject:
    def __init__(self, lesson: Lesson, trial: Trial, limits: Limits) -> None:
        assert lesson.guard
        self.trial = trial
        self.limits = limits
        self.active: ActiveGuard = proof.activate(lesson)
        self.guard = self.active.guard
        self.judges_code = self.guard.type in ("regex", "ast")
        self._words = self._shared_words()
        self.name = self._name()  # Case-folded. Every near miss has it.
        self.name_pattern = re.compile(_whole_word(self.name))
        callee = callee_of(self.active)
        self._call = re.compile(_whole_word(callee) + r"\s*[(/#]") if callee else None  # Or a comment.
        self._nearest: dict[str, tuple[int, Callable[[], Place]]] = {}

    def may_fire_in(self, folded: str) -> bool:
        """Parsing is most of a trial's cost, and a guard on a call needs none where there is no such call."""
        return self._call is None or bool(self._call.search(folded))

    def is_call_of_program(self, spelled: str) -> bool:
        return bool(self.name and self.name_pattern.match(spelled.casefold()))

    @property
    def wants_near_misses(self) -> bool:
        """Until none could be nearer than those that it has."""
        nearest = [shared for shared, _ in self._nearest.values() if shared == len(set(self._words))]
        return len(nearest) < self.limits.examples

    def in_paths(self, path: str) -> bool:
        return applies(self.active.globs, path)

    def is_target(self, path: str) -> bool:
        return applies(self.active.targets, path)

    def protects(self, path: str) -> bool:
        """For a `path` guard."""
        return forbids(self.active, path)

    def offer_near_miss(self, text: str, place: Callable[[], Place]) -> None:
        """Keeps those that share most words with the guard. `place` is costly, so it waits for the end."""
        text = text.strip()
        if text in self._nearest:
            return
        shared = len(set(self._words).intersection(_WORD.findall(text[:1000].casefold())))
        self._nearest[text] = (shared, place)
        if len(self._nearest) > self.limits.examples:
            del self._nearest[min(reversed(self._nearest), key=lambda each: self._nearest[each][0])]

    def near_misses(self) -> list[Place]:
        return [place() for _, place in sorted(self._nearest.values(), key=lambda pair: -pair[0])]

    def _shared_words(self) -> list[str]:
        """The words that the pattern and the example that it matches both have, in the example's order."""
        example = self.guard.good if self.guard.is_duty else self.guard.bad
        named = set(_WORD.findall(_ESCAPE.sub(" ", self.guard.pattern).casefold()))
        return [word for word in _WORD.findall(example.casefold()) if word in named]

    def _name(self) -> str:
        if self.guard.type in ("command", "run"):
            return self._words[0] if self._words else ""  # The program.
        required = [word for word in self._words if any(word in each for each in self.active.literals)]
        return max(required or self._words, key=len, default="")
