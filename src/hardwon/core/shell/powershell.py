"""Rewrites a PowerShell line as POSIX shell text, so that one parser serves both. The hook imports this.

The result is only ever read, never run. It has the same commands with the same words, and the same comments,
since a waiver is one. Backslashes become slashes. What a cmdlet writes is added as a redirection, or as a
`cp` or `mv`:

    Set-Content db\\1.sql 'x'   ->   Set-Content db/1.sql x > db/1.sql
"""

from __future__ import annotations

import posixpath
import re

from hardwon.core.shell.syntax import MAX_DEPTH, SUBSTITUTED, Cursor

_GAP = r"(?:[ \t\r]|`\r?\n|`\r|<#[\s\S]*?(?:#>|\Z))*+"
_SEPARATOR = r"&&|\|\||[;|&\n]"
_REDIRECTION = r"[1-6*]?>>?(?:&[12])?"
_HERE_STRING = r"@(['\"])[ \t]*\r?\n([\s\S]*?)(?:\r?\n\1@|\Z)"
_PLAIN = r"[^ \t\r\n;|&(){}>,'\"`$]++"
_FIRST_STRING = r"\(\s*+(['\"])(.*?)\1"
_CHANGES_FOLDER = {
    **dict.fromkeys(("set-location", "sl", "cd", "chdir"), "cd"),
    **dict.fromkeys(("push-location", "pushd"), "pushd"),
    **dict.fromkeys(("pop-location", "popd"), "popd"),
}
_WRITES = ("set-content", "add-content", "ac", "clear-content", "clc", "out-file", "tee-object", "export-csv")
_CREATES = ("new-item", "ni")
_REMOVES = ("remove-item", "ri", "del", "erase", "rd")
_COPIES = ("copy-item", "cpi", "copy")
_MOVES = ("move-item", "mi", "move")
_RENAMES = ("rename-item", "rni", "ren")
_UNIX_ALIASES = {"cp": "Copy-Item", "mv": "Move-Item", "rm": "Remove-Item"}
_NOT_UNIX = ("-dest", "-include", "-exclude", "-filter", "-erroraction", "-whatif")
_DOWNLOADS = ("invoke-webrequest", "iwr", "invoke-restmethod", "irm")
_DOTNET_WRITES = r"(?i)\[(?:system\.)?io\.file\]::(?:writeall\w+|appendall\w+|delete)"
_PATH_PARAMETERS = ("-path", "-literalpath", "-filepath")
# Parameters that take no value. PowerShell accepts any beginning of a name.
_SWITCHES = (
    "-append -confirm -force -noclobber -nonewline -nonewwindow -passthru -recurse -verbose -wait -whatif"
)


def as_posix(line: str) -> str:
    return _Reader(line, 0).read_block(closing="")


def script_given(arguments: list[str], stdin: str | None) -> str:
    """What `pwsh ARGUMENTS` runs, as POSIX text."""
    for at, word in enumerate(arguments):
        if len(word) > 1 and "-file".startswith(word.lower()):
            return ""
        if len(word) > 1 and "-command".startswith(word.lower()) and arguments[at + 1 :] != ["-"]:
            return as_posix(" ".join(arguments[at + 1 :]))
    return as_posix(stdin or "")


class _Statement:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.redirected: list[str] = []
        self.inner: list[str] = []  # The POSIX text of its subexpressions and script blocks.
        self.is_value = False  # It begins with a string or a variable, which is printed and not run.
        self.is_called = False  # After `&` or `.`, which run even a string.


class _Reader(Cursor):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text)
        self.depth = depth

    def read_block(self, closing: str) -> str:
        output: list[str] = []
        statement = _Statement()
        while True:
            self.take(_GAP)
            if self.position >= len(self.text) or (closing and self.take(re.escape(closing))):
                return "".join(output) + _as_text(statement, self.depth)
            if self.at("#"):
                output += [
                    _as_text(statement, self.depth),
                    " ",
                    self.take(r"[^\n]*+"),
                    "\n" if closing else "",
                ]
                statement = _Statement()
            elif not statement.words and self.take(r"&(?!&)|\.(?=\s)"):
                statement.is_called = True
            elif separator := self.take(_SEPARATOR):
                output += [_as_text(statement, self.depth), f" {separator} "]
                statement = _Statement()
            elif redirection := self.take(_REDIRECTION):
                if "&" not in redirection:
                    self.take(_GAP)
                    statement.redirected.append(self.read_word(statement))
            elif self.at("{"):
                self.read_inner(statement, "}")
                statement.words.append(SUBSTITUTED)
            elif not self.take(r"[)}]"):
                self.read_argument(statement)

    def read_argument(self, statement: _Statement) -> None:
        if not statement.words and not statement.is_called:
            statement.is_value = self.at(("'", '"', "@", "$", "("))
            if self.take(r"\$[\w:.]++[ \t]*+\+?=(?!=)"):  # What is assigned is a statement of its own.
                return
        statement.words.append(self.read_word(statement))
        while self.take(r"[ \t]*+,[ \t]*+"):  # A list is one argument.
            statement.words[-1] += "," + self.read_word(statement)

    def read_word(self, statement: _Statement) -> str:
        if here := re.compile(_HERE_STRING).match(self.text, self.position):
            self.position = here.end()
            return here[2]
        parts = []
        while True:
            parts.append(self.take(_PLAIN))
            if self.at("'"):
                parts.append(self.take(r"'(?:[^']|'')*+'?")[1:].removesuffix("'").replace("''", "'"))
            elif self.at('"'):
                parts.append(self.read_double_quotes(statement))
            elif self.at("`") and not self.at(("`\n", "`\r")):
                parts.append(self.take(r"`.?")[1:])
            elif self.at("(") and re.fullmatch(_DOTNET_WRITES, parts[-1]):
                first = re.compile(_FIRST_STRING).match(self.text, self.position)
                statement.redirected.append(first[2].replace("\\", "/") if first else "")
                parts.append(self.read_expression(statement))
            elif self.at(("$", "(")):
                parts.append(self.read_expression(statement))
            else:
                return "".join(parts).replace("\\", "/")

    def read_double_quotes(self, statement: _Statement) -> str:
        self.position += 1
        parts = []
        while True:
            parts.append(self.take(r'[^"`$]++'))
            if self.take('""'):
                parts.append('"')
            elif self.at("`"):
                escaped = self.take(r"`[\s\S]?")[1:]
                parts.append({"n": "\n", "t": "\t"}.get(escaped, escaped))
            elif self.at("$"):
                parts.append(self.read_expression(statement))
            else:
                self.take('"')
                return "".join(parts)

    def read_expression(self, statement: _Statement) -> str:
        if not self.at(("$(", "(")):
            return self.take(r"\$(?:\{[^}]*+\})?")
        self.take(r"\$")
        self.read_inner(statement, ")")
        return SUBSTITUTED

    def read_inner(self, statement: _Statement, closing: str) -> None:
        """From the opening bracket."""
        self.position += 1
        if self.depth < MAX_DEPTH:
            self.depth += 1
            statement.inner.append(self.read_block(closing))
            self.depth -= 1


