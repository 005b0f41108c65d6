"""Programs that run another on this machine, and what they run. The hook imports this.

A *wrapper*, such as `sudo`, is dropped from a command. A *launcher*, such as `uv run`, is a command itself,
and is followed by the one that it starts. `ssh` and `docker exec` are neither: their command runs elsewhere.
"""

from __future__ import annotations

from hardwon.core.shell.options import after_options, option_value, program, split_at_subcommand
from hardwon.core.shell.syntax import SUBSTITUTED, Command, unescaped

_SHELLS = ("bash", "sh", "zsh", "dash", "ksh", "ash")
_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")
# Each with those of its options that take a value.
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
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "time": "-f -o --format --output",
    "timeout": "-k -s --kill-after --signal",
    "xargs": "-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter",
}
_WRAPPERS_FOLDER = {"env": "-C --chdir", "sudo": "-D --chdir"}
_UV = (
    "-p -w --python --with --with-editable --with-requirements --from --project --directory --package --extra "
    "--group --only-group --no-group --env-file --index --index-url --default-index --config-file --cache-dir"
)
_NPX = "-p -w --package --workspace --prefix --registry"
_CONDA = "-n -p --name --prefix --cwd"
_LAUNCHERS = {
    "asdf exec": "",
    "bun x": _NPX,
    "bundle exec": "",
    "bunx": _NPX,
    "busybox": "",
    "caffeinate": "-t -w",
    "conda run": _CONDA,
    "corepack": "",
    "cross-env": "",
    "direnv exec": "",
    "flock": "-w -E --timeout",
    "go tool": "",
    "gtimeout": _WRAPPERS["timeout"],
    "hatch run": "",
    "ionice": "-c -n",
    "mamba run": _CONDA,
    "micromamba run": _CONDA,
    "npm exec": _NPX,
    "npm x": _NPX,
    "npx": _NPX,
    "parallel": "-j -n -N -I --jobs",
    "pdm run": "-p --project",
    "pipenv run": "",
    "pipx run": "--spec --python",
    "pixi run": "-e --environment --manifest-path",
    "pnpm dlx": _NPX,
    "pnpm exec": "",
    "pnpx": _NPX,
    "poetry run": "",
    "pyenv exec": "",
    "rbenv exec": "",
    "rustup run": "",
    "rye run": "",
    "strace": "-e -o -p -s",
    "taskset": "",
    "uv run": _UV,
    "uvx": _UV,
    "watch": "-n --interval",
    "xvfb-run": "-n -s -f -e",
    "yarn dlx": _NPX,
    "yarn exec": "",
}
_WITH_AN_OPERAND_FIRST = ("direnv exec", "flock", "gtimeout", "rustup run", "taskset", "timeout")
# The command is all that follows one of these words.
_AFTER_A_MARK = {
    "aws-vault exec": "--",
    "coverage run": "-m",
    "doppler run": "--",
    "dotenv": "-- run",
    "git bisect": "run",
    "mise exec": "--",
    "mise x": "--",
    "nix develop": "-c --command",
    "nix shell": "-c --command",
    "op run": "--",
}
# The value of one of these options is shell text.
_SCRIPT_OPTIONS = {
    "flock": "-c --command",
    "git rebase": "-x --exec",
    "mise exec": "-c --command",
    "nix-shell": "--run --command",
    "npm exec": "-c --call",
    "npx": "-c --call",
    "script": "-c --command",
    "su": "-c --command",
}
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")


class Launch:
    """What a launcher starts: a command's words, or else shell text."""

    __slots__ = ("launcher", "argv", "script", "folder")

    def __init__(
        self, launcher: str, argv: list[str], *, script: str = "", folder: str | None = None
    ) -> None:
        self.launcher = launcher
        self.argv = argv
        self.script = script
        self.folder = folder  # One that the launcher changes to.


