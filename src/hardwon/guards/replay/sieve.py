"""Which past changes are worth parsing. Parsing all of them costs ten times the rest of a replay."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from hardwon.guards import literals
from hardwon.guards.active import ActiveGuard
from hardwon.guards.judge import judge
from hardwon.guards.replay.hunks import Hunk

CONTEXT = 12  # Lines. A change further than this from the guard's literal is not judged.
_HEADER = re.compile(rb"-(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?")
_CALL = re.compile(r"([\w.$]+)\(.*\)")
_CLOSING = b")]}"
_ACROSS_LINES = re.compile(r"\\n|\(\?[a-zA-Z]*s|\\s\\S|\[\^")
_RELATIONS = re.compile(r"\b(?:follows|precedes|inside|matches)\"?:")


def reaches_far(active: ActiveGuard) -> bool:
    """Whether a match can depend on text well outside itself, or span many lines."""
    return bool((_RELATIONS if active.rule else _ACROSS_LINES).search(active.guard.pattern))


class Sieve:
    def __init__(self, active: ActiveGuard) -> None:
        words = literals.of_rule(_without_regexes(active.rule["rule"])) if active.rule else []
        callee = callee_of(active)
        words = [callee] if callee else words
        needles = words or active.literals
        if not active.literals or not all(map(str.isascii, needles)):  # Bytes fold the case of ASCII alone.
            needles, words = [""], []
        self._needles = [needle.encode() for needle in needles]
        either = b"|".join(map(re.escape, self._needles))
        around = (rb"\b(?:%s)\s*\(" if callee else rb"\b(?:%s)\b") if words else b"%s"
        self._literal = re.compile(around % either)
        self._far_reaching = reaches_far(active)
        self._active = active
        self._about_a_call = bool(words and callee)

    def may_hold(self, diff: bytes) -> bool:
        folded = diff.lower()
        return any(needle in folded for needle in self._needles)

    def may_add_a_match(self, path: str, patch: bytes) -> bool:
        """Whether a changed line holds the literal, or is part of one construct with a line that does."""
        for hunk in patch.split(b"\n@@ ")[1:]:
            if not self.may_hold(hunk):
                continue
            lines = [line for line in hunk.split(b"\n")[1:] if line[1:].strip()]
            for at, line in enumerate(lines):
                if line[:1] == b"-" or not self._literal.search(line.lower(), 1):
                    continue
                if self._far_reaching or (
                    is_disturbed(lines, at) and not self._plainly_silent(path, lines, at)
                ):
                    return True
        return False

    def _plainly_silent(self, path: str, lines: list[bytes], at: int) -> bool:
        """A whole call reads the same wherever it stands. Any doubt, and the file decides."""
        code = _whole_brackets(lines[at:]) if self._about_a_call else None
        if code is None or code.startswith((".", "?.", ")", "]")):
            return False
        if self._active.guard.language == "go":
            code = f"func _() {{\n{code}\n}}"
        verdict = judge([self._active], path, "", code)
        return not (verdict.hits or verdict.failed or verdict.skipped)


def _whole_brackets(lines: list[bytes]) -> str | None:
    """From the first line, as it is after the change, until its brackets close."""
    filtered, depth = [], 0
    for line in lines:
        if line[:1] != b"-":
            filtered.append(line[1:])
            depth += line.count(b"(") - line.count(b")")
            if depth <= 0:
                return b"\n".join(filtered).decode(errors="replace").strip()
    return None


def callee_of(active: ActiveGuard) -> str | None:
    """For a guard that matches nothing but calls of one name, that name."""
    pattern = (active.rule or {}).get("rule", {}).get("pattern", active.guard.pattern)
    code = pattern.get("context", "").removeprefix("var _ = ") if isinstance(pattern, dict) else pattern
    call = _CALL.fullmatch(code) if active.rule else None
    name = call[1].rpartition(".")[2].casefold() if call else ""
    return name if name.isidentifier() else None


def is_disturbed(lines: list[bytes], at: int) -> bool:
    return any(line[:1] in b"+-" for line in _construct(lines, at))


def _construct(lines: list[bytes], at: int) -> Iterator[bytes]:
    """A line of a hunk, those indented under it, and those that it continues."""
    depth = _depth(lines[at])
    yield lines[at]
    if at and b"hardwon:" in lines[at - 1]:  # A waiver may come or go.
        yield lines[at - 1]
    for line in lines[at + 1 :]:
        if _depth(line) <= depth and line[1:].lstrip()[:1] not in b"." + _CLOSING:
            break
        if _depth(line) < depth:
            break
        yield line
    for line in reversed(lines[:at]):
        if not line.rstrip().endswith((b"(", b"[", b",", b"({", b"\\")):
            break
        yield line


def _depth(line: bytes) -> int:
    return len(line[1:]) - len(line[1:].lstrip())


def _without_regexes(rule: Any) -> Any:
    """What is left names whole words."""
    if isinstance(rule, list):
        return [_without_regexes(part) for part in rule]
    if isinstance(rule, dict):
        return {key: _without_regexes(part) for key, part in rule.items() if key != "regex"}
    return rule


def hunks_of(patch: bytes) -> list[Hunk]:
    """Each run of changed lines, without its context."""
    found: list[Hunk] = []
    for hunk in patch.split(b"\n@@ ")[1:]:
        header, *lines = hunk.split(b"\n")
        numbers = _HEADER.match(header)
        assert numbers
        old, new = (int(numbers[n]) - (numbers[n + 1] != b"0") for n in (1, 3))
        signs = b"".join(line[:1] for line in lines).replace(b"\\", b"")
        for run in re.findall(rb" +|[-+]+", signs):
            old_end, new_end = old + len(run) - run.count(b"+"), new + len(run) - run.count(b"-")
            if run[:1] != b" ":
                found.append((old, old_end, new, new_end))
            old, new = old_end, new_end
    return found
