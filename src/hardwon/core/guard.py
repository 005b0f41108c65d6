"""The guard record. The hook imports this, so it is a plain class.

| Type | `pattern` is | The mistake | `bad` and `good` are |
|---|---|---|---|
| regex, ast | A pattern on code | A write adds a match | Code |
| command | A pattern on commands | A shell call matches | Shell lines |
| test | A test | It fails | |
| path | A glob | The agent itself edits, creates or deletes such a file | Paths |
| run | A pattern on commands | A file in the lesson's paths changed, and no such command has run since | Shell lines |
| change | A glob | A file in the lesson's paths changed, and no such file did | Paths |

`run` and `change` are duties. There the good example matches the pattern, since it does the duty.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    GuardType = Literal["regex", "ast", "command", "test", "path", "run", "change"]
    GuardMode = Literal["warn", "block"]
    Due = Literal["stop", "commit", "push"]

TYPES: tuple[GuardType, ...] = ("regex", "ast", "command", "test", "path", "run", "change")
DUTIES: tuple[GuardType, ...] = ("run", "change")
MODES: tuple[GuardMode, ...] = ("warn", "block")
DUES: tuple[Due, ...] = ("stop", "commit", "push")
FORMAT = 2  # The highest that this release reads. See `Guard.format`.
_TYPES_OF_FORMAT_1 = ("regex", "ast", "command", "test")
# An example that a proof needs and the rule does not give. It is never shown, since it would read as advice.
STAND_IN = "anything_else"
# The keys that only some types take.
OPTIONS: dict[str, tuple[GuardType, ...]] = {
    "unless": ("regex", "command", "path"),
    "due": DUTIES,
    "new_files": ("path",),
    "verbatim": ("command",),
    "occasion": ("regex", "ast", "command"),
}


class Guard:
    __slots__ = (
        "type",
        "pattern",
        "language",
        "bad",
        "good",
        "mode",
        "unless",
        "due",
        "new_files",
        "verbatim",
        "occasion",
    )

    def __init__(
        self,
        type: GuardType,
        pattern: str,
        language: str | None = None,
        bad: str = "",
        good: str = "",
        mode: GuardMode = "warn",
        *,
        unless: str | None = None,
        due: Due = "stop",
        new_files: bool = False,
        verbatim: bool = False,
        occasion: str | None = None,
    ) -> None:
        self.type = type
        self.pattern = pattern
        self.language = language
        self.bad = bad
        self.good = good
        self.mode = mode
        self.unless = unless  # An RE2 pattern that excuses a match: on its lines, its command or its path.
        self.due = due  # When a duty must have been done.
        self.new_files = new_files  # Only creating such a file is the mistake.
        self.verbatim = verbatim  # The pattern also sees quoted arguments and redirections.
        self.occasion = occasion  # An RE2 pattern. The rule applied only where the work matched it.

    @property
    def is_duty(self) -> bool:
        return self.type in DUTIES

    @property
    def examples(self) -> tuple[str, str]:
        """The bad and the good one, to show. A stand-in is empty."""
        return ("" if self.bad == STAND_IN else self.bad), ("" if self.good == STAND_IN else self.good)

    @property
    def format(self) -> int:
        """The lowest that can hold it. A reader of a lower one would refuse it, or overlook an option."""
        is_plain = self.type in _TYPES_OF_FORMAT_1 and not (self.unless or self.verbatim or self.occasion)
        return 1 if is_plain else 2

    def to_dict(self) -> dict[str, Any]:
        """A key that has its default is left out, so that a new key changes no lesson's version."""
        chosen = {
            "language": self.language,
            "unless": self.unless,
            "due": self.due if self.is_duty else None,
            "new_files": self.new_files,
            "verbatim": self.verbatim,
            "occasion": self.occasion,
        }
        options = {name: value for name, value in chosen.items() if value}
        return {self.type: self.pattern, **options, "bad": self.bad, "good": self.good, "mode": self.mode}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Guard:
        type = next(name for name in TYPES if name in data)
        return cls(
            type,
            data[type],
            data.get("language"),
            data.get("bad", ""),
            data.get("good", ""),
            data.get("mode", "warn"),
            unless=data.get("unless"),
            due=data.get("due", "stop"),
            new_files=data.get("new_files", False),
            verbatim=data.get("verbatim", False),
            occasion=data.get("occasion"),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Guard) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.type, self.pattern))

    def __repr__(self) -> str:
        return f"Guard({self.to_dict()})"
