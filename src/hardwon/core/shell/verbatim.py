"""A command's own text in full: quoted arguments, redirections and input. The hook imports this."""

from __future__ import annotations

from hardwon.core.shell.launchers import input_of, output_of
from hardwon.core.shell.syntax import SUBSTITUTED, Command


def arguments_of(command: Command) -> list[str]:
    """Its words, with the text of each `$(cat <<EOF ...)` or `$(echo ...)` in the place of that."""
    waiting = list(command.substitutions)
    words = []
    for word in reversed(command.argv):  # From the end, since the words in front may have been dropped.
        if waiting and waiting[-1][0] == word:
            word = _filled(*waiting.pop())
        words.append(word)
    return words[::-1]


def endings_of(command: Command) -> list[str]:
    """What follows the words. The shell reads `>log` and `> log` alike, so both spellings are given."""
    given = input_of(command)
    fed = f" << {given.rstrip()}" if given else ""
    endings = (
        "".join(f" {operator}{gap}{target}" for operator, target in command.redirections) + fed
        for gap in ("", " ")
    )
    return list(dict.fromkeys(endings))


def _filled(word: str, inner: Command | None) -> str:
    printed = output_of(inner) if inner else None
    if printed is None:
        return word
    before, _, after = word.rpartition(SUBSTITUTED)
    return before + printed.rstrip("\n") + after
