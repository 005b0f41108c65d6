"""What a drafted lesson may not hold, since it is shared: a person's words, a name, or a home folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson
from hardwon.learn.by_model.source import Item
from hardwon.system.git.run import ask

QUOTED_RUN = 6  # Words in a row that a draft's prose shares with an item that it cites.
# A command has to be given exactly, and a common phrase turns up in some other item by chance.
_LONG_RUN = 12
_SHORTEST_MESSAGE = 4  # With fewer words, there may be no other way to say it.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Japanese and Chinese, where each sign counts as a word.
_LETTERS = rf"[^\W{_UNSPACED}]+"
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTERS}(?:['’./-]{_LETTERS})*")
_CODE_SPAN = re.compile(r"`+([^`]+)`+")
_HOME_FOLDER = re.compile(r"(?:(?<![\w.*}\]-])/(?:home|Users)/|\b[A-Za-z]:\\+Users\\+)(?!NAME\b)\w[\w.-]*")


class PrivateMatter:
    """Of all the items that were handed out: a draft may take from one that it does not cite."""

    def __init__(self, root: str, items: Iterable[Item]) -> None:
        self._root = root
        self._items = list(items)

    @cached_property
    def _all_words(self) -> str:
        return _searchable(self._items)

    def refuse_in(self, lesson: Lesson, cited: Sequence[Item]) -> None:
        """Raises with what the drafter has to change."""
        texts = [lesson.text, lesson.rationale or ""]
        prose = [_CODE_SPAN.sub(" ", text) for text in texts]
        code = [span for text in texts for span in _CODE_SPAN.findall(text)]
        code += lesson.paths
        code += map(str, lesson.guard.to_dict().values()) if lesson.guard else ()

        if folder := _home_folder("\n".join([*texts, *code])):
            raise HardwonError(
                f"It holds a home folder, {folder}.",
                "Give the path from the repository's root, or write `~` or `/home/NAME`.",
            )
        if name := self._name("\n".join(prose), "\n".join(code), cited):
            raise HardwonError(
                f"It holds `{name}`, which is a person's name here.",
                "Say what to do without that word, and not who asked for it.",
            )
        if run := next(self._quotations(prose, [*texts, *code], cited), None):
            raise HardwonError(f'It quotes a person: "{run}".', "Say that in words of your own.")

    def _quotations(self, prose: Sequence[str], whole: Sequence[str], cited: Sequence[Item]) -> Iterator[str]:
        cited_words = _searchable(cited)
        messages = [_words(item.words) for item in cited]
        short_messages = [" ".join(it) for it in messages if _SHORTEST_MESSAGE <= len(it) < QUOTED_RUN]
        for words in map(_words, prose):
            yield from (run for run in _runs(words, QUOTED_RUN) if f" {run} " in cited_words)
            yield from (message for message in short_messages if f" {message} " in f" {' '.join(words)} ")
        for words in map(_words, whole):
            yield from (run for run in _runs(words, _LONG_RUN) if f" {run} " in self._all_words)

    def _name(self, prose: str, code: str, cited: Sequence[Item]) -> str | None:
        cited_names = {name for item in cited for name in item.names}
        for name in sorted({name for item in self._items for name in item.names if name.strip()}):
            # Among hundreds of logins some are plain words, such as "max".
            may_be_a_word = name not in cited_names and name.isalpha() and name.islower()
            pattern = rf"(?i){'@' if may_be_a_word else ''}(?<![^\W_]){re.escape(name)}(?![^\W_])"
            if re.search(pattern, prose) or (re.search(pattern, code) and not self._is_in_the_tree(name)):
                return name
        return None

    def _is_in_the_tree(self, name: str) -> bool:
        """Then code may need it, as an import does that names the repository's owner."""
        return bool(ask(self._root, "grep", "-l", "-I", "-i", "-w", "-F", "-e", name))


def _home_folder(text: str) -> str | None:
    if found := _HOME_FOLDER.search(text):
        return found[0]
    own = os.path.expanduser("~").rstrip("/\\")
    return own if own and re.search(rf"(?<![\w.*-]){re.escape(own)}(?![\w-])", text) else None


def _words(text: str) -> list[str]:
    """Case and punctuation make no difference."""
    return _WORD.findall(text.casefold().replace("’", "'"))


def _runs(words: Sequence[str], length: int) -> Iterator[str]:
    return (" ".join(words[start : start + length]) for start in range(len(words) - length + 1))


def _searchable(items: Sequence[Item]) -> str:
    return "\n".join(f" {' '.join(_words(item.words))} " for item in items)
