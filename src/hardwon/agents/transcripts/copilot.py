"""Copilot CLI: one JSON Lines file for a parent and its children, whose events have an `agentId`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hardwon.agents.event import text_at
from hardwon.agents.transcripts.passage import FENCE, Passage, Source, every_record, list_at, moment, records
from hardwon.agents.transcripts.steps import (
    Damaged,
    Interrupted,
    Outcome,
    Said,
    Step,
    ToolResult,
    ToolUse,
    Typed,
)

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
            if _is_typed(data):
                yield Passage("typed", text_at(data, "content").strip(), at)
        elif kind == "tool.execution_complete":
            result = text_at(data, "result", "content") or text_at(data, "error", "message")
            denied = text_at(data, "error", "code") == "denied"
            yield Passage("context", result if denied else result.partition(_AFTER_TOOL)[2], at)


def _is_typed(message: Any) -> bool:
    return text_at(message, "source") in ("", "user") and f"<{FENCE}>" not in text_at(message, "content")


def steps(source: Source) -> Iterator[Step]:
    """A parent's has its children's calls too."""
    cwd = version = ""
    for record in every_record(source.path):
        kind, data, time = record.get("type"), record.get("data"), record.get("timestamp")
        child = text_at(record, "agentId") or None
        if not record:
            yield Damaged()
        elif kind == "session.start":
            cwd, version = text_at(data, "context", "cwd"), text_at(data, "copilotVersion")
        elif not isinstance(data, dict) or source.child not in (None, child):
            continue
        elif kind == "tool.execution_start":
            id, tool, model = (text_at(data, key) for key in ("toolCallId", "toolName", "model"))
            yield ToolUse(id, tool, data.get("arguments"), time, cwd, model, version, child)
        elif kind == "tool.execution_complete":
            output = text_at(data, "result", "content") or text_at(data, "error", "message")
            before = "" if output.startswith("Created file ") else None
            yield ToolResult(text_at(data, "toolCallId"), _outcome(data), output, before)
        elif child:
            continue
        elif kind == "abort":
            yield Interrupted()
        elif kind == "assistant.message" and text_at(data, "content"):
            yield Said(data["content"])
        elif kind == "user.message" and _is_typed(data) and text_at(data, "content").strip():
            yield Typed(text_at(record, "id"), moment(time), data["content"].strip())


def _outcome(data: dict[str, Any]) -> Outcome:
    code = text_at(data, "error", "code")
    if code == "denied":
        return "denied"
    if code == "rejected":
        return "rejected"
    return (
        "failed" if data.get("success") is False or any(list_at(data, "shellExecution", "exitCode")) else "ok"
    )
