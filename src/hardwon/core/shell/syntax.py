"""Cutting shell text into simple commands, whatever is wrong with it. The hook imports this.

Compiling a pattern costs more than reading a whole line. So there are few, and the rarer ones are tried only
after a look at the next character.
"""

from __future__ import annotations

import re

MAX_DEPTH = 16
SUBSTITUTED = "$()"  # Stands in a word for output that only running the command would tell.

# A longer one comes before any that it begins with.
_REDIRECTIONS = ("<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">|", ">&", ">")
_OPERATORS = (*_REDIRECTIONS, "&>>", "&>", "&&", "&", ";;&", ";;", ";&", ";", "||", "|&", "|", "(", ")", "\n")
_PLAIN = r"[^ \t\r\n;&|()<>\\'\"`$]++"
_PLAIN_IN_QUOTES = r"[^\\\"`$]++"
_PLAIN_IN_BRACES = r"[^\\'\"`$}]++"
_BALANCED = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_KEYWORDS = (
    "if",
    "then",
    "elif",
    "else",
    "fi",
    "while",
    "until",
    "do",
    "done",
    "esac",
    "!",
    "{",
    "}",
    "coproc",
)
_BEFORE_A_BODY = (["for"], ["time"])  # for ((...)) do, time {
_ESCAPES = {"n": "\n", "t": "\t", "'": "'", '"': '"', "\\": "\\"}


class Command:
    """One simple command. The scanner fills in what the text says; `core.shell` works out the rest."""

    __slots__ = (
        "argv",
        "writes",
        "reads",
        "stdin",
        "piped_from",
        "substituted",
        "substitutions",
        "redirections",
        "as_typed",
        "folder",
        "shell_folder",
        "launchers",
    )

    def __init__(self) -> None:
        self.argv: list[str] = []
        self.writes: list[str] = []
        self.reads: list[str] = []
        self.stdin: str | None = None  # The text of a heredoc or a here-string.
        self.piped_from: Command | None = None
        self.substituted: Command | None = None  # The only command of the last substitution in its words.
        # Each word with a substitution in it, and the only command of that.
        self.substitutions: list[tuple[str, Command | None]] = []
        self.redirections: list[tuple[str, str]] = []  # ("2>", "log"), but no heredoc or here-string.
        self.as_typed: list[str] = []  # With the assignments, wrappers and launchers in front of `argv`.
        # Relative to where the line started; None if that cannot be told. They differ in `git -C web log`.
        self.folder: str | None = ""  # Where the program works.
        self.shell_folder: str | None = ""  # Where its redirections are opened.
        self.launchers: tuple[str, ...] = ()  # What started it, outermost first: ("uv run", "python -m").

    def __repr__(self) -> str:
        return f"Command({self.argv}, writes={self.writes}, reads={self.reads}, folder={self.folder!r})"


def scan(text: str, depth: int) -> list[Command | str]:
    """The commands in the order that they run, with "(" and ")" around those of a subshell."""
    scanner = _Scanner(text)
    scanner.read_list(depth, in_substitution=False)
    return scanner.found


def unescaped(text: str) -> str:
    """As `$'...'`, `printf` and `echo -e` read backslashes."""
    if "\\" not in text:
        return text
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), text)


class _Heredoc:
    """One that has been announced. Its text begins on the next line."""

    __slots__ = ("command", "delimiter", "strips_tabs", "expands")

    def __init__(self, command: Command, delimiter: str, *, strips_tabs: bool, expands: bool) -> None:
        self.command = command
        self.delimiter = delimiter
        self.strips_tabs = strips_tabs
        self.expands = expands


class Cursor:
    """A place in a text that is being read from left to right."""

    __slots__ = ("text", "position")

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def at(self, start: str | tuple[str, ...]) -> bool:
        return self.text.startswith(start, self.position)

    def take(self, pattern: str) -> str:
        match = re.compile(pattern).match(self.text, self.position)
        if not match:
            return ""
        self.position = match.end()
        return match[0]


