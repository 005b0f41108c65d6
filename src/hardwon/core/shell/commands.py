"""What an agent's shell command runs, names and writes, as far as its text tells. The hook imports this."""

from __future__ import annotations

import os
import posixpath
from functools import lru_cache

from hardwon.core.shell.launchers import launches, output_of, script_of, unwrap
from hardwon.core.shell.options import folders_given, operands, program
from hardwon.core.shell.syntax import MAX_DEPTH, Command, scan

__all__ = ["Command", "commands", "named_paths", "written_by", "written_paths"]

MAX_NAMED_PATHS = 50
_LONGEST_PATH = 1024
_HOME = ("~", "$HOME", "${HOME}")
_HERE = ("$PWD", "${PWD}")


def commands(line: str) -> list[Command]:
    """Every simple command. A shell or a launcher is followed by the commands that it runs."""
    return list(_parsed(line))


@lru_cache(maxsize=4)  # One hook call asks several questions about the same line.
def _parsed(line: str) -> list[Command]:
    walk = _Walk()
    walk.follow_script(line, "", (), 0)
    return walk.found


def named_paths(line: str) -> list[str]:
    """Words that could be paths, relative to where the line starts unless they are absolute."""
    paths: dict[str, None] = {}
    for command in commands(line):
        for path in filter(None, _named_by(command)):
            paths[path] = None
            if len(paths) == MAX_NAMED_PATHS:
                return list(paths)
    return list(paths)


def written_paths(line: str) -> list[str]:
    """What the line plainly writes or deletes. Globs are not expanded."""
    return list(dict.fromkeys(path for command in commands(line) for path in written_by(command)))


def written_by(command: Command) -> list[str]:
    from hardwon.core.shell.writes import written_operands

    paths = [resolved(command.folder, word) for word in written_operands(command)]
    paths += [resolved(command.shell_folder, word) for word in command.writes]
    return [path for path in paths if path]


class _Walk:
    """Goes through a line as the shell would, keeping track of the folder."""

    def __init__(self) -> None:
        self.found: list[Command] = []
        self.scripts: dict[str, str] = {}  # Files whose whole text the line has spelled out, by path.

    def follow_script(self, script: str, folder: str | None, launchers: tuple[str, ...], depth: int) -> None:
        place = _Place(folder)
        outer_places = []
        for item in scan(script, depth):
            if item == "(":
                outer_places.append(place)
                place = _Place(place.folder)
            elif isinstance(item, str):
                place = outer_places.pop()
            else:
                item.launchers = launchers
                self.follow_command(item, place.folder, depth)
                place.follow(item.argv)

    def follow_command(self, command: Command, folder: str | None, depth: int) -> None:
        command.shell_folder = command.folder = folder
        command.as_typed = command.as_typed or list(command.argv)
        for step in [*unwrap(command), *folders_given(command.argv)]:
            command.folder = resolved(command.folder, step)
        if command.argv or command.writes or command.reads:
            self.found.append(command)
        if depth >= MAX_DEPTH:
            return
        self.note_script(command)
        if script := script_of(command) or self.written_script(command):
            self.follow_script(script, command.folder, command.launchers, depth + 1)
        for launch in launches(command):
            launchers = (*command.launchers, launch.launcher)
            start = resolved(command.folder, launch.folder) if launch.folder else command.folder
            if launch.script:
                self.follow_script(launch.script, start, launchers, depth + 1)
            else:
                started = Command()
                started.argv, started.launchers = launch.argv, launchers
                started.stdin, started.piped_from = command.stdin, command.piped_from
                started.substituted, started.substitutions = command.substituted, command.substitutions
                started.redirections, started.as_typed = command.redirections, command.as_typed
                self.follow_command(started, start, depth + 1)

    def note_script(self, command: Command) -> None:
        for word in command.writes:
            path, text = resolved(command.shell_folder, word), output_of(command)
            if path and text:
                self.scripts[path] = text
            elif path:
                self.scripts.pop(path, None)

    def written_script(self, command: Command) -> str | None:
        """The text of a shell script that the same line has just written, and now runs."""
        argv = command.argv
        if not self.scripts or not argv:
            return None
        if program(argv) in ("bash", "sh", "zsh", "source", ".") and argv[1:]:
            return self.scripts.pop(resolved(command.folder, argv[1]) or "", None)
        text = self.scripts.pop(resolved(command.folder, argv[0]) or "", "") if "/" in argv[0] else ""
        first_line = text.partition("\n")[0]
        return text if first_line.startswith("#!") and first_line.endswith("sh") else None


class _Place:
    """The folder of one shell."""

    def __init__(self, folder: str | None) -> None:
        self.folder = folder
        self.previous: str | None = None
        self.pushed: list[str | None] = []

    def follow(self, argv: list[str]) -> None:
        if argv[:1] not in (["cd"], ["pushd"], ["popd"]):
            return
        if argv[0] == "pushd":
            self.pushed.append(self.folder)
        if argv[0] == "popd":
            target = self.pushed.pop() if self.pushed else None
        elif argv[1:] == ["-"]:
            target = self.previous
        else:
            target = resolved(self.folder, next(iter(operands(argv[1:], "")), "~"))
        self.previous, self.folder = self.folder, target


def _named_by(command: Command) -> list[str | None]:
    own = [word for word in command.argv[:1] if "/" in word]
    arguments = command.argv[1:] if script_of(command) is None else []
    folders = folders_given(command.argv)
    paths = [_path_in(command.shell_folder, word) for word in own]
    if command.folder != command.shell_folder:
        paths.append(command.folder)
    paths += [_path_in(command.folder, word) for word in arguments if word not in folders]
    return paths + [_path_in(command.shell_folder, word) for word in (*command.reads, *command.writes)]


def _path_in(folder: str | None, word: str) -> str | None:
    value = word.partition("=")[2] if word.startswith("-") else word
    if "://" in value or "*" in value:
        return None
    # a.py::test and a.py:12 name a.py.
    path, *after_colons = value.partition("::")[0].split(":")
    for part in after_colons:
        if part[:1].isdigit():
            break
        path += f":{part}"
    return resolved(folder, path)


def resolved(folder: str | None, word: str) -> str | None:
    """None for what depends on a variable or an unknown `cd`, and for devices."""
    first, slash, rest = word.partition("/")
    if first in _HOME:
        word = os.path.expanduser("~").replace(os.sep, "/") + slash + rest
    elif first in _HERE:
        word = f".{slash}{rest}"
    if not word or word == "{}" or word[0] == "~" or is_device(word) or any(char in word for char in "$\n\0"):
        return None
    if word.startswith("/") or word[1:3] == ":/":
        path = word
    elif folder is None:
        return None
    else:
        path = posixpath.join(folder, word)
    return posixpath.normpath(path) if len(path) <= _LONGEST_PATH else None


def is_device(path: str) -> bool:
    """/dev/shm holds ordinary files, and may hold a repository."""
    return path.startswith("/dev/") and not path.startswith("/dev/shm/")
