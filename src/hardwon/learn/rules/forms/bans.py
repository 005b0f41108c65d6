"""Rules against a command or a piece of code: "never use `X`", and "use `X`, not `Y`"."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from hardwon.core.guard import STAND_IN, Guard
from hardwon.core.paths import is_literal
from hardwon.learn.rules.finding import Rule
from hardwon.learn.rules.forms import patterns
from hardwon.learn.rules.forms.places import Places, code_in, folders_of, tests_in
from hardwon.learn.rules.forms.sentence import (
    CONDITIONAL,
    EXCEPTION,
    LIST,
    NEVER,
    ONE,
    UNLESS_ASKED,
    Check,
    NotPlain,
    Sentence,
)
from hardwon.sync.instructions.file_names import served_folder

_FILLER = (
    r"(?:(?:the|a|an|any|new|raw|bare|plain|direct|directly|global|deprecated|legacy|using|calling|from) )*"
)
_VERB = (
    r"(?P<verb>use|using|run|running|execute|call|calling|import|importing|introduce|add|pass|write|leave)"
)
_OBJECT = rf"{_FILLER}(?P<banned>{LIST})"
_BANS = [
    re.compile(form)
    for form in (
        rf"{NEVER} {_VERB} {_OBJECT}",
        rf"(?:^|[:;—(] ?|, )(?:avoid|never) {_OBJECT}",
        rf"(?:^|: )no {_OBJECT}(?!, no )",
        rf"{NEVER} (?P<verb>use|skip|bypass|amend|import)(?: (?!in |for )[a-z-]+){{1,4}} "
        rf"\((?:e\.g\.,? |no )?(?P<banned>{LIST})\)",
        rf"^(?P<banned>{LIST}) (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not allowed)",
    )
]
# An order to the reader. "A model must use X, not Y" is about models only.
_ORDER = re.compile(
    r"(?:^|[:;—] |- |e\.g\.,? )(?:(?:you|we|always|must|should) )*(?:use|prefer|run|import|call)\b"
)
_CONTRAST = re.compile(
    rf"(?<!\ba )(?<!\ban ){ONE}(?: \w+)? ?(?:instead of|rather than|over|[,(—-] ?not|and not) {_OBJECT}"
    r"(?! instead of| rather than| over )"
)
_INSTEAD_OF_RUNNING = re.compile(rf"\binstead of (?P<verb>using|running) {_OBJECT}")
_LISTED = re.compile(rf"\W*(?P<banned>{LIST})")
_BANNING_LEAD_IN = re.compile(rf"(?:{NEVER} (?:use|run)|forbidden|banned|prohibited)(?: \w+){{0,3}}:?$")
# What may follow the literals: nothing that narrows the ban.
_KIND = r"(?: (?:directly|manually|anywhere|ever|at all|types?|casts?|statements?|calls?|comments?|flags?)|-based \w+)*"
_PLAIN_END = re.compile(
    rf"{_KIND}(?:$|[.!;:,)]| [—–(-]|—| (?:or|and|as (?:it|they|these|this)|because|since|which)\b"
    rf"| (?:in|for) (?:new|production)(?: \w+)? code\b| {UNLESS_ASKED})"
)
_PLACE = re.compile(
    rf"{_KIND} (?:in|inside|under) (?:(?:(?P<which>\w+) )?(?P<tests>tests|test files|test code)|(?P<paths>{LIST}))"
)
_GIT_OPTIONS = {"--no-verify": ("git commit", "git push"), "--amend": ("git commit",)}


def bans(sentence: Sentence, rule: Rule, places: Places) -> Iterator[Check]:
    found = [ban for form in (*_BANS, _INSTEAD_OF_RUNNING) for ban in form.finditer(sentence.words)]
    order = _ORDER.search(sentence.words)
    if order:
        found += _CONTRAST.finditer(sentence.words, order.end())
    if _BANNING_LEAD_IN.search(Sentence.of(rule.lead_in).words) and not found:
        found += filter(None, [_LISTED.match(sentence.words)])
    for ban in found:
        yield from _checks(sentence, ban, rule, places)


def offers_a_way(sentence: Sentence) -> bool:
    """Whether it could tell someone who was stopped by a ban what to do."""
    is_an_order = _ORDER.search(sentence.words) and not re.search(NEVER, sentence.words)
    return bool(is_an_order or re.search(r"\binstead\b(?! of)", sentence.words))


def _checks(sentence: Sentence, ban: re.Match[str], rule: Rule, places: Places) -> Iterator[Check]:
    banned = sentence.literals_in(ban["banned"])
    remedies = [literal for literal in sentence.literals if literal not in banned]
    commands = [literal for literal in remedies if patterns.is_command(literal)]
    verb = ban.groupdict().get("verb") or ""
    for literal in banned:
        is_a_word = bool(re.fullmatch(r"[a-z][a-z-]+", literal))
        is_command = patterns.is_command(literal) or verb.startswith(("run", "exec"))
        if literal in _GIT_OPTIONS:
            guards = [patterns.banned_command(f"{git} {literal}", git) for git in _GIT_OPTIONS[literal]]
        elif is_command or (is_a_word and commands and ban.re is _CONTRAST):
            good = commands[0] if commands else STAND_IN
            guards = [patterns.banned_command(literal, good)]
        elif literal.startswith("-") or places.glob_of(literal, served_folder(rule.source_path)):
            continue
        else:
            guards = [_code_guard(literal, remedies[0] if remedies else STAND_IN, sentence, ban)]
        for guard in filter(None, guards):
            paths = _scope(sentence, ban, rule, places, is_command=guard.type == "command")
            yield Check(
                guard, folders_of(paths) if guard.type == "command" else _code_scope(literal, paths, rule)
            )


def _code_guard(literal: str, good: str, sentence: Sentence, ban: re.Match[str]) -> Guard | None:
    if ban.re is _INSTEAD_OF_RUNNING:
        return None
    verb = ban.groupdict().get("verb") or ""
    if verb.startswith("import") or re.search(r"\bimport\b.*\bfrom\b", sentence.words):
        return patterns.banned_code(literal, good, is_module=True)
    is_called = verb.startswith("call") or re.match(r" (?:statement|call)", sentence.words[ban.end() :])
    if is_called and literal.isidentifier():
        return patterns.banned_code(f"{literal}()", good)
    return patterns.banned_code(literal, good)


def _scope(
    sentence: Sentence, ban: re.Match[str], rule: Rule, places: Places, *, is_command: bool
) -> tuple[str, ...]:
    """Raises unless the ban holds wherever these globs reach."""
    home = served_folder(rule.source_path)
    rest = re.sub(r" \([^()]*\)|(?<=directly)\)|^\)", "", sentence.words[ban.end() :])
    clause = (
        sentence.words[: ban.start()]
        + re.split(r"[;—]| - | because | since ", sentence.words[ban.end() :])[0]
    )
    lead_in = Sentence.of(rule.lead_in)
    # "When adding a dependency:" only says what the command would be run for.
    is_topic = is_command and re.match(r"when \w+ing ", lead_in.words)
    if sentence.is_conditional or (lead_in.is_conditional and not is_topic) or EXCEPTION.search(clause):
        raise NotPlain(CONDITIONAL)
    place = _PLACE.match(rest)
    if place and place["paths"]:
        globs = places.globs_of(sentence.literals_in(place["paths"]), home)
        if globs:
            return tuple(globs)
    elif place and not place["which"]:
        return tests_in(rule.paths)
    elif place:
        folder = places.glob_of_noun(place["which"], home)
        if folder:
            return tests_in([folder])
    # In "use X instead of Y for Z", Z is what the command Y is for.
    is_purpose = is_command and ban.re is _CONTRAST and rest.startswith((" for ", " to "))
    if not is_purpose and not _PLAIN_END.match(rest):
        raise NotPlain(CONDITIONAL)
    return rule.paths


def _code_scope(literal: str, paths: tuple[str, ...], rule: Rule) -> tuple[str, ...]:
    if literal in patterns.KEYWORD_FILES and all(map(is_literal, paths)):
        return tuple(
            posixpath.join(folder, "**", patterns.KEYWORD_FILES[literal]) for folder in paths or [""]
        )
    if any(re.search(r"\btest(?:s|ing)?\b", heading.lower()) for heading in rule.headings[-2:]):
        paths = tests_in(paths)
    return code_in(paths)
