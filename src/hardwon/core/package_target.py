"""Whom a package is for. The hook imports this, so it is a plain class."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

CHANNELS = ("hook", "block", "skill-folder", "plugin")


class Target:
    """An empty part leaves nobody out. `agents` has each agent's lowest version, or None for any."""

    __slots__ = ("agents", "workflows", "repositories", "channels")

    def __init__(
        self,
        agents: Mapping[str, str | None] | None = None,
        workflows: Sequence[str] = (),
        repositories: Sequence[str] = (),
        channels: Sequence[str] = (),
    ) -> None:
        self.agents = dict(sorted((agents or {}).items()))
        self.workflows = sorted(set(workflows))
        self.repositories = sorted(set(repositories))  # As `repository_key` gives them.
        self.channels = sorted(set(channels))

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Target:
        return cls(*(data[name] for name in cls.__slots__))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Target) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"Target({self.to_dict()})"

    # Each of these gives the reason for leaving one out, or None.

    def excludes_agent(self, agent: str, version: str | None) -> str | None:
        if self.agents and agent not in self.agents:
            return f"it is for {', '.join(self.agents)}"
        lowest = self.agents.get(agent)
        if lowest and not _numbers(version or ""):
            return f"it needs {agent} {lowest} or later, and the version here is unknown"
        if lowest and _numbers(version or "") < _numbers(lowest):
            return f"it needs {agent} {lowest} or later"
        return None

    def excludes_workflow(self, workflow: str | None) -> str | None:
        return _outside("the workflow", workflow, self.workflows)

    def excludes_repository(self, key: str | None) -> str | None:
        return _outside("the repository", key, self.repositories)

    def excludes_channel(self, channel: str) -> str | None:
        return _outside("the channel", channel, self.channels)


def _outside(what: str, value: str | None, allowed: Sequence[str]) -> str | None:
    return f"it is for {what} {' or '.join(allowed)}" if allowed and value not in allowed else None


def _numbers(version: str) -> list[int]:
    """The first dotted number in what a client prints, such as `codex-cli 0.46.0`. 2.1 equals 2.1.0."""
    words = "".join(it if it in "0123456789." else " " for it in version[:200]).split()
    found = next((word for word in words if word.strip(".")), "")
    numbers = [int(part) for part in found.split(".") if part]
    while numbers[1:] and not numbers[-1]:
        numbers.pop()
    return numbers