def unwrap(command: Command) -> list[str]:
    """Drops assignments and wrappers from the command. Returns the folders that the wrappers change to."""
    argv = command.argv
    folders = []
    index = 0
    last_wrapper = len(argv)
    while index < len(argv):
        word = argv[index]
        name = word.rpartition("/")[2]
        if "=" in word and word.partition("=")[0].removesuffix("+").partition("[")[0].isidentifier():
            index += 1
        elif name in _WRAPPERS and argv[index : index + 2] not in (["command", "-v"], ["command", "-V"]):
            last_wrapper = index
            index = after_options(argv, index + 1, _WRAPPERS[name]) + (name in _WITH_AN_OPERAND_FIRST)
            options = argv[last_wrapper + 1 : index]
            if folder := option_value(options, _WRAPPERS_FOLDER.get(name, "")):
                folders.append(folder)
            if name == "env" and "-S" in options:  # It splits the next word itself.
                argv = [*argv[:index], *" ".join(argv[index : index + 1]).split(), *argv[index + 1 :]]
            if name == "xargs":
                argv = argv[:index] + _with_input(argv[index:], options, input_of(command))
                command.stdin = command.piped_from = None
        else:
            command.argv = argv[index:]
            return folders
    command.argv = argv[last_wrapper:]  # `env` with nothing to run is a command itself.
    return []


def _with_input(argv: list[str], options: list[str], text: str | None) -> list[str]:
    """What `xargs` runs, if its input is known."""
    if not argv or text is None or any(option.startswith(("-I", "-i")) for option in options):
        return argv
    return argv + text.split()


def input_of(command: Command) -> str | None:
    """The text on a command's standard input, if the line spells it out."""
    while command.stdin is None and command.piped_from and _passes_on(command.piped_from):
        command = command.piped_from
    if command.stdin is None and command.piped_from:
        return _printed(command.piped_from)
    return command.stdin


def output_of(command: Command) -> str | None:
    """What a command prints, if the line spells it out."""
    return input_of(command) if _passes_on(command) else _printed(command)


def _passes_on(command: Command) -> bool:
    name = program(command.argv)
    return name == "tee" or (name == "cat" and command.argv[1:] in ([], ["-"]))


def _printed(command: Command) -> str | None:
    name, arguments = program(command.argv), command.argv[1:]
    if name == "echo":
        start = after_options(arguments, 0, "")
        text = " ".join(arguments[start:])
        return unescaped(text) if "e" in "".join(arguments[:start]) else text
    if name != "printf" or not arguments:
        return None
    template, values = unescaped(arguments[0]), arguments[1:]
    slots = template.count("%s")
    if template.count("%") != slots:
        return None
    if not slots:
        return template
    values += [""] * (-len(values) % slots)  # The template is used again until no value is left.
    return "".join(template % tuple(values[at : at + slots]) for at in range(0, len(values), slots))


def script_of(command: Command) -> str | None:
    """The text that a shell is given to run: with `-c`, on its standard input, or by `eval`."""
    argv, name = command.argv, program(command.argv)
    if name == "eval":
        return _spelled_out(" ".join(argv[1:]), command)
    if name in ("source", "."):
        return _script_in_file(argv[1:2], command)
    if name == "sudo" and {"-s", "-i"} & set(argv):
        return input_of(command)
    if name not in _SHELLS:
        return None
    index, letters = 1, ""
    while index < len(argv) and argv[index].startswith(("-", "+")):
        cluster = "" if argv[index].startswith("--") else argv[index]
        letters += cluster
        index += 2 if cluster.endswith(("o", "O")) else 1
    if "n" in letters:  # Only the syntax is checked.
        return None
    if "c" in letters:
        return _spelled_out(argv[index], command) if index < len(argv) else None
    return _script_in_file([] if "s" in letters else argv[index : index + 1], command)


def _script_in_file(file: list[str], command: Command) -> str | None:
    if not file or file[0] in _STANDARD_INPUT:
        return input_of(command)
    return _spelled_out(SUBSTITUTED, command) if file == [SUBSTITUTED] else None


