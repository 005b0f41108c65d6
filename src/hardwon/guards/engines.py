"""RE2 and ast-grep. The hook imports this, and each engine is loaded only when it is first needed."""

from __future__ import annotations

import sys
import time

from hardwon.core.errors import GuardError
from hardwon.core.text import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ast_grep_py import SgNode

    from hardwon.core.changes import Match
    from hardwon.core.guard import Guard

MAX_MATCHES = 10_000
MAX_MATCHED_CHARS = 16_000_000  # Nested matches hold each other's text.
MAX_SECONDS = 2  # One search is linear, but `a*b|a` reads to the file's end for every match.


def regex_matches(pattern: str, text: str, *, by_line: bool = False) -> list[Match]:
    """`^` and `$` match at each line. With `by_line`, no match reaches into the next."""
    compiled = _compiled(pattern, by_line=by_line)
    matches: list[Match] = []
    line = position = 0
    deadline = time.thread_time() + MAX_SECONDS
    for found in compiled.finditer(text):
        if time.thread_time() > deadline:
            raise GuardError(f"It takes more than {MAX_SECONDS} seconds on this file.", "Narrow it.")
        # `^\s*x` also takes in the blank lines above x.
        matched = found.group().strip() or found.group()
        start = found.start() + found.group().index(matched)
        line += text.count("\n", position, start)
        position = start
        matches.append((line, line + matched.count("\n", 0, len(matched) - 1), matched))
        _check_count(len(matches))
    return matches


def guard_matches(guard: Guard, text: str) -> list[Match]:
    """A regex guard's matches, without those on whose lines its `unless` matches."""
    matches = regex_matches(guard.pattern, text)
    if not guard.unless or not matches:
        return matches
    lines = text.split("\n")
    spans = {(first, last) for first, last, _ in matches}
    excused = {(first, last) for first, last in spans if excuses(guard, "\n".join(lines[first : last + 1]))}
    return [match for match in matches if match[:2] not in excused]


def excuses(guard: Guard, text: str) -> bool:
    """Whether the guard's `unless` matches anywhere in the text."""
    if not guard.unless:
        return False
    flags = "(?s)" if guard.verbatim else ""
    return bool(_compiled(guard.unless, flags=flags, what="the pattern of `unless`").search(text))


def matches_from_start(pattern: str, text: str) -> bool:
    """Here `.` also matches a line break."""
    return bool(_compiled(pattern, flags="(?s)").match(text))


def _compiled(pattern: str, *, by_line: bool = False, flags: str = "", what: str = "the pattern") -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.never_nl = by_line
    try:
        return re2.compile(f"(?m){flags}{pattern}", options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise GuardError(
            f"RE2 cannot read {what}: {shorten(str(cause).replace(f'(?m){flags}', '', 1), 200)}.",
            "Mend it; RE2 has no look-around and no back-references.",
        ) from None


def _ast_grep() -> Any:
    """Its compiled module alone. The package around it only declares types, at five times the cost."""
    name = "ast_grep_py.ast_grep_py"
    if name not in sys.modules:
        from _frozen_importlib_external import PathFinder  # `importlib.machinery`, without its imports.

        package = PathFinder.find_spec("ast_grep_py")
        spec = package and PathFinder.find_spec(name, package.submodule_search_locations)
        if not (spec and spec.loader and (module := spec.loader.create_module(spec))):
            return __import__("ast_grep_py")
        spec.loader.exec_module(module)
        sys.modules[name] = module
    return sys.modules[name]


class Tree:
    """One parse, for any number of rules."""

    def __init__(self, text: str, language: str) -> None:
        self.root: SgNode = _ast_grep().SgRoot(text, language).root()

    def nodes(self, config: dict[str, Any]) -> list[SgNode]:
        try:
            return self.root.find_all(config)  # type: ignore[call-overload,no-any-return]
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A Rust panic is no Exception.
            cause = shorten(str(error).partition("Stack backtrace")[0], 300).rstrip(".")
            raise GuardError(f"ast-grep cannot use the pattern: {cause}.", "Mend it.") from None

    def matches(self, config: dict[str, Any]) -> list[Match]:
        return _spans(self.nodes(config))

    def matches_of_each(self, configs: Sequence[dict[str, Any]]) -> list[list[Match]]:
        """One walk of the tree finds the nodes for all plain rules."""
        plain = [config["rule"] for config in configs if len(config) == 1]
        if len(plain) < 2:
            return [self.matches(config) for config in configs]
        nodes = self.nodes({"rule": {"any": plain}})
        return [
            _spans([node for node in nodes if node.matches(**config["rule"])])
            if len(config) == 1
            else self.matches(config)
            for config in configs
        ]

    def broken_parts(self) -> list[str]:
        return [node.text() for node in self.nodes({"rule": {"kind": "ERROR"}})]


def _spans(nodes: list[SgNode]) -> list[Match]:
    _check_count(len(nodes))
    spans = []
    room = MAX_MATCHED_CHARS
    for node in nodes:
        line, text = node.range().start.line, node.text()
        if (room := room - len(text)) < 0:
            raise GuardError("Its matches nest too deeply in this file.", "Narrow it.")
        spans.append((line, line + text.rstrip().count("\n"), text))
    return spans


def _check_count(count: int) -> None:
    if count > MAX_MATCHES:
        raise GuardError(f"It matches more than {MAX_MATCHES:,} times in one file.", "Narrow it.")
