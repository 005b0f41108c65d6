"""Who is asking."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Actor:
    name: str
    is_agent: bool = False
    attempt: str | None = None
    mark: str | None = None  # The environment variable that showed an agent.
