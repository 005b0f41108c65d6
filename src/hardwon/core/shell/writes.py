"""The operands that well-known programs write or delete. The hook imports this."""

from __future__ import annotations

import posixpath
import re
from itertools import pairwise

from hardwon.core.shell.launchers import input_of, launches
from hardwon.core.shell.options import asks_for_help, operands, option_value, program, split_at_subcommand
from hardwon.core.shell.syntax import Command

# Programs that write or delete every operand, with those of their options that take a value.
_WRITERS = {
    "dos2unix": "-c",
    "rm": "",
    "rmdir": "",
    "shred": "-n -s",
    "sponge": "",
    "tee": "",
    "touch": "-d -r -t --date --reference",
    "truncate": "-r -s --reference --size",
    "unix2dos": "-c",
    "unlink": "",
}
# Programs that write the value of an option.
_OUTPUT_OPTIONS = {"curl": "-o --output", "sort": "-o --output", "wget": "-O --output-document"}
# Formatters and the like, with the switch that makes them rewrite their files.
_REWRITE_SWITCHES = {
    "autopep8": "-i --in-place",
    "clang-format": "-i",
    "eslint": "--fix",
    "gofmt": "-w",
    "gofumpt": "-w",
    "goimports": "-w",
    "prettier": "-w --write",
    "shfmt": "-w --write",
    "yapf": "-i --in-place",
    "yq": "-i --inplace --in-place",
}
_KEEP_ALL_FILES = ("-type", "-delete", "-depth", "-print")  # Of the words that `find` takes.
_LINE_EDITORS = ("ed", "ex", "vi", "vim", "nvim")
_SAVES = r"(?m)(?:^|\|)\s*:?[%,$\d]*(?:wq?a?|xa?|write|update)!?\s*(?:$|\|)"


class Transfer:
    """A copy, a move or a link, with its operands as they are spelled."""

    __slots__ = ("sources", "destination", "into_folder", "moves")

    def __init__(self, sources: list[str], destination: str, *, into_folder: bool, moves: bool) -> None:
        self.sources = sources
        self.destination = destination
        self.into_folder = into_folder  # The text shows that the destination is a folder.
        self.moves = moves


def transfer_of(command: Command) -> Transfer | None:
    name, arguments = program(command.argv), command.argv[1:]
    if name == "git":
        rest = split_at_subcommand(name, arguments)[1]
        is_move = rest[:1] == ["mv"] and {"--dry-run", "-n"}.isdisjoint(rest)
        return transfer_of(_command(rest)) if is_move else None
    if name not in ("cp", "mv", "ln", "install") or asks_for_help(command.argv):
        return None
    sources = operands(arguments, "-t -S -m -o -g --target-directory --suffix --mode")
    destination = option_value(arguments, "-t --target-directory")
    into_folder = True
    if destination is None:
        if len(sources) < 2:
            return None
        destination = sources.pop()
        into_folder = len(sources) > 1 or posixpath.basename(destination) in ("", ".", "..")
    return Transfer(sources, destination, into_folder=into_folder, moves=name == "mv")


def creates_operands(command: Command) -> bool:
    """Whether it makes a written operand that is not there. The others delete, or change in place."""
    return program(command.argv) in (
        "dd",
        "sponge",
        "tee",
        "touch",
        "truncate",
        *_OUTPUT_OPTIONS,
        *_LINE_EDITORS,
    )


def is_formatter(command: Command) -> bool:
    """`yq` rewrites a file as they do, but to change what it says."""
    name = program(command.argv)
    return name in _REWRITE_SWITCHES and name != "yq"


def written_operands(command: Command) -> list[str]:
    """As they are spelled, from the folder in which the program works."""
    name, arguments = program(command.argv), command.argv[1:]
    if asks_for_help(command.argv):
        return []
    if name in _WRITERS:
        return operands(arguments, _WRITERS[name])
    if name in _OUTPUT_OPTIONS:
        output = option_value(arguments, _OUTPUT_OPTIONS[name])
        return [output] if output and output != "-" else []
    if transfer := transfer_of(command):
        return _written_by_transfer(transfer)
    if name == "dd":
        return [word[3:] for word in arguments if word.startswith("of=")]
    if name == "git":
        return _written_by_git(split_at_subcommand(name, arguments)[1])
    if name == "find":
        return _written_by_find(command)
    return _edited_in_place(name, arguments, command)