def _as_text(statement: _Statement, depth: int) -> str:
    words = statement.words
    if statement.is_value and words:
        words = ["echo", *words]
    name = words[0].lower() if words else ""
    if name in _UNIX_ALIASES and any(word.lower().startswith(_NOT_UNIX) for word in words[1:]):
        words = [_UNIX_ALIASES[name], *words[1:]]  # Or its parameters' values would pass for operands.
        name = words[0].lower()
    arguments = _Arguments(words[1:])
    if name in _CHANGES_FOLDER:
        words = [_CHANGES_FOLDER[name], *arguments.paths[:1]]
    written = [*statement.redirected, *_written(name, arguments)]
    own = " ".join([*map(_quoted, words), *(f"> {_quoted(path)}" for path in written if path)])
    implied = [" ".join(map(_quoted, argv)) for argv in _implied(name, arguments)]
    if name in ("invoke-expression", "iex") and depth < MAX_DEPTH:
        script = arguments.named.get("-command") or " ".join(arguments.positional)
        implied.append(_Reader(script, depth + 1).read_block(closing="") + "\n")
    return " ; ".join(filter(None, [*statement.inner, own, *implied]))


class _Arguments:
    """A cmdlet's: by the lower-case name of their parameter, or by position."""

    def __init__(self, words: list[str]) -> None:
        self.named: dict[str, str] = {}
        self.positional: list[str] = []
        remaining = iter(words)
        for word in remaining:
            name, colon, value = word.partition(":")
            name = name.lower()
            if not name.startswith("-"):
                self.positional.append(word)
            elif colon or any(switch.startswith(name) for switch in _SWITCHES.split()):
                self.named[name] = value
            else:
                self.named[name] = next(remaining, "")
        path = self.value(*_PATH_PARAMETERS)
        if path is None and self.positional:
            path, self.after_path = self.positional[0], self.positional[1:]
        else:
            self.after_path = self.positional
        self.paths = path.split(",") if path else []

    def value(self, *parameters: str) -> str | None:
        for name, value in self.named.items():
            if len(name) > 2 and any(parameter.startswith(name) for parameter in parameters):
                return value
        return None

    def second(self, parameter: str) -> str | None:
        """The parameter that comes after the path when it is not named."""
        return self.value(parameter) or next(iter(self.after_path), None)


def _written(name: str, arguments: _Arguments) -> list[str]:
    if "-whatif" in arguments.named:
        return []
    if name in _CREATES:
        if (arguments.value("-itemtype", "-type") or "").lower().startswith("d"):
            return []  # As with mkdir, no file is written.
        leaf = arguments.value("-name")
        return [posixpath.join(path, leaf) for path in arguments.paths or [""]] if leaf else arguments.paths
    if name in _REMOVES and (only := arguments.value("-include", "-filter")):
        return [
            posixpath.join(path.rstrip("*"), "**", each)
            for path in arguments.paths
            for each in only.split(",")
        ]
    if name in _WRITES or name in _REMOVES:
        return arguments.paths
    return [arguments.value("-outfile") or ""] if name in _DOWNLOADS else []


def _implied(name: str, arguments: _Arguments) -> list[list[str]]:
    """POSIX commands that do what the cmdlet does."""
    paths = arguments.paths
    if not paths or "-whatif" in arguments.named:
        return []
    if name in _COPIES or name in _MOVES:
        return [["cp" if name in _COPIES else "mv", *paths, arguments.second("-destination") or "."]]
    if name in _RENAMES and (new_name := arguments.second("-newname")):
        return [["mv", paths[0], posixpath.join(posixpath.dirname(paths[0]), posixpath.basename(new_name))]]
    if name in ("start-process", "saps"):
        return [[paths[0], *(arguments.second("-argumentlist") or "").replace(",", " ").split()]]
    return []


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w./:=@%+,*-]+", word):
        return word
    return "'" + word.replace("'", "'\\''") + "'"
