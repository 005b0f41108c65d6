"""Telling a command's options from its subcommand and its operands. The hook imports this.

Sets of options are written as text with spaces, which costs nothing to load.
"""

from __future__ import annotations

from itertools import pairwise

# Programs that are known to have subcommands, with their own options that take no value.
_SWITCHES = {
    "apt": "-f -m -qq",
    "apt-get": "-f -m -qq",
    "aws": "",
    "brew": "",
    "bun": "-b --bun",
    "cargo": "--frozen --locked --offline",
    "docker": "-D --tls --tlsverify --compatibility",
    "docker-compose": "--compatibility",
    "gh": "",
    "git": "-p -P --paginate --bare --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs",
    "go": "",
    "helm": "",
    "kubectl": "-A --all-namespaces --insecure-skip-tls-verify",
    "make": "-B -e -i -k -s -w --always-make --keep-going",
    "npm": "-D -d -f -g -s --global --legacy-peer-deps --offline --save-dev --workspaces",
    "pip": "--isolated --disable-pip-version-check --require-virtualenv",
    "pip3": "--isolated --disable-pip-version-check --require-virtualenv",
    "pnpm": "-D -g -r -s -w --global --parallel --recursive --workspace-root",
    "podman": "-r --remote",
    "poetry": "-n",
    "systemctl": "--now --system --user",
    "terraform": "",
    "uv": "-n --native-tls --offline",
    "yarn": "-s --frozen-lockfile --offline",
}
_COMMON_SWITCHES = "-q -v -vv -vvv -y --debug --dry-run --force --json --quiet --silent --verbose --yes"
_H_IS_NOT_HELP = "chgrp chown cp df du free grep ln ls rsync shutdown sort tar touch tree"
# Options that say where the program is to work.
_FOLDER_OPTIONS = {
    "bun": "--cwd",
    "cargo": "-C",
    "git": "-C --work-tree",
    "go": "-C",
    "make": "-C --directory",
    "npm": "-C --prefix",
    "pnpm": "-C --dir",
    "poetry": "-C --directory",
    "terraform": "-chdir",
    "uv": "--directory",
    "yarn": "--cwd",
}


class Option:
    __slots__ = ("name", "value")

    def __init__(self, name: str, value: str | None) -> None:
        self.name = name
        self.value = value


def program(argv: list[str]) -> str:
    """Its name, without the folder or the ending that it has on Windows."""
    name = argv[0].rpartition("/")[2] if argv else ""
    return name[:-4].lower() if name.lower().endswith((".exe", ".cmd", ".bat")) else name


def has_subcommands(name: str) -> bool:
    return name in _SWITCHES


def split_at_subcommand(name: str, arguments: list[str]) -> tuple[list[Option], list[str]]:
    """The options that come first, and the rest: `-C web push -f` gives `-C web` and `push -f`."""
    options = []
    index = 0
    while index < len(arguments) and arguments[index].startswith(("-", "+")) and arguments[index] != "--":
        option, equals, value = arguments[index].partition("=")
        index += 1
        if equals:
            options.append(Option(option, value))
        elif _takes_next_word(name, option, arguments[index : index + 9]):
            options.append(Option(option, arguments[index]))
            index += 1
        else:
            options.append(Option(option, None))
    return options, arguments[index:]


def _takes_next_word(name: str, option: str, following: list[str]) -> bool:
    """An unknown option takes the next word, unless nothing else could then be the subcommand."""
    if not following or following[0].startswith("-"):
        return False
    if option in _FOLDER_OPTIONS.get(name, "").split():
        return True
    if not could_be_subcommand(following[0]):
        return True
    switches = f"{_COMMON_SWITCHES} {_SWITCHES.get(name, '')}".split()
    has_value_attached = option[1:2] != "-" and len(option) > 2 and not option[1:].isalpha()  # -j4
    if option in switches or option.startswith(("--no-", "+")) or has_value_attached:
        return False
    return any(could_be_subcommand(word) for word in following[1:])


def could_be_subcommand(word: str) -> bool:
    return word[:1].islower() and all(char.isalnum() or char in "-_:" for char in word)


def folders_given(argv: list[str]) -> list[str]:
    """The folders that a program is told to change to, in order."""
    name = program(argv)
    if name not in _FOLDER_OPTIONS:
        return []
    options, _ = split_at_subcommand(name, argv[1:])
    return [each.value for each in options if each.value and each.name in _FOLDER_OPTIONS[name].split()]


def asks_for_help(argv: list[str]) -> bool:
    """`-h` counts only at the end, since before another word it names a host."""
    own = argv[: argv.index("--")] if "--" in argv else argv
    for earlier, word in pairwise(own):
        if word == "--help" and earlier not in ("-m", "--message", "-e"):
            return True
    return argv[-1:] == ["-h"] and own is argv and set(_H_IS_NOT_HELP.split()).isdisjoint(argv)


def after_options(argv: list[str], index: int, with_value: str) -> int:
    """Where the first operand stands, given the options that take a value."""
    valued = with_value.split()
    while index < len(argv) and argv[index].startswith("-"):
        word = argv[index]
        if word == "--":
            return index + 1
        ends_a_cluster = word[1:].isalpha() and f"-{word[-1]}" in valued and word[:2] not in valued  # -Eu
        index += 2 if word in valued or ends_a_cluster else 1
    return index


def operands(arguments: list[str], with_value: str) -> list[str]:
    found: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            found.extend(words)
        elif word in with_value.split():
            next(words, None)
        elif not word.startswith("-"):
            found.append(word)
    return found


def option_value(arguments: list[str], names: str) -> str | None:
    """The value of the first option that has one of these names."""
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if name in names.split():
            return value if equals else following
    return None