def _edited_in_place(name: str, arguments: list[str], command: Command) -> list[str]:
    if name in ("sed", "gsed"):
        return _edited_by_sed(arguments)
    if name in ("perl", "ruby"):
        return _edited_by_interpreter(arguments)
    if name in ("awk", "gawk"):
        return _edited_by_awk(arguments)
    if name in _LINE_EDITORS:
        return _saved_by_editor(arguments, input_of(command))
    if name == "sd" and {"-p", "--preview"}.isdisjoint(arguments):
        return operands(arguments, "-f -n --flags --max-replacements")[2:]
    if name == "patch" and "--dry-run" not in arguments:
        output = option_value(arguments, "-o --output")
        return [output] if output else operands(arguments, "-p -i -d -r -F -z --input --directory")[:1]
    if set(_REWRITE_SWITCHES.get(name, "").split()).intersection(arguments):
        # Of a whole folder or a wildcard it may change nothing that matters; the stop sees what it did.
        files = operands(arguments, "-c --config --ignore-path --from-file")
        return [file for file in files if posixpath.splitext(file)[1][1:].isalnum() and "*" not in file]
    return []


def _edited_by_sed(arguments: list[str]) -> list[str]:
    if not any(re.match(r"-[Enrsuz]*+i|--in-place", word) for word in arguments):
        return []
    # BSD's sed takes an empty backup suffix as a word of its own.
    files = [word for word in operands(arguments, "-e -f --expression --file") if word]
    return files if option_value(arguments, "-e -f --expression --file") else files[1:]


def _edited_by_interpreter(arguments: list[str]) -> list[str]:
    """Perl and Ruby run switches together: `-pi.bak -e CODE`, `-i -lpe CODE`."""
    in_place = has_code = False
    index = 0
    while index < len(arguments) and arguments[index].startswith("-"):
        switches = arguments[index][1:].lstrip("0123456789alnpsw")
        in_place = in_place or switches.startswith("i")
        has_code = has_code or switches.startswith(("e", "E"))
        index += 2 if switches in ("e", "E", "I", "r") else 1
    if not in_place:
        return []
    return arguments[index:] if has_code else arguments[index + 1 :]


def _edited_by_awk(arguments: list[str]) -> list[str]:
    if (
        option_value(arguments, "-i --include") not in ("inplace", "inplace.awk")
        and "-iinplace" not in arguments
    ):
        return []
    files = operands(arguments, "-i -v -F -f -e --include --assign --file --source")
    if not option_value(arguments, "-f -e --file --source"):
        files = files[1:]
    return [file for file in files if "=" not in file]


def _saved_by_editor(arguments: list[str], typed: str | None) -> list[str]:
    """An editor is also used to read, so one of its commands must save."""
    given = [later for earlier, later in pairwise(arguments) if earlier == "-c"]
    given += [word[1:] for word in arguments if word.startswith("+")]
    if not re.search(_SAVES, "\n".join([*given, typed or ""])):
        return []
    return [file for file in operands(arguments, "-c -p -u -i -S --cmd") if not file.startswith("+")]


def _written_by_git(argv: list[str]) -> list[str]:
    """Putting a file back as it was committed is no write. Taking it from another commit is."""
    verb, arguments = "".join(argv[:1]), argv[1:]
    if not {"--cached", "--dry-run", "-n"}.isdisjoint(arguments):
        return []
    if verb == "checkout" and "--" in arguments[1:] and arguments[0] != "HEAD":
        return arguments[arguments.index("--") + 1 :]
    if verb == "restore" and option_value(arguments, "-s --source") not in (None, "HEAD"):
        return operands(arguments, "-s --source")
    return written_operands(_command(argv)) if verb == "rm" else []


def _written_by_find(command: Command) -> list[str]:
    """What it finds, as wildcards, if it deletes that or has it written."""
    arguments = command.argv[1:]
    actions = [each.argv for each in launches(command) if program(each.argv) != "find"]
    if "-delete" not in arguments and not any("{}" in written_operands(_command(argv)) for argv in actions):
        return []
    first_test = next(at for at, word in enumerate(arguments) if word.startswith(("-", "(", "!")))
    roots, tests = arguments[:first_test] or ["."], arguments[first_test:]
    tests = tests[: next((at for at, word in enumerate(tests) if word.startswith(("-exec", "-ok"))), None)]
    filters = [word for word in tests if word.startswith(("-", "!")) and word not in _KEEP_ALL_FILES]
    if filters == ["-path"]:
        return [option_value(tests, "-path") or ""]
    if filters not in (
        [],
        ["-name"],
    ):  # Which files is not known, and `.` would stand for all that there are.
        return [root for root in roots if posixpath.normpath(root) != "."]
    name = option_value(tests, "-name")
    return [posixpath.join(root, "**", name) for root in roots] if name else roots


def _command(argv: list[str]) -> Command:
    command = Command()
    command.argv = argv
    return command


def _written_by_transfer(transfer: Transfer) -> list[str]:
    targets = [transfer.destination]
    if transfer.into_folder:
        names = (posixpath.basename(source.rstrip("/")) for source in transfer.sources)
        targets = [posixpath.join(transfer.destination, name) for name in names]
    return transfer.sources + targets if transfer.moves else targets
