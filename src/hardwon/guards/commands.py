"""`command` guards, which judge a shell call before it runs. The hook imports this.

A pattern is tried on several *readings* of each command. `uv run git -C web push` is read as it stands, as
`git -C web push`, and as `git push`. A guard's good example says what must not be overlooked: if the pattern
is `pytest` and the good example `uv run pytest`, then `uv run` is the very point.

Quoted text is an ellipsis in a reading, except for a `verbatim` guard. A hit never holds that text.
"""

from __future__ import annotations

import re

from hardwon.core.errors import GuardError
from hardwon.core.paths import applies
from hardwon.core.shell import commands as shell
from hardwon.core.shell.options import (
    asks_for_help,
    could_be_subcommand,
    has_subcommands,
    program,
    split_at_subcommand,
)
from hardwon.guards import engines
from hardwon.guards.active import Hit, Verdict
from hardwon.guards.waivers import waiver_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from hardwon.core.guard import Guard
    from hardwon.guards.active import ActiveGuard

# Subcommands that have subcommands of their own, with options in between.
_GROUPS = ("aws ", "gh ", "docker compose", "docker buildx", "podman compose", "uv pip", "kubectl rollout")
_REHEARSALS = ("--dry-run", "make -n", "make -q", "make --just-print", "apt -s", "apt-get -s")


class Reading:
    __slots__ = ("text", "words", "command", "overlooked", "guessed")

    def __init__(
        self, command: shell.Command, words: list[str], options: Sequence[str] = (), guessed: str = ""
    ) -> None:
        self.text = _spelling(words)
        self.words = words
        self.command = command
        self.overlooked = {*command.launchers, *options}
        self.guessed = guessed  # The word taken for a subcommand, if the program may have none.


def readings(commands: Sequence[shell.Command]) -> list[Reading]:
    return [each for command in commands if command.argv for each in _readings_of(command, command.argv)]


def verbatim_readings(commands: Sequence[shell.Command]) -> list[Reading]:
    """With each word as the program gets it, so without its quotes, and then the redirections."""
    from hardwon.core.shell.verbatim import arguments_of, endings_of

    found = []
    for command in commands:
        for ending in endings_of(command) if command.argv else ():
            for reading in _readings_of(command, arguments_of(command)):
                program_name, *arguments = reading.words
                reading.text = " ".join([program_name.rpartition("/")[2], *arguments]) + ending
                found.append(reading)
    return found


def spelled(line: str, *, verbatim: bool = False) -> list[str]:
    """Each text that a pattern may be tried on."""
    return [reading.text for reading in _read(line, verbatim)]


def _read(line: str, verbatim: bool) -> list[Reading]:
    commands = shell.commands(line)
    return verbatim_readings(commands) if verbatim else readings(commands)


def matching(pattern: str, calls: Sequence[str]) -> list[str]:
    """A pattern matches from the start of a command, so `pip install` leaves `uv pip install` alone."""
    return [
        calls[match[0]] for match in engines.regex_matches(f"^(?:{pattern})", "\n".join(calls), by_line=True)
    ]


def fires(guard: Guard, line: str) -> bool:
    return bool(_offending(guard, _read(line, guard.verbatim)))


def covering(guards: Sequence[ActiveGuard], paths: Sequence[str]) -> list[ActiveGuard]:
    return [active for active in guards if any(applies(active.globs, path) for path in paths)]


def judge_command(
    guards: Sequence[ActiveGuard],
    line: str,
    paths: Sequence[str],
    is_ours: Callable[[shell.Command], bool] = lambda command: True,
) -> Verdict | None:
    """`paths` are where the command runs and what it names. None if no guard covers any of them.

    `is_ours` tells whether a command is this repository's to judge: one line can visit several.
    """
    in_scope = covering(guards, paths)
    if not in_scope:
        return None
    lines, verdict = line.split("\n"), Verdict()
    views: dict[bool, tuple[list[Reading], str]] = {}
    for verbatim in {active.guard.verbatim for active in in_scope}:
        seen = _read(line, verbatim)
        views[verbatim] = seen, "\n".join(reading.text for reading in seen).casefold()
    for active in in_scope:
        seen, folded = views[active.guard.verbatim]
        try:
            found = _offending(active.guard, seen) if active.could_match(folded) else []
        except GuardError as error:
            verdict.failed.append((active, error.problem))
            continue
        for call in dict.fromkeys(_spelling(command.argv) for command in found if is_ours(command)):
            waivers = (waiver_at(lines, number, active) for number in range(len(lines)))
            verdict.hits.append(Hit(active, "", 1, call, next(filter(None, waivers), None)))
    return verdict


