"""Copilot CLI: one JSON Lines file for a parent and its children, whose events have an `agentId`."""

from __future__ import annotations

from collections.abc import Iterator

from hardwon.agents.event import text_at
from hardwon.agents.transcripts.passage import FENCE, Passage, Source, moment, records

# Of these it keeps only the hook's raw output, which does not show what the model was given.
UNSTORED = ("start", "guard")
_AFTER_TOOL = "Additional guidance from postToolUse"


def passages(source: Source) -> Iterator[Passage]:
    for record in records(source.path):
        kind, data, at = record.get("type"), record.get("data"), moment(record.get("timestamp"))
        if kind == "session.start":
            yield Passage("agent_version", text_at(data, "copilotVersion"))
        elif record.get("agentId") != source.child:
            continue
        elif kind == "assistant.message":
            yield Passage("model", text_at(data, "model"))
            yield Passage("said", text_at(data, "content"), at)
        elif kind == "user.message":
            yield Passage("context", text_at(data, "transformedContent"), at)
            if text_at(data, "source") in ("", "user") and f"<{FENCE}>" not in text_at(data, "content"):
                yield Passage("typed", text_at(data, "content").strip(), at)
        elif kind == "tool.execution_complete":
            result = text_at(data, "result", "content") or text_at(data, "error", "message")
            denied = text_at(data, "error", "code") == "denied"
            yield Passage("context", result if denied else result.partition(_AFTER_TOOL)[2], at)
