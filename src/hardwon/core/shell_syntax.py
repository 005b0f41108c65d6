"""Cutting shell text into simple commands, whatever is wrong with it. The hook imports this."""

from __future__ import annotations

import re

MAX_DEPTH = 16
SUBSTITUTED = "$()"  # Stands in a word for output that only running the command would tell.

_GAP = r"(?:[ \t\r]|\\\n)*+(?:#[^\n]*+)?"
_OPERATOR = r"(?:\d{0,3}(?:<<<|<<-?|<>|>>|>\||[<>]&|[<>](?!\())|&>>?)|;;&?|;&|&&|\|[|&]?|[;&()\n]"
_PLAIN = r"[^ \t\r\n;&|()<>\\'\"`$]++"
_PLAIN_IN_QUOTES = r"[^\\\"`$]++"
_ARITHMETIC = r"\(\((?:[^()]|\([^()]*+\))*+\)\)"
_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "!", "{", "}")


class Command:
    """`folder` is where it runs, relative to where the line started; None if that cannot be told."""

    __slots__ = ("argv", "writes", "reads", "folder")

    def __init__(self) -> None:
        self.argv: list[str] = []
        self.writes: list[str] = []
        self.reads: list[str] = []
        self.folder: str | None = ""

    def __repr__(self) -> str:
        return f"Command({self.argv}, writes={self.writes}, reads={self.reads}, folder={self.folder!r})"


def scan(text: str, depth: int) -> list[Command | str]:
    """The commands in the order that they run, with "(" and ")" around those of a subshell."""
    scanner = _Scanner(text)
    scanner.read_list(depth, nested=False)
    return scanner.found


class _Scanner:
    __slots__ = ("text", "position", "found", "heredocs")

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.found: list[Command | str] = []
        self.heredocs: list[str] = []

    def take(self, pattern: str) -> str:
        match = re.compile(pattern).match(self.text, self.position)
        if not match:
            return ""
        self.position = match.end()
        return match[0]

    def read_list(self, depth: int, *, nested: bool) -> None:
        command = Command()
        in_case_pattern = False
        while True:
            self.take(_GAP)
            if self.position >= len(self.text):
                break
            if self.text.startswith("((", self.position) and self.take(_ARITHMETIC):
                continue
            operator = self.take(_OPERATOR)
            if operator == "\n":
                self.skip_heredocs()
            if not operator:
                word = self.read_word(depth)
                if word == "esac":
                    in_case_pattern = False
                if command.argv[:1] == ["case"] and word == "in":
                    command, in_case_pattern = Command(), True
                elif command.argv[:1] == ["function"] or (command.argv[:1] == ["for"] and word == "do"):
                    command = Command()
                elif not in_case_pattern and (command.argv or word not in _KEYWORDS):
                    command.argv.append(word)
            elif in_case_pattern:
                in_case_pattern = operator != ")"
            elif command.argv[:1] == ["[["] and command.argv[-1] != "]]" and operator != "\n":
                command.argv.append(operator)
            elif "<" in operator or ">" in operator:
                self.read_redirect(operator.lstrip("0123456789"), command, depth)
            elif operator == "(" and self.take(r"[ \t]*+\)"):  # A function is being defined.
                command = Command()
            else:
                self.finish(command)
                command = Command()
                in_case_pattern = operator.startswith((";;", ";&"))
                if operator == "(":
                    self.read_subshell(depth)
                elif operator == ")" and nested:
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
            self.read_list(depth + 1, nested=True)
            self.found.append(")")

    def read_redirect(self, operator: str, command: Command, depth: int) -> None:
        self.take(_GAP)
        target = self.read_word(depth)
        if operator in ("<<", "<<-"):
            self.heredocs.append(target)
        elif not target or (operator.endswith("&") and (target.isdigit() or target == "-")):
            return
        elif operator == "<":
            command.reads.append(target)
        elif ">" in operator:
            command.writes.append(target)

    def skip_heredocs(self) -> None:
        for delimiter in self.heredocs:
            while (line := self.take(r"[^\n]*+\n?")) and line.strip() != delimiter:
                pass
        self.heredocs.clear()

    def read_word(self, depth: int) -> str:
        parts: list[str] = []
        quoted = False
        while True:
            parts.append(self.take(_PLAIN_IN_QUOTES if quoted else _PLAIN))
            char = self.text[self.position : self.position + 1]
            if char == '"':
                self.position += 1
                quoted = not quoted
            elif char == "\\":
                escaped = self.take(r"\\[\s\S]?")[1:]
                kept = "\\" if quoted and escaped not in '"\\$`\n' else ""
                parts.append("" if escaped == "\n" else kept + escaped)
            elif char == "'":
                parts.append(self.take(r"'[^']*+'?")[1:].removesuffix("'"))
            elif char == "`":
                self.read_backticks(depth)
                parts.append(SUBSTITUTED)
            elif self.take(r"\$" + _ARITHMETIC):
                parts.append(SUBSTITUTED)
            elif self.take(r"[$<>]\("):
                self.read_subshell(depth)
                parts.append(SUBSTITUTED)
            elif char == "$":
                parts.append(self.read_dollar(quoted))
            elif char == "(" and parts[-1].endswith("=") and (array := self.take(r"\([^()]*+\)")):
                parts.append(array)
            else:
                return "".join(parts)

    def read_dollar(self, quoted: bool) -> str:
        if not quoted and (escapes := self.take(r"\$'(?:[^'\\]|\\[\s\S])*+'?")):
            meanings = {"n": "\n", "t": "\t", "'": "'", '"': '"', "\\": "\\"}
            return re.sub(r"\\(.)", lambda match: meanings.get(match[1], match[0]), escapes[2:-1])
        return self.take(r"\$(?:\{[^{}$`]*+\})?")

    def read_backticks(self, depth: int) -> None:
        source = self.take(r"`(?:[^`\\]|\\[\s\S])*+`?")[1:].removesuffix("`")
        if depth < MAX_DEPTH:
            self.found += ["(", *scan(re.sub(r"\\([`\\$])", r"\1", source), depth + 1), ")"]
