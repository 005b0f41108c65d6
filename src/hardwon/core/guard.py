"""The guard record. The hook imports this, so it is a plain class."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    GuardType = Literal["regex", "ast", "command", "test"]
    GuardMode = Literal["warn", "block"]

TYPES: tuple[GuardType, ...] = ("regex", "ast", "command", "test")
MODES: tuple[GuardMode, ...] = ("warn", "block")


class Guard:
    __slots__ = ("type", "pattern", "language", "bad", "good", "mode")

    def __init__(
        self,
        type: GuardType,
        pattern: str,
        language: str | None = None,
        bad: str = "",
        good: str = "",
        mode: GuardMode = "warn",
    ) -> None:
        self.type = type
        self.pattern = pattern
        self.language = language
        self.bad = bad
        self.good = good
        self.mode = mode

    def to_dict(self) -> dict[str, Any]:
        language = {"language": self.language} if self.language else {}
        return {self.type: self.pattern, **language, "bad": self.bad, "good": self.good, "mode": self.mode}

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
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Guard) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.type, self.pattern))

    def __repr__(self) -> str:
        return f"Guard({self.to_dict()})"