class _Scanner(Cursor):
    __slots__ = ("found", "heredocs", "substituted")

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.found: list[Command | str] = []
        self.heredocs: list[_Heredoc] = []
        self.substituted: Command | None = None

    def skip_gap(self) -> None:
        """Blanks, continued lines and a comment."""
        while self.at((" ", "\t", "\r", "\\\n")):
            self.position += 2 if self.at("\\") else 1
        if self.at("#"):
            self.position += len(self.text[self.position :].partition("\n")[0])

    def read_operator(self) -> str:
        """A redirection comes without the number of its file descriptor."""
        ahead = self.text[self.position : self.position + 6]
        unnumbered = ahead.lstrip("0123456789")
        candidates = _OPERATORS if unnumbered == ahead else _REDIRECTIONS
        if not unnumbered.startswith(candidates) or unnumbered.startswith(("<(", ">(")):
            return ""
        operator = next(each for each in candidates if unnumbered.startswith(each))
        self.position += len(ahead) - len(unnumbered) + len(operator)
        return operator

    def read_list(self, depth: int, *, in_substitution: bool) -> None:
        command = Command()
        in_case_pattern = False
        while True:
            self.skip_gap()
            if self.position >= len(self.text):
                break
            if self.read_arithmetic(depth):
                continue
            start = self.position
            operator = self.read_operator()
            if operator == "\n":
                self.read_heredocs(depth, in_substitution=in_substitution)
            if not operator:
                self.substituted = None
                word = self.read_word(depth)
                command.substituted = self.substituted or command.substituted
                if SUBSTITUTED in word:
                    command.substitutions.append((word, self.substituted))
                if word == "esac":
                    in_case_pattern = False
                if command.argv[:1] == ["case"] and word == "in":
                    command, in_case_pattern = Command(), True
                elif command.argv == ["function"] or (command.argv in _BEFORE_A_BODY and word in _KEYWORDS):
                    command = Command()
                elif not in_case_pattern and (command.argv or word not in _KEYWORDS):
                    command.argv.append(word)
            elif in_case_pattern:
                in_case_pattern = operator != ")"
            elif command.argv[:1] == ["[["] and command.argv[-1] != "]]":
                command.argv.append(operator)
            elif "<" in operator or ">" in operator:
                self.read_redirect(self.text[start : self.position], command, depth)
            elif operator == "(" and self.take(r"[ \t]*+\)"):  # A function is being defined.
                command = Command()
            elif operator == "\n" and command.piped_from and not command.argv:
                pass  # A pipe goes on in the next line.
            else:
                self.finish(command)
                earlier, command = command, Command()
                in_case_pattern = operator.startswith((";;", ";&"))
                if operator in ("|", "|&"):
                    command.piped_from = earlier
                elif operator == "(":
                    self.read_subshell(depth)
                elif operator == ")" and in_substitution:
                    return
        self.finish(command)

    def finish(self, command: Command) -> None:
        if command.argv[:1] in (["for"], ["select"]):
            return
        if command.argv or command.writes or command.reads:
            self.found.append(command)

    def read_subshell(self, depth: int) -> None:
        if depth < MAX_DEPTH:
            self.found.append("(")
            self.read_list(depth + 1, in_substitution=True)
            self.found.append(")")

    def read_substitution(self, depth: int) -> str:
        """From its opening, `$(` or `<(`. A heredoc that was announced before it begins only after it."""
        self.position += 2
        start, waiting, self.heredocs = len(self.found), self.heredocs, []
        self.read_subshell(depth)
        self.heredocs = waiting + self.heredocs
        inside = self.found[start + 1 : -1]
        self.substituted = inside[0] if len(inside) == 1 and isinstance(inside[0], Command) else None
        return SUBSTITUTED

    def read_arithmetic(self, depth: int) -> bool:
        """`((a) | b)` is no arithmetic, but two subshells."""
        if not self.at("(("):
            return False
        expression = self.take(rf"\({_BALANCED}\)")
        self.expanded(expression, depth)
        return bool(expression)

    def read_redirect(self, numbered: str, command: Command, depth: int) -> None:
        operator = numbered.lstrip("0123456789")
        self.skip_gap()
        start = self.position
        target = self.read_word(depth)
        if not operator.startswith("<<"):
            command.redirections.append((numbered, target))
        if operator in ("<<", "<<-"):
            quoted = self.text[start : self.position] != target
            self.heredocs.append(_Heredoc(command, target, strips_tabs=operator == "<<-", expands=not quoted))
        elif operator == "<<<":
            command.stdin = target
        elif not target or (operator.endswith("&") and (target.isdigit() or target == "-")):
            return
        elif operator == "<":
            command.reads.append(target)
        elif ">" in operator:
            command.writes.append(target)

    def read_heredocs(self, depth: int, *, in_substitution: bool) -> None:
        waiting, self.heredocs = self.heredocs, []
        for heredoc in waiting:
            body = self.read_heredoc_body(heredoc, in_substitution=in_substitution)
            heredoc.command.stdin = self.expanded(body, depth) if heredoc.expands else body

    def read_heredoc_body(self, heredoc: _Heredoc, *, in_substitution: bool) -> str:
        lines = []
        while line := self.take(r"[^\n]*+\n?"):
            if heredoc.strips_tabs:
                line = line.lstrip("\t")
            if line.rstrip("\r\n") == heredoc.delimiter:
                break
            if in_substitution and line.startswith(f"{heredoc.delimiter})"):  # Bash lets `$(...)` close here.
                self.position -= len(line) - len(heredoc.delimiter)
                break
            lines.append(line)
        return "".join(lines)

    def expanded(self, text: str, depth: int) -> str:
        """Text in which substitutions run and quotes mean nothing, as in a heredoc."""
        if depth >= MAX_DEPTH or not any(char in text for char in "$`\\"):
            return text
        inner = _Scanner(text)
        parts = []
        while inner.position < len(text):
            if inner.at("\\"):
                parts.append(inner.read_escape(special="\\$`"))
            elif inner.at(("$", "`")):
                parts.append(inner.read_expansion(depth + 1, quoted=True))
            else:
                parts.append(inner.take(r"[^\\`$]++"))
        self.found += inner.found
        return "".join(parts)

    def read_word(self, depth: int) -> str:
        parts: list[str] = []
        while True:
            plain = self.take(_PLAIN)
            parts.append(plain)
            if self.at('"'):
                parts.append(self.read_double_quotes(depth))
            elif self.at("'"):
                parts.append(self.read_single_quotes())
            elif self.at("\\"):
                parts.append(self.read_escape(special=None))
            elif self.at(("$", "`")):
                parts.append(self.read_expansion(depth, quoted=False))
            elif self.at(("<(", ">(")):
                parts.append(self.read_substitution(depth))
            elif self.at("(") and plain.endswith("="):
                parts.append(self.read_array(depth))
            elif self.at("(") and plain.endswith(tuple("@*+?")) and (choices := self.take(_BALANCED)):
                parts.append(choices)  # An extended glob.
            else:
                return "".join(parts)

    def read_single_quotes(self) -> str:
        inside, closing, _ = self.text[self.position + 1 :].partition("'")
        self.position += 1 + len(inside) + len(closing)
        return inside

    def read_double_quotes(self, depth: int) -> str:
        self.position += 1
        parts = []
        while True:
            parts.append(self.take(_PLAIN_IN_QUOTES))
            if self.at("\\"):
                parts.append(self.read_escape(special='"\\$`'))
            elif self.at(("$", "`")):
                parts.append(self.read_expansion(depth, quoted=True))
            else:
                self.position += self.at('"')
                return "".join(parts)

    def read_escape(self, special: str | None) -> str:
        """The backslash stays, unless it escapes a special character. Outside quotes, all are."""
        escaped = self.text[self.position + 1 : self.position + 2]
        self.position += 1 + len(escaped)
        if escaped == "\n":
            return ""
        return escaped if special is None or escaped in special else f"\\{escaped}"

    def read_array(self, depth: int) -> str:
        self.position += 1
        words = []
        while depth < MAX_DEPTH:
            self.skip_gap()
            start = self.position
            if not self.take("\n"):
                words.append(self.read_word(depth + 1))
            if self.position == start:
                break
        self.position += self.at(")")
        return f"({' '.join(filter(None, words))})"

    def read_expansion(self, depth: int, *, quoted: bool) -> str:
        """From a `$` or a backtick."""
        if self.at("`"):
            return self.read_backticks(depth)
        self.position += 1
        if self.read_arithmetic(depth):
            return SUBSTITUTED
        if self.at("("):
            self.position -= 1
            return self.read_substitution(depth)
        if self.at("{") and depth < MAX_DEPTH:
            return "$" + self.read_braces(depth + 1, quoted=quoted)
        if self.at("'") and not quoted:
            return unescaped(self.take(r"'(?:[^'\\]|\\[\s\S])*+'?")[1:-1])
        return "" if self.at('"') and not quoted else "$"

    def read_braces(self, depth: int, *, quoted: bool) -> str:
        parts = []
        while True:
            parts.append(self.take(_PLAIN_IN_BRACES))
            if self.at('"'):
                parts.append(self.read_double_quotes(depth))
            elif self.at("'"):
                parts.append(self.take("'") if quoted else self.read_single_quotes())
            elif self.at("\\"):
                parts.append(self.read_escape(special=""))
            elif self.at(("$", "`")):
                parts.append(self.read_expansion(depth, quoted=quoted))
            else:
                return "".join(parts) + self.take("}")

    def read_backticks(self, depth: int) -> str:
        source = self.take(r"`(?:[^`\\]|\\[\s\S])*+`?")[1:].removesuffix("`")
        if depth < MAX_DEPTH:
            self.found += ["(", *scan(re.sub(r"\\([`\\$])", r"\1", source), depth + 1), ")"]
        return SUBSTITUTED
