"""The simple commands of a line, by our scanner and by ast-grep's bash grammar, in a form that compares."""

import re
import shlex
from collections import Counter

from ast_grep_py import SgNode, SgRoot

from hardwon.core.shell.syntax import Command, scan

Commands = Counter[tuple[str, ...]]
UNKNOWN = "?"  # A word with an expansion in it.
_EXPANSIONS = ("command_substitution", "process_substitution", "expansion", "arithmetic_expansion")
# The grammar has nodes of their own for these, which are no commands there.
_NOT_COMMANDS = ("[", "[[", "export", "local", "declare", "readonly", "typeset", "unset")


def by_scanner(line: str) -> Commands:
    found = (item.argv for item in scan(line, 0) if isinstance(item, Command))
    return _compared(
        [[UNKNOWN if "$" in word else word for word in _after_assignments(argv)] for argv in found]
    )


def by_grammar(line: str) -> Commands | None:
    """None if the grammar cannot read the line."""
    root = SgRoot(line, "bash").root()
    if root.find(kind="ERROR"):
        return None
    return _compared([[_word(node) for node in _words(command)] for command in root.find_all(kind="command")])


def _compared(commands: list[list[str]]) -> Commands:
    return Counter(tuple(argv) for argv in commands if argv and argv[0] not in _NOT_COMMANDS)


def _after_assignments(argv: list[str]) -> list[str]:
    while argv and "=" in argv[0] and argv[0].partition("=")[0].rstrip("+").partition("[")[0].isidentifier():
        argv = argv[1:]
    return argv


def _words(command: SgNode) -> list[SgNode]:
    return [*command.field_children("name"), *command.field_children("argument")]


def _word(node: SgNode) -> str:
    if "$" in node.text() or any(node.find(kind=kind) for kind in _EXPANSIONS):
        return UNKNOWN
    if node.kind() == "string":  # Unlike bash, shlex keeps the backslash before a backtick or a new line.
        return re.sub(r'\\(?:([`"\\])|\n)', r"\1", node.text()[1:-1])
    if node.kind() == "concatenation":
        return "".join(_word(part) for part in node.children())
    return "".join(shlex.split(node.text()))
