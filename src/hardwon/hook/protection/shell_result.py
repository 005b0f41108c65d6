"""What a command line would leave in one settings file, where its text is enough to tell."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase

from hardwon.agents.registry import MAX_SETTINGS_BYTES
from hardwon.core.errors import HardwonError
from hardwon.core.shell import commands as shell
from hardwon.core.shell.launchers import output_of
from hardwon.core.shell.options import program, split_at_subcommand
from hardwon.core.shell.writes import written_operands
from hardwon.core.text import source_text
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_LITERAL_SUBSTITUTION = re.compile(r"s([/|#@,])((?:(?!\1)[^\\^$*+?\[({|])+)\1((?:(?!\1)[^\\&])*)\1(g?)")
_JQ_CHANGE = re.compile(r"\s*(del\(\.\w[^,]*\)\s*|\.\w[^=,]*=(?!=).*)", re.DOTALL)


def text_after(line: str, cwd: str, file: str) -> str | None:
    """None if the line writes or removes the file, and we cannot tell what is left."""
    text: str | None = read_settings(file)
    commands = shell.commands(line)
    for position, command in enumerate(commands):
        if text is not None and _changes(command, cwd, file):
            text = _result(command, commands[:position], cwd, file, text)
    return text


def reaches(path: str, file: str) -> bool:
    """Whether a path, which may have wildcards, is the file or a folder above it. Many systems ignore case."""
    if "\0" in path:
        return False
    folder, any_depth, name = path.partition("/**/")
    if any_depth:  # As `find` was told to look for it.
        return reaches(folder, file) and any(fnmatchcase(each, name) for each in file.split("/")[-2:])
    pattern = os.path.realpath(path).lower().split(os.sep)
    names = os.path.realpath(file).lower().split(os.sep)
    return len(pattern) <= len(names) and all(map(_matches, pattern, names))


def read_settings(file: str) -> str:
    """Empty if it cannot be read."""
    try:
        return source_text(files.read_bytes(file, MAX_SETTINGS_BYTES)) or ""
    except (HardwonError, OSError, ValueError):
        return ""


def _matches(pattern: str, name: str) -> bool:
    if name.startswith(".") and not pattern.startswith("."):  # A shell's wildcard skips hidden names.
        return False
    return pattern == name or fnmatchcase(name, pattern)


def _changes(command: shell.Command, cwd: str, file: str) -> bool:
    if _is_redirected_to(command, cwd, file):
        return True
    name, arguments = _program_and_arguments(command)
    for word in written_operands(command):
        path = _place(command.folder, cwd, word)
        if name in ("cp", "mv", "ln") and word == arguments[-1] and os.path.isdir(path):
            # Only the disk shows that `cp a b` writes `b/a`.
            path = os.path.join(path, os.path.basename(arguments[-2].rstrip("/")))
        # A program that is given a folder above the file need not touch the file.
        is_above = "**" not in path and reaches(path, os.path.dirname(file))
        if reaches(path, file) and (name in ("rm", "mv") or not is_above):
            return True
    return False


def _is_redirected_to(command: shell.Command, cwd: str, file: str) -> bool:
    """PowerShell's removals also arrive as redirections."""
    return any(reaches(_place(command.shell_folder, cwd, word), file) for word in command.writes)


def _program_and_arguments(command: shell.Command) -> tuple[str, list[str]]:
    """`git rm` and `git mv` count as `rm` and `mv`."""
    argv = command.argv
    if program(argv) == "git":
        argv = split_at_subcommand("git", argv[1:])[1]
    return program(argv), argv[1:]


def _result(
    command: shell.Command, earlier: Sequence[shell.Command], cwd: str, file: str, text: str
) -> str | None:
    name, arguments = _program_and_arguments(command)
    operands = [word for word in arguments if word and not word.startswith("-")]
    if _is_redirected_to(command, cwd, file):
        # Whether it appends is not known, but only whole text makes sense for JSON.
        return (output_of(command) or None) if file.endswith(".json") else None
    if name == "touch":
        return text
    if name == "sed":
        return _substituted(
            text, [word for word in operands if not os.path.exists(_place(command.folder, cwd, word))]
        )
    if name == "sponge":
        return text if earlier and _changes_other_keys(earlier[-1], cwd, file) else None
    if name not in ("cp", "mv") or len(operands) != 2:
        return None
    source = _place(command.folder, cwd, operands[0])
    if reaches(source, file):
        return None
    makers = [each for each in earlier if _changes(each, cwd, source)]
    if makers:
        return text if _changes_other_keys(makers[-1], cwd, file) else None
    return read_settings(source) if os.path.isfile(source) else None


def _substituted(text: str, scripts: Sequence[str]) -> str | None:
    """The text after sed's `s/old/new/`, if that is all it does and `old` is no pattern."""
    if not scripts:
        return None
    for script in scripts:
        found = _LITERAL_SUBSTITUTION.fullmatch(script)
        if not found:
            return None
        _, old, new, everywhere = found.groups()
        text = "\n".join(line.replace(old, new, -1 if everywhere else 1) for line in text.split("\n"))
    return text


def _changes_other_keys(command: shell.Command, cwd: str, file: str) -> bool:
    """Whether it is jq, printing the file with only such keys set or deleted as have no bearing on hooks."""
    name, arguments = _program_and_arguments(command)
    if name != "jq" or len(arguments) < 2 or not reaches(_place(command.folder, cwd, arguments[-1]), file):
        return False
    script = arguments[-2]
    if re.search("hook|version", script, re.IGNORECASE):
        return False
    return all(_JQ_CHANGE.fullmatch(step) for step in re.split(r"\|(?!=)", script))


def _place(folder: str | None, cwd: str, word: str) -> str:
    """Where the folder is not known, a relative path leads to none of our files."""
    start = os.devnull if folder is None else os.path.join(cwd, folder)
    word = os.path.expanduser(re.sub(r"^\$\{?HOME\}?/", "~/", word.replace("\0", "")))
    return os.path.normpath(os.path.join(start, word))
