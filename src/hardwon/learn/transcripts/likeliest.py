"""With no model: the messages that are most likely corrections, judged by when they came and not by their words."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hardwon.learn.transcripts.messages import Message, Moment

_WEIGHTS: dict[Moment, float] = {"rejected": 3, "stopped": 2, "during": 1.5, "after": 0}
_MOST_FOR_REPEATS = 2.5  # Routine requests are repeated too, so repeats alone never outrank a rejection.
_WORD = re.compile(r"\w[\w']*")
_FEWEST_WORDS = 4  # Fewer are an answer or an order, such as "yes, go on".
_MOST_CHARS = 400  # More are a task or a paste.
_ALIKE = 0.5  # The cosine of two messages' words, with rare words counting more.
_COMMON = 50  # A word in more messages than this finds no neighbours, which keeps the search linear.


@dataclass(frozen=True, slots=True)
class Likely:
    message: Message
    alike: list[Message]  # One from each other attempt that has one.

    @property
    def score(self) -> float:
        return _WEIGHTS[self.message.moment] + min(len(self.alike), _MOST_FOR_REPEATS)


def likeliest(messages: Sequence[Message], most: int) -> list[Likely]:
    """Best first, and the newer of two equals. A message is under one of them only."""
    usable = [it for it in messages if len(it.text) <= _MOST_CHARS and len(_words(it)) >= _FEWEST_WORDS]
    found = map(Likely, usable, _alike_in_other_attempts(usable))
    chosen: list[Likely] = []
    listed: set[Message] = set()
    for likely in sorted(found, key=lambda it: (it.score, it.message.at), reverse=True):
        if likely.score and likely.message not in listed and len(chosen) < most:
            chosen.append(Likely(likely.message, [it for it in likely.alike if it not in listed]))
            listed.update([likely.message, *likely.alike])
    return chosen


def _words(message: Message) -> set[str]:
    return set(_WORD.findall(message.text.casefold()))


def _alike_in_other_attempts(messages: Sequence[Message]) -> list[list[Message]]:
    words = list(map(_words, messages))
    holders: dict[str, list[int]] = defaultdict(list)
    for index, own in enumerate(words):
        for word in own:
            holders[word].append(index)
    weights = {word: math.log(1 + len(messages) / len(held)) ** 2 for word, held in holders.items()}
    lengths = [math.sqrt(sum(map(weights.__getitem__, own))) for own in words]

    def alike(index: int) -> list[Message]:
        sharing = Counter(
            it for word in words[index] if len(holders[word]) <= _COMMON for it in holders[word]
        )
        by_attempt = {}
        for other in sorted(it for it, count in sharing.items() if count > 1):
            shared = sum(map(weights.__getitem__, words[index] & words[other]))
            if shared >= _ALIKE * lengths[index] * lengths[other]:
                by_attempt[messages[other].attempt] = messages[other]
        by_attempt.pop(messages[index].attempt, None)
        return list(by_attempt.values())

    return list(map(alike, range(len(messages))))
