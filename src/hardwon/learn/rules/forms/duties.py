"""Rules that ask for something: "run `X` before committing", and "after changing `A`, run or update `B`"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hardwon.core.guard import STAND_IN, Guard
from hardwon.learn.rules.finding import Rule
from hardwon.learn.rules.forms.patterns import Required, required_commands
from hardwon.learn.rules.forms.places import Places, anchored, code_in, example_of
from hardwon.learn.rules.forms.sentence import CONDITIONAL, LIST, NEVER, ONE, Check, NotPlain, Sentence
from hardwon.sync.instructions.file_names import served_folder

if TYPE_CHECKING:
    from hardwon.core.guard import STAND_IN, Due

_MOST_COMMANDS = 5  # A longer list is a menu.
_BEFORE = r"\b(?:before|prior to) (?:you |each |every |any |a |creating |opening |making |submitting )*"
_MOMENTS: dict[Due, re.Pattern[str]] = {
    "commit": re.compile(rf"{_BEFORE}commit|^pre-commit(?::| check)"),
    "push": re.compile(rf"{_BEFORE}(?:push|prs?\b|pull request|submitting\W*$)|^pre-(?:push|pr)(?::| check)"),
    "stop": re.compile(
        rf"{_BEFORE}(?:finish|complet)|\bafter (?:making |any |every |each |all |your |code )*"
        r"(?:changes?|edits?)\b(?! (?:to|in|of|that)\b)"
    ),
}
_WHEN = r"\b(?:after|when|whenever|if)"
_CHANGE = r"(?:chang|edit|modif|updat|touch|add)\w*"
_SOME = r"(?:(?:a|an|the|any|new|files?|anything|to|in|under) )*"
_CHANGED_PATHS = re.compile(
    rf"{_WHEN} (?:you |making |any )*{_CHANGE} {_SOME}(?P<after>{LIST})"
    rf"|{_WHEN} {_SOME}(?P<before>{LIST}) (?:files? )?(?:is |are )?{_CHANGE}"
    rf"|\b(?:changes|updates|edits) to (?:[\w-]+ ){{0,3}}(?P<subject>{LIST}) (?:must|require|need|should)"
)
_CHANGED_NOUN = re.compile(
    rf"{_WHEN} {_SOME}(\w+) changes?\b|{_WHEN} (?:you )?{_CHANGE} {_SOME}(\w+)(?: files?)?(?:$|[,:.])"
)
_UPDATE = re.compile(
    rf"\b(?:update|changes? (?:in|to)|(?:mirrored|reflected) in|entry (?:in|to)) (?:the )?({LIST})"
)
_IN_STEP = re.compile(rf"^(?:always )?(?:update both ({ONE} and {ONE})|keep ({ONE} and {ONE}) in sync)")
_HEDGED = re.compile(
    rf"{NEVER} (?:\w+ )?(?:run|use|update)|\b(?:optional\w*|consider|may|can|automatically|runs|not)\b"
)
_ANOTHER_CONDITION = re.compile(r"\b(?:if|when|unless|only)\b")


@dataclass(frozen=True, slots=True)
class _Occasion:
    due: Due
    changed: tuple[str, ...] = ()  # If empty: all the code that the rule covers.


def duties(sentence: Sentence, rule: Rule, places: Places) -> Iterator[Check]:
    home = served_folder(rule.source_path)
    yield from _kept_in_step(sentence, home, places)
    own = _occasion(sentence, home, places)
    occasion = own or _inherited(sentence, rule, home, places)
    if not occasion or _HEDGED.search(sentence.words):
        return
    if not occasion.changed and _ANOTHER_CONDITION.search(sentence.words):
        raise NotPlain(CONDITIONAL)
    paths = occasion.changed or code_in(rule.paths)
    for command in _commands(sentence, rule, only_the_first=not own):
        guard = Guard("run", command.pattern, bad=STAND_IN, good=command.example, due=occasion.due)
        yield Check(guard, paths)
    for found in _UPDATE.finditer(sentence.words) if occasion.changed else ():
        for glob in places.globs_of(sentence.literals_in(found[1]), home):
            if glob not in paths:
                yield _change(paths, glob, occasion.due)


def _occasion(sentence: Sentence, home: str, places: Places) -> _Occasion | None:
    changed: list[str] = []
    for found in _CHANGED_PATHS.finditer(sentence.words):
        changed += places.globs_of(sentence.literals_in(found[found.lastgroup or 0]), home)
    for found in _CHANGED_NOUN.finditer(sentence.words):
        changed += filter(None, [places.glob_of_noun(found[1] or found[2], home)])
    for due, moment in _MOMENTS.items():
        if moment.search(sentence.words):
            return _Occasion(due, tuple(changed))
    return _Occasion("stop", tuple(changed)) if changed else None


def _inherited(sentence: Sentence, rule: Rule, home: str, places: Places) -> _Occasion | None:
    """A step of a list, or a code block, is due when its lead-in or its heading says."""
    is_a_step = re.match(rf"(?:[\w /&-]{{1,30}}: )?(?:always )?(?:run\b|update\b|{ONE})", sentence.words)
    if not is_a_step or sentence.is_conditional or rule.before:
        return None
    for words in (rule.lead_in, *rule.headings[-1:]):
        above = Sentence.of(words)
        occasion = _occasion(above, home, places)
        if occasion and (occasion.changed or not _ANOTHER_CONDITION.search(above.words)):
            return None if _HEDGED.search(above.words) else occasion
    return None


def _commands(sentence: Sentence, rule: Rule, *, only_the_first: bool) -> list[Required]:
    is_only_code = bool(rule.code and re.fullmatch(ONE, sentence.words))
    # What stands in brackets explains a command, or names one for another occasion.
    outside = re.sub(rf"(?<={ONE}) \([^()]*\)", "", sentence.words)
    to_run = sentence.literals_in(" ".join(re.findall(rf"\brun:? ({LIST})", outside)))
    literals = [] if is_only_code else sentence.literals_in(outside)
    said = [required_commands(each, is_run=each in to_run) for each in literals]
    lines = [commands for commands in said if commands]
    if lines and re.search(rf"{ONE},? or {ONE}", outside):
        either = [commands[0] for commands in lines]
        return [Required("|".join(each.pattern for each in either), either[0].example)]
    if only_the_first:
        lines = lines[:1]
    says_run = bool(re.search(r"\brun\b", sentence.words))
    lines = lines or [required_commands(line, is_run=says_run) for line in rule.code.split("\n")]
    commands = [command for line in lines for command in line]
    return commands if len(commands) <= _MOST_COMMANDS else []


def _kept_in_step(sentence: Sentence, home: str, places: Places) -> Iterator[Check]:
    found = _IN_STEP.match(sentence.words)
    pair = places.globs_of(sentence.literals_in(found[0]), home) if found else []
    if len(set(pair)) == 2:
        yield _change((pair[0],), pair[1], "stop")
        yield _change((pair[1],), pair[0], "stop")


def _change(paths: tuple[str, ...], glob: str, due: Due) -> Check:
    return Check(
        Guard("change", anchored(glob), bad=example_of(paths[0]), good=example_of(glob), due=due), paths
    )