def _offending(guard: Guard, seen: Sequence[Reading]) -> list[shell.Command]:
    found = _matched(guard, seen)
    if any(reading.overlooked for reading in found):
        good = _matched(guard, _read(guard.good, guard.verbatim))
        remedies = {each for reading in good for each in reading.overlooked}
        found = [reading for reading in found if remedies.isdisjoint(reading.overlooked)]
    if any(asks_for_help(reading.command.argv) for reading in found) and not _is_about_help(guard):
        found = [reading for reading in found if not asks_for_help(reading.command.argv)]
    offending = [reading.command for reading in found]
    if guard.unless and offending:
        excused = _excused(guard, offending, seen)
        return [command for command in offending if command not in excused]
    return offending


def _excused(guard: Guard, commands: list[shell.Command], seen: Sequence[Reading]) -> set[shell.Command]:
    """`unless` also sees what stands in front of a command, as in `CI=1 make`, but never its neighbours."""
    texts = {command: [_spelling(command.as_typed, whole=True)] for command in commands}
    for reading in seen:
        if reading.command in texts:
            texts[reading.command].append(reading.text)
    excused = {command for command in texts if any(engines.excuses(guard, text) for text in texts[command])}
    if guard.verbatim:  # What would excuse `-m "$MESSAGE"` may be in the variable.
        excused |= {reading.command for reading in seen if any(map(_is_unknown, reading.words[1:]))}
    return excused


def _is_unknown(word: str) -> bool:
    """It starts with a variable, or with output that only running a command would tell."""
    return bool(re.match(r"\$[A-Za-z_{(]", word))


def _matched(guard: Guard, seen: Sequence[Reading]) -> list[Reading]:
    """A guessed subcommand counts only if the guard names it: `rm -i a` is no `rm [^-]`."""
    if guard.verbatim:
        texts = {reading.text for reading in seen if engines.matches_from_start(guard.pattern, reading.text)}
    else:
        texts = set(matching(guard.pattern, [reading.text for reading in seen]))
    found = [reading for reading in seen if reading.text in texts]
    if not any(reading.guessed for reading in found):
        return found
    named = re.findall(r"\w[\w:-]*", re.sub(r"\\.|\[[^\]]*\]|\(\?\w*:?", " ", guard.pattern))
    return [reading for reading in found if not reading.guessed or reading.guessed in named]


def _is_about_help(guard: Guard) -> bool:
    bad = _matched(guard, _read(guard.bad, guard.verbatim))
    return bool(bad) and all(asks_for_help(reading.command.argv) for reading in bad)


def _readings_of(command: shell.Command, argv: list[str]) -> list[Reading]:
    name, arguments = program(argv), argv[1:]
    found = [Reading(command, argv)]
    if not argv[0].endswith(name):  # git.exe
        found.append(Reading(command, [name, *arguments]))
    options, rest = split_at_subcommand(name, arguments)
    if not rest or not could_be_subcommand(rest[0]):
        return found
    verbs, rest = rest[:1], rest[1:]
    if f"{name} {verbs[0]}".startswith(_GROUPS):
        inner_options, inner_rest = split_at_subcommand(name, rest)
        if inner_rest and could_be_subcommand(inner_rest[0]):
            options, verbs, rest = options + inner_options, verbs + inner_rest[:1], inner_rest[1:]
    names = [option.name for option in options]
    if not names or any(each in _REHEARSALS or f"{name} {each}" in _REHEARSALS for each in names):
        return found
    guessed = "" if has_subcommands(name) else verbs[0]
    found.append(Reading(command, [name, *verbs, *rest], names, guessed))
    switches = [option.name for option in options if option.value is None]
    if (
        switches and name != "git"
    ):  # `npm -g install` is `npm install -g`. Git's own mean something else there.
        found.append(Reading(command, [name, *verbs, *switches, *rest], names, guessed))
    return found


def _spelling(argv: list[str], *, whole: bool = False) -> str:
    """The program's folder is left out, unless `whole`."""
    words = argv if whole else [argv[0].rpartition("/")[2], *argv[1:]]
    return " ".join(word if word.split() == [word] else "…" for word in words)
