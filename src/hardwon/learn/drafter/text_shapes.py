"""Shapes within one line, as RE2 guards, for files whose syntax the drafter does not know."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from hardwon.guards.languages import language_of
from hardwon.guards.replay.hunks import hunks
from hardwon.learn.drafter.records import Comparison, Edit, Form, Reach
from hardwon.learn.drafter.rules import escape
from hardwon.learn.drafter.syntax import kinds

_MAX_LINE = 300
_TOKEN = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|\w+(?:[.-]\w+)*|\S")
_COMMENT = re.compile(r"\s*(?:#|//|/\*|\*|--\s|<!--|;|$)")
_COMMAND = re.compile(
    r"(?:^\s*(?:- )?(?:run: |RUN |@)?|[;&|(] ?)([a-z][\w.-]*(?: [a-z][a-z-]*(?= ))?)[^;&|(]*$"
)
_DEFINITION = re.compile(r"\b(?:def|fn|func|fun|function|sub|void|class)\s+([\w.]+)")
# After these, a word is a variable, a file or text, and no subcommand.
_TAKE_NAMES = kinds("for local read export unset declare function echo printf cd mkdir rm cp mv cat touch ls")
_SWITCHES = {"true", "false", "yes", "no", "on", "off"}


@dataclass(frozen=True, slots=True)
class _Shape:
    kind: str
    regex: str
    advice: str
    target: str
    remedy: str

    def as_edit(self, old: str, new: str, line: int, glob: str) -> Edit:
        form = Form("regex", self.regex, None, paths=(glob,))
        reach = Reach.INTERFACE if self.kind == "missing flag" else Reach.IDIOM
        return Edit(self.kind, self.advice, [form], old, new, line, self.target, self.remedy, reach)


def compare_lines(path: str, before: str, after: str) -> Comparison:
    found = Comparison()
    olds, news = before.split("\n"), after.split("\n")
    has_commands = language_of(path) in (None, "bash", "yaml")
    name = posixpath.basename(path)
    glob = f"*{posixpath.splitext(name)[1]}" if "." in name[1:] else f"**/{name}"
    for first, last, new_first, new_last in hunks(olds, news):
        were = [(n, olds[n]) for n in range(first, last) if not _COMMENT.match(olds[n])]
        are = [line for line in news[new_first:new_last] if not _COMMENT.match(line)]
        found.redefined.update(name for _, line in were for name in _DEFINITION.findall(line[:_MAX_LINE]))
        if len(were) != len(are):
            found.other += sum(len(line.split()) for line in (*(line for _, line in were), *are))
            continue
        for (number, old), new in zip(were, are, strict=True):
            if old.split() == new.split():
                continue
            if max(len(old), len(new)) <= _MAX_LINE and (shape := _shape(old, new, has_commands)):
                found.edits.append(shape.as_edit(old, new, number + 1, glob))
            else:
                found.other += len(new.split())
    return found


def _shape(old: str, new: str, has_commands: bool) -> _Shape | None:
    places = list(_TOKEN.finditer(old))
    were, are = [each[0] for each in places], _TOKEN.findall(new)
    changes = [each for each in SequenceMatcher(None, were, are).get_opcodes() if each[0] != "equal"]
    if len(changes) != 1:
        return None
    _, i, j, k, m = changes[0]
    head, tail = (old[: places[i].start()], old[places[i].start() :]) if i < len(places) else (old + " ", "")
    if re.search(r"\s(?:#|//)", head):
        return None
    command = _COMMAND.search(head) if has_commands else None
    if i == j and command and are[k].startswith("-") and len(are[k]) > 1 and m - k <= 3:
        return _missing_flag(command[1], command[0] + re.split("[;&|]", tail)[0], are[k])
    if j - i != 1 or m - k != 1 or any(re.search(r"\d\.\d|^\W$|^v?\d+$", each) for each in (were[i], are[k])):
        return None
    was, now = were[i], are[k]
    if were[j : j + 1] == ["("]:
        dotted, other = was.rpartition("."), now.rpartition(".")
        if dotted[2] == other[2]:
            return None
        code = f".{dotted[2]}" if dotted[0][:1].islower() and dotted[0] == other[0] else was
        start = r"\b" * (code == was)
        advice = f"Call `{other[2]}` instead of `{dotted[2]}`."
        pattern = rf"{start}{escape(code)}\s*\("
        return _Shape("swapped callee", pattern, advice, target=dotted[2], remedy=other[2])
    follows_program = command and command[1].split()[0] == were[i - 1] and head.endswith(f"{were[i - 1]} ")
    if follows_program and were[i - 1] not in _TAKE_NAMES and was.isalpha() and now.isalpha():
        advice = f"Run `{were[i - 1]} {now}` instead of `{were[i - 1]} {was}`."
        pattern = rf"\b{escape(were[i - 1])}\s+{escape(was)}(?:\s|$)"
        return _Shape("swapped command", pattern, advice, target=were[i - 1], remedy=now)
    if i > 1 and were[i - 1] in ":=" and {was.lower(), now.lower()} <= _SWITCHES and were[i - 2][0].isalpha():
        pattern = rf"\b{escape(were[i - 2])}\s*{were[i - 1]}\s*{was}\b"
        advice = f"Set `{were[i - 2]}` to `{now}`."
        return _Shape("wrong constant", pattern, advice, target=were[i - 2], remedy=now)
    return None


def _missing_flag(command: str, call: str, flag: str) -> _Shape:
    # RE2 cannot say "without this flag", so the pattern says "with no flags but those it had".
    had = dict.fromkeys(escape(word) for word in call.split() if re.match(r"--?\w", word))
    words = "|".join([r"[^-\s;&|][^\s;&|]*", *had])
    pattern = rf"\b{escape(command)}(?: +(?:{words}))* *(?:[;&|]|$)"
    advice = f"Pass `{flag}` to `{command}`."
    return _Shape("missing flag", pattern, advice, target=command.split()[0], remedy=flag)
