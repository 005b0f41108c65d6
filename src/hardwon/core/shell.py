"""What an agent's shell command runs, names and writes, as far as its text tells. The hook imports this."""

from __future__ import annotations

import posixpath
import re

from hardwon.core.shell_syntax import MAX_DEPTH, Command, scan

__all__ = ["Command", "commands", "named_paths", "written_paths"]

MAX_NAMED_PATHS = 50
_LONGEST_PATH = 1024
_SHELLS = ("bash", "sh", "zsh", "dash", "ksh")
# Programs that run another, with those of their options that take a value.
_WRAPPERS = {
    "builtin": "",
    "command": "",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "nice": "-n --adjustment",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group",
    "time": "-f -o --format --output",
    "timeout": "-k -s --kill-after --signal",
    "xargs": "-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter",
}
# Programs that write or delete every operand, likewise.
_WRITERS = {
    "rm": "",
    "rmdir": "",
    "tee": "",
    "touch": "-d -r -t --date --reference",
    "truncate": "-r -s --reference --size",
    "unlink": "",
}


def commands(line: str) -> list[Command]:
    """Every simple command. One that starts a shell with `-c` is followed by those that the shell runs."""
    return _commands(line, "", 0)


def named_paths(line: str) -> list[str]:
    """Words that could be paths, relative to where the line starts unless they are absolute."""
    paths: dict[str, None] = {}
    for command in commands(line):
        program = [word for word in command.argv[:1] if "/" in word]
        arguments = command.argv[1:] if _script(command.argv) is None else []
        for word in (*program, *arguments, *command.reads, *command.writes):
            value = word.partition("=")[2] if word.startswith("-") else word
            if "://" in value or "*" in value:
                continue
            # a.py::test and a.py:12 name a.py.
            if path := _resolved(command.folder, re.split(r"::|:\d", value, maxsplit=1)[0]):
                paths[path] = None
            if len(paths) == MAX_NAMED_PATHS:
                return list(paths)
    return list(paths)


def written_paths(line: str) -> list[str]:
    """What the line plainly writes or deletes. Globs are not expanded."""
    paths = (
        _resolved(command.folder, word)
        for command in commands(line)
        for word in (*_written_operands(command.argv), *command.writes)
    )
    return list(dict.fromkeys(path for path in paths if path))


def _commands(line: str, folder: str | None, depth: int) -> list[Command]:
    found = []
    outer_folders = []
    for item in scan(line, depth):
        if item == "(":
            outer_folders.append(folder)
        elif isinstance(item, str):
            folder = outer_folders.pop()
        else:
            item.argv, item.folder = _unwrapped(item.argv), folder
            if _program(item.argv) == "git":
                for at in range(1, _after_options(item.argv, 1, "-C -c --git-dir --work-tree")):
                    if item.argv[at - 1] == "-C" and at < len(item.argv):
                        item.folder = _resolved(item.folder, item.argv[at])
            if item.argv or item.writes or item.reads:
                found.append(item)
            if item.argv[:1] in (["cd"], ["pushd"], ["popd"]):
                target = _operands(item.argv[1:], "")
                folder = _resolved(folder, target[0]) if target else None
            elif depth < MAX_DEPTH and (script := _script(item.argv)):
                found += _commands(script, folder, depth + 1)
    return found


def _program(argv: list[str]) -> str:
    return posixpath.basename(argv[0]) if argv else ""


def _unwrapped(argv: list[str]) -> list[str]:
    index = 0
    last_wrapper = len(argv)
    while index < len(argv):
        word = argv[index]
        name = posixpath.basename(word)
        if "=" in word and word.partition("=")[0].removesuffix("+").isidentifier():
            index += 1
        elif name in _WRAPPERS and argv[index : index + 2] not in (["command", "-v"], ["command", "-V"]):
            last_wrapper = index
            index = _after_options(argv, index + 1, _WRAPPERS[name]) + (name == "timeout")
        else:
            return argv[index:]
    return argv[last_wrapper:]  # `env` with nothing to run is a command itself.