def _spelled_out(script: str, command: Command) -> str | None:
    """`bash -c "$(cat <<EOF ...)"` runs the heredoc."""
    return output_of(command.substituted) if script == SUBSTITUTED and command.substituted else script


def launches(command: Command) -> list[Launch]:
    """What a launcher starts. Nothing for any other command."""
    name, arguments = program(command.argv), command.argv[1:]
    if name.rstrip("0123456789.") in ("python", "pypy", "py"):
        return _python_module(arguments)
    if name == "find":
        return _find_actions(arguments)
    if name.lower() in ("pwsh", "powershell"):
        from hardwon.core.shell.powershell import script_given

        return [Launch("pwsh", [], script=script_given(arguments, input_of(command)))]
    if name.lower() == "cmd" and "".join(arguments[:1]).lower() in ("/c", "//c"):
        return [Launch("cmd", [], script=" ".join(arguments[1:]).replace("\\", "/"))]
    if name == "trap" and arguments[1:]:
        return [Launch(name, [], script=arguments[0])]
    if name not in _LAUNCHERS and name not in _AFTER_A_MARK and name not in _SCRIPT_OPTIONS:
        _, rest = split_at_subcommand(name, arguments)
        name, arguments = " ".join([name, *rest[:1]]), rest[1:]
    if name == "uv tool" and arguments[:1] == ["run"]:
        name, arguments = "uvx", arguments[1:]
    if name == "git submodule" and "foreach" in arguments:
        start = after_options(arguments, arguments.index("foreach") + 1, "")
        return [Launch(name, [], script=" ".join(arguments[start:]))]
    return _listed_launch(name, arguments)


def _listed_launch(name: str, arguments: list[str]) -> list[Launch]:
    start = len(arguments)
    if name in _LAUNCHERS:
        start = after_options(arguments, 0, _LAUNCHERS[name])
    if name in _WITH_AN_OPERAND_FIRST:
        start = after_options(arguments, start + 1, "")
    own = arguments[:start]  # Later options are those of the command that is started.
    script = option_value(arguments[: start + 1], _SCRIPT_OPTIONS.get(name, ""))
    if script and "--" not in own:
        return [Launch(name, [], script=script)]
    marks = _AFTER_A_MARK.get(name, "").split()
    start = next((at + 1 for at, word in enumerate(own) if word in marks), start)
    argv = arguments[start:]
    if argv[:1] == ["--"]:
        argv = argv[1:]
    if name == "parallel" and ":::" in argv:
        argv = argv[: argv.index(":::")]
    if not argv or "--help" in own:
        return []
    if name in ("watch", "parallel"):  # They hand their words to a shell.
        return [Launch(name, [], script=" ".join(argv))]
    folder = option_value(own, "--directory --cwd")
    return [Launch(name, [_without_version(argv[0]), *argv[1:]], folder=folder)]


def _without_version(package: str) -> str:
    """`npx prettier@3` runs prettier."""
    return package[:1] + package[1:].partition("@")[0]


def _python_module(arguments: list[str]) -> list[Launch]:
    for at, word in enumerate(arguments):
        if arguments[at - 1 : at] in (["-W"], ["-X"]) or word.startswith(("-W", "-X", "--")):
            continue
        switches, found, attached = word.partition("m")
        if not word.startswith("-") or "c" in switches or word == "-":
            break
        if found:
            argv = [attached, *arguments[at + 1 :]] if attached else arguments[at + 1 :]
            return [Launch("python -m", argv)]
    return []


def _find_actions(arguments: list[str]) -> list[Launch]:
    found = []
    words = iter(arguments)
    for word in words:
        if word in _FIND_ACTIONS:
            argv = []
            for each in words:
                if each in (";", "+"):
                    break
                argv.append(each)
            found.append(Launch("find", argv))
    return found
