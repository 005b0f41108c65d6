"""Rules against editing files: "never edit `PATH`", and "`PATH` is generated"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hardwon.core.guard import STAND_IN, Guard
from hardwon.learn.rules.finding import Rule
from hardwon.learn.rules.forms.places import Places, anchored, example_of
from hardwon.learn.rules.forms.sentence import (
    CONDITIONAL,
    LIST,
    NEVER,
    ONE,
    UNLESS_ASKED,
    Check,
    NotPlain,
    Sentence,
)
from hardwon.sync.instructions.file_names import served_folder

_EDIT = r"(?:hand-)?(?:edit|modify|touch|change|update|write to)(?:ing)?(?: or \w+)?"
_CREATE = r"create|add (?:new )?(?:files|code) (?:to|in|under)"
_FILLER = (
    r"(?:(?:the|any|anything|existing|legacy|generated|files?|code|in|under|inside|manually|directly) )*"
)
_NAMED = re.compile(rf"{NEVER} (?:{_EDIT}|(?P<new>{_CREATE})) {_FILLER}(?P<paths>{LIST})")
_HOW = r"(?: (?:files?|folders?|director(?:y|ies)|directly|manually|by hand|yourself))*"
_PLAIN_END = re.compile(rf"{_HOW}(?:$|[.!;:,)]| [—–(-]|—| (?:as|because|since)\b| {UNLESS_ASKED})")
# These speak of files that were named before.
_UNNAMED = re.compile(
    rf"{NEVER} (?:be )?(?:{_EDIT}|(?:hand-|manually )?edited|modified)(?: (?:it|them|this|these|those|generated))*"
)
_SOURCE = re.compile(r"\b(?:from|by|via|with|run|edit|see|use) (?:the )?$")
_GENERATED = re.compile(
    rf"(?:^|: )(?:files (?:in|under) |the )?(?P<paths>{LIST}){_HOW} ?(?:is|are|[—–:|(-]) ?"
    r"(?:auto-?|automatically )?generated\b"
)


def protected_paths(sentence: Sentence, rule: Rule, places: Places) -> Iterator[Check]:
    home = served_folder(rule.source_path)
    words = sentence.words
    for found in _NAMED.finditer(words):
        if sentence.is_conditional or not _PLAIN_END.match(words, found.end()):
            raise NotPlain(CONDITIONAL)
        globs = places.globs_of(sentence.literals_in(found["paths"]), home)
        yield from (_check(glob, new_files=bool(found["new"])) for glob in globs)
    for found in _GENERATED.finditer(words):
        yield from map(_check, places.globs_of(sentence.literals_in(found["paths"]), home))
    for found in _UNNAMED.finditer(words):
        if _PLAIN_END.match(words, found.end()) and not sentence.is_conditional:
            earlier = _subject(sentence, found.start(), home, places)
            if not earlier and not re.search(ONE, words[: found.start()]):
                opening = Sentence.of(rule.before)
                earlier = _subject(opening, len(opening.words), home, places)
            yield from map(_check, earlier)


def _subject(sentence: Sentence, end: int, home: str, places: Places) -> list[str]:
    """The only paths that the words speak of, leaving aside what they are generated from."""
    words = sentence.words[:end]
    lists = [found[0] for found in re.finditer(LIST, words) if not _SOURCE.search(words[: found.start()])]
    named = [globs for each in lists if (globs := places.globs_of(sentence.literals_in(each), home))]
    return named[0] if len(named) == 1 else []


def _check(glob: str, *, new_files: bool = False) -> Check:
    guard = Guard("path", anchored(glob), bad=example_of(glob), good=STAND_IN, new_files=new_files)
    return Check(guard, ())