def _after_options(argv: list[str], index: int, with_value: str) -> int:
    while index < len(argv) and argv[index].startswith("-"):
        index += 2 if argv[index] in with_value.split() else 1
    return index


def _script(argv: list[str]) -> str | None:
    if argv[:1] == ["eval"]:
        return " ".join(argv[1:])
    if _program(argv) not in _SHELLS:
        return None
    index, runs_text = 1, False
    while index < len(argv) and argv[index].startswith(("-", "+")):
        letters = "" if argv[index].startswith("--") else argv[index]
        runs_text = runs_text or "c" in letters
        index += 2 if letters.endswith(("o", "O")) else 1
    return argv[index] if runs_text and index < len(argv) else None


def _operands(arguments: list[str], with_value: str) -> list[str]:
    operands: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            operands.extend(words)
        elif word in with_value.split():
            next(words, None)
        elif not word.startswith("-"):
            operands.append(word)
    return operands


def _option(arguments: list[str], short: str, long: str) -> str | None:
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if word in (short, long):
            return following
        if word.startswith(f"{long}="):
            return word.partition("=")[2]
    return None


def _written_operands(argv: list[str]) -> list[str]:
    name, arguments = _program(argv), argv[1:]
    if name == "git":
        index = _after_options(argv, 1, "-C -c --git-dir --work-tree")
        touches_files = {"--cached", "--dry-run", "-n"}.isdisjoint(argv[index:])
        return _written_by_git(argv[index:]) if touches_files else []
    if name == "find" and "-delete" in arguments:
        return arguments[: next(at for at, word in enumerate(arguments) if word[:1] in "-(!")]
    if name in _WRITERS:
        return _operands(arguments, _WRITERS[name])
    if name in ("cp", "mv", "ln"):
        sources, targets = _sources_and_targets(arguments)
        return sources + targets if name == "mv" else targets
    if name == "sed" and any(re.match(r"-[Enrsuz]*+i|--in-place", word) for word in arguments):
        # BSD's sed takes an empty backup suffix as a word of its own.
        operands = [word for word in _operands(arguments, "-e -f --expression --file") if word]
        has_script = _option(arguments, "-e", "--expression") or _option(arguments, "-f", "--file")
        return operands if has_script else operands[1:]
    if name == "dd":
        return [word[3:] for word in arguments if word.startswith("of=")]
    return []


def _written_by_git(argv: list[str]) -> list[str]:
    """Putting a file back as it was committed is no write. Taking it from another commit is."""
    verb, arguments = "".join(argv[:1]), argv[1:]
    if verb == "checkout" and "--" in arguments[1:] and arguments[0] != "HEAD":
        return arguments[arguments.index("--") + 1 :]
    if verb == "restore" and _option(arguments, "-s", "--source") not in (None, "HEAD"):
        return _operands(arguments, "-s --source")
    return _written_operands(argv) if verb in ("rm", "mv") else []


def _sources_and_targets(arguments: list[str]) -> tuple[list[str], list[str]]:
    sources = _operands(arguments, "-t -S --target-directory --suffix")
    folder = _option(arguments, "-t", "--target-directory")
    if folder is None:
        if len(sources) < 2:
            return [], []
        folder = sources.pop()
        if len(sources) == 1 and posixpath.basename(folder) not in ("", ".", ".."):
            return sources, [folder]
    return sources, [posixpath.join(folder, posixpath.basename(each.rstrip("/"))) for each in sources]


def _resolved(folder: str | None, word: str) -> str | None:
    """None for what depends on a variable, a home folder or an unknown `cd`, and for devices."""
    if not word or word == "{}" or word.startswith(("~", "/dev/")) or any(char in word for char in "$\n\0"):
        return None
    if folder is None and not word.startswith("/"):
        return None
    path = posixpath.join(folder or "", word)
    return posixpath.normpath(path) if len(path) <= _LONGEST_PATH else None
