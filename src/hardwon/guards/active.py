"""A guard that is ready to run, and what it finds. The hook imports this."""

from __future__ import annotations

from hardwon.core import quick_json
from hardwon.core.guard import Guard
from hardwon.core.paths import applies
from hardwon.guards.languages import grammar_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hardwon.core.changes import Match
    from hardwon.core.guard import GuardType
    from hardwon.store.index.reader import Index


class ActiveGuard:
    __slots__ = (
        "lesson",
        "version",
        "name",
        "guard",
        "globs",
        "literals",
        "rule",
        "targets",
        "occasion_literals",
    )

    def __init__(
        self,
        lesson: str,
        version: str,
        name: str | None,
        guard: Guard,
        globs: Sequence[str],
        literals: Sequence[str],
        rule: dict[str, Any] | None,
        targets: Sequence[str] = (),
        occasion_literals: Sequence[str] = (),
    ) -> None:
        self.lesson = lesson
        self.version = version
        self.name = name
        self.guard = guard
        self.globs = globs
        self.literals = literals  # Case-folded. A text with none of them cannot match.
        self.rule = rule  # For ast-grep.
        self.targets = targets  # Where the pattern is a glob: that glob, brace-free.
        self.occasion_literals = occasion_literals

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__} | {"guard": self.guard.to_dict()}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> ActiveGuard:
        values: dict[str, Any] = {**data, "guard": Guard.from_dict(data["guard"])}
        return cls(**values)

    def covers(self, path: str) -> bool:
        return in_scope(self.guard.type, self.guard.language, self.globs, path)

    def could_match(self, folded: str) -> bool:
        return not self.literals or any(literal in folded for literal in self.literals)


class Hit:
    __slots__ = ("active", "path", "line", "text", "waiver", "waived", "request", "matches", "file_lines")

    def __init__(self, active: ActiveGuard, path: str, line: int, text: str, waiver: str | None) -> None:
        self.active = active
        self.path = path
        self.line = line  # From 1.
        self.text = text  # That whole line.
        self.waiver = waiver  # The reason that an allow comment gives.
        self.waived = waiver is not None
        self.request: str | None = None  # The inbox item that the waiver waits in.
        self.matches: list[Match] = []  # The new ones that begin on the line. A command or a test has none.
        self.file_lines: list[str] = []

    @property
    def fingerprints(self) -> list[str]:
        from hardwon.core.fingerprints import fingerprint

        return [fingerprint(self.file_lines, match) for match in self.matches]


class Verdict:
    __slots__ = ("hits", "failed", "skipped")

    def __init__(self) -> None:
        self.hits: list[Hit] = []
        self.failed: list[tuple[ActiveGuard, str]] = []  # It crashed; with the cause.
        self.skipped: list[tuple[ActiveGuard, str]] = []  # It could not look; with the cause.

    def add(self, other: Verdict) -> None:
        self.hits += other.hits
        self.failed += other.failed
        self.skipped += other.skipped

    @property
    def standing(self) -> list[Hit]:
        return [hit for hit in self.hits if not hit.waived]


def in_scope(type: GuardType, language: str | None, globs: Sequence[str], path: str) -> bool:
    # Lessons and reviews hold the bad examples themselves.
    judges_files = type in ("regex", "ast") and not path.startswith(".hardwon/")
    return judges_files and (not language or bool(grammar_for(language, path))) and applies(globs, path)


def guards_in_force(index: Index) -> list[ActiveGuard]:
    return [ActiveGuard.from_dict(index.guard_spec(row[0])) for row in index.guard_rows()]


def guards_of_type(index: Index, type: GuardType) -> list[ActiveGuard]:
    return [ActiveGuard.from_dict(index.guard_spec(row[0])) for row in index.guard_rows(of_type=type)]


def guards_on(index: Index, path: str, text: str | None) -> tuple[int, list[ActiveGuard]]:
    """How many guards cover the path, and those of them that the text could set off."""
    folded = None if text is None else text.casefold()
    scopes: dict[tuple[str, ...], bool] = {}
    covering, armed = 0, []
    for row, globs, type, guard_language, literals in index.guard_rows(path):
        key = (globs, type, guard_language)
        if key not in scopes:
            scopes[key] = in_scope(type, guard_language, quick_json.loads(globs), path)
        covering += scopes[key]
        if scopes[key] and (folded is None or any(literal in folded for literal in literals.split("\n"))):
            armed.append(ActiveGuard.from_dict(index.guard_spec(row)))
    return covering, armed
