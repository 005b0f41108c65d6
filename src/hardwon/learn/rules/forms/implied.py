"""Bans that leave the command to the reader: "never commit `.env`" is about `git add`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hardwon.core.guard import STAND_IN, Guard
from hardwon.core.paths import is_literal
from hardwon.learn.rules.finding import Rule
from hardwon.learn.rules.forms import patterns
from hardwon.learn.rules.forms.places import Places, folders_of
from hardwon.learn.rules.forms.sentence import EXCEPTION, LIST, NEVER, ONE, UNLESS_ASKED, Check, Sentence
from hardwon.sync.instructions.file_names import served_folder

_IN_A_MESSAGE = re.compile(
    rf"(?:\bno|{NEVER} (?:add|include|put|use)) (?:an? )?({ONE}) (?:trailer|(?:\w+ )?(?:in|to) (?:\w+ )?commit)"
)
_ON_FILES = re.compile(rf"{NEVER} (commit|delete|remove) (?:the |any )?(?:files (?:from|in) )?({LIST})")

_MANAGERS = ({"npm", "pnpm", "yarn", "bun"}, {"pip", "uv", "poetry"})
_CHOSEN_MANAGER = re.compile(
    rf"(?:^|: |\b(?:always|only|we|project|repo\w*) )uses? (?:only )?({ONE})"
    r"(?:\W*$| exclusively| (?:as|for) (?:the |all |our )?(?:\w+ )?(?:package|dependenc))"
)
_FORCE_PUSH = re.compile(rf"(?:{NEVER}|^no) force[ -]push(?:es|ing)?(?:$|[.;]| [—(-]| {UNLESS_ASKED})")
_PUSH_TO = re.compile(rf"{NEVER} (?:commit or )?push (?:directly )?to (?:the )?(main|master|{ONE})")


def implied_bans(sentence: Sentence, rule: Rule, places: Places) -> Iterator[Check]:
    for guard in _guards(sentence, rule, places):
        yield Check(guard, folders_of(rule.paths))


def _guards(sentence: Sentence, rule: Rule, places: Places) -> Iterator[Guard]:
    words = sentence.words
    if sentence.is_conditional or EXCEPTION.search(words):
        return
    if _FORCE_PUSH.search(words):
        yield from filter(None, [patterns.banned_command("git push --force", "git push")])
    for found in _PUSH_TO.finditer(words):
        branch = (sentence.literals_in(found[1]) or [found[1]])[0]
        pattern = rf"git push .* (\S*[:+])?{patterns.escaped(branch)}( |$)"
        yield Guard("command", pattern, bad=f"git push origin {branch}", good=STAND_IN)
    for found in _IN_A_MESSAGE.finditer(words):
        for literal in sentence.literals_in(found[1]):
            pattern = f"git commit (?is:.*{patterns.escaped(literal)})"
            bad = f"git commit -m 'Fix it' -m '{literal}'"
            yield Guard("command", pattern, bad=bad, good=STAND_IN, verbatim=True)
    for found in _ON_FILES.finditer(words):
        command = "git add" if found[1] == "commit" else "rm"
        for literal in sentence.literals_in(found[2]):
            is_path = literal.startswith(".") or places.glob_of(literal, served_folder(rule.source_path))
            if is_path and is_literal(literal):
                pattern = rf"{command}( .*)? (\S*/)?{patterns.escaped(literal.strip('/'))}(/| |$)"
                yield Guard("command", pattern, bad=f"{command} {literal}", good=STAND_IN)
    for found in _CHOSEN_MANAGER.finditer(words):
        yield from _other_managers(sentence.literals_in(found[1]), sentence)


def _other_managers(chosen: list[str], sentence: Sentence) -> Iterator[Guard]:
    if len(sentence.literals) > 1:  # The sentence itself says what not to use, or what else is allowed.
        return
    for family in _MANAGERS:
        for name in family.intersection(chosen):
            others = sorted(family - {name})
            pattern = f"({'|'.join(others)})3? (install|i|ci|add|remove|uninstall)( |$)"
            yield Guard(
                "command", pattern, bad=f"{others[0]} install", good=name, unless=" (-g|--global)( |$)"
            )
