"""What lessons, proposals and written rules already say about a correction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hardwon.core.entry import SEARCHABLE, Entry
from hardwon.core.globs import expand
from hardwon.core.paths import applies
from hardwon.search.similar import candidates_for, similarity
from hardwon.store.workspace import Workspace

_NEAR = 0.2  # A lesson that is shown in vain costs the agent a line. One that is missed costs a duplicate.
_MOST_SHOWN = 3
_FILLERS = frozenset(("a", "an", "the", "please"))
_STRESSED = frozenset(("not", "never", "always", "must", "do", "don't"))
_SPELLED_OUT = {"don't": "do not", "dont": "do not", "doesn't": "does not", "mustn't": "must not"}


@dataclass(frozen=True, slots=True)
class Known:
    """A lesson, or one statement of an instruction file's section."""

    entry: Entry
    text: str
    rule: str | None = None  # The statement's key.
    under: str = ""  # What introduces the statement, if it needs that: "Never:" above "Push to main".


def nearest(workspace: Workspace, text: str) -> list[Known]:
    """Closest first, and one for each lesson or section. An opposite is as close as a repeat."""
    live = [entry for entry in candidates_for(workspace, text) if entry.status in SEARCHABLE]
    closest = [closest_in(entry, text) for entry in live if entry.lesson.kind != "skill"]
    closest.sort(key=lambda known: (not is_word_for_word(text, known), -similarity(text, known.text)))
    return [known for known in closest if similarity(text, known.text) >= _NEAR][:_MOST_SHOWN]


def closest_in(entry: Entry, text: str) -> Known:
    """The part of a section that is most like the text. A lesson has only one."""
    parts = list(statements_of(entry)) or [Known(entry, entry.lesson.text)]
    return max(parts, key=lambda known: (is_word_for_word(text, known), similarity(text, known.text)))


def statements_of(entry: Entry) -> Iterator[Known]:
    if entry.status != "synced":
        return
    from hardwon.sync.instructions.pieces import qualifies  # These load a Markdown parser.
    from hardwon.sync.instructions.rules import rules_of

    for rule in rules_of(entry.lesson):
        headings = filter(qualifies, (entry.lesson.heading or "", *rule.headings))
        yield Known(entry, rule.text, rule.key, rule.lead_in or " ".join(headings))


def is_word_for_word(text: str, known: Known) -> bool:
    """The same words in the same order. One other word or sign can turn a rule round, so none may differ."""
    return not known.under and _words(text) == _words(known.text)


def reaches(known: Known, paths: Sequence[str]) -> bool:
    """The same words about another place are news."""
    own = expand(known.entry.lesson.paths)
    return all(path in own or applies(own, path) for path in expand(paths) if path[0] != "!")


def _words(text: str) -> list[str]:
    """Without what only differs in the typing: the first capital, stress, quotes, articles and the full stop."""
    words: list[str] = []
    for typed in text.replace("’", "'").strip().rstrip(".!").split():
        word = typed.rstrip(",").strip('`"')
        opens = not words and typed[0] != "`"  # Elsewhere a capital may be part of a name.
        word = word.casefold() if opens or word.casefold() in _STRESSED else word
        words += _SPELLED_OUT.get(word, word).split()
    return [word for word in words if word not in _FILLERS]
