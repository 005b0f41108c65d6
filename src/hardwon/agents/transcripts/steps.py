"""An attempt as it went: what the person typed, and what the agent said and did. Each client's `steps` yields these."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from hardwon.agents.event import text_at
from hardwon.agents.transcripts.passage import Passage, list_at

# A person `rejected` the call; a hook or a permission rule `denied` it. `unknown`: no result is stored.
Outcome = Literal["ok", "failed", "rejected", "denied", "unknown"]
# `meanwhile` is while the agent worked. `queued` is the same, from a record that another may repeat.
Occasion = Literal["turn", "rejection", "answer", "meanwhile", "queued"]


class ToolUse(NamedTuple):
    id: str
    tool: str
    arguments: Any
    time: object  # As the client stores it.
    cwd: str = ""
    model: str = ""
    agent_version: str = ""
    child: str | None = None  # A subagent whose calls are nested in its parent's transcript.


class ToolResult(NamedTuple):
    id: str
    outcome: Outcome
    output: str = ""
    before: str | None = None  # The whole file before an edit: empty if the edit created it.


class Said(NamedTuple):
    text: str


class Typed(NamedTuple):
    id: str
    at: str | None
    text: str
    occasion: Occasion = "turn"


class Interrupted(NamedTuple):
    """The person stopped the agent."""


class Damaged(NamedTuple):
    """A line that is not JSON or is huge, or a whole file in a format that we do not know."""


Step = ToolUse | ToolResult | Said | Typed | Interrupted | Damaged


def words_among(passages: Iterator[Passage], id: str) -> Iterator[Step]:
    """What was said or typed in the passages of one record."""
    for passage in passages:
        if passage.kind == "typed" and passage.text:
            yield Typed(id or passage.at or "", passage.at, passage.text)
        elif passage.kind == "said" and passage.text:
            yield Said(passage.text)


def blocks_of(message: Any, kind: str) -> list[dict[str, Any]]:
    return [block for block in list_at(message, "content") if text_at(block, "type") == kind]
