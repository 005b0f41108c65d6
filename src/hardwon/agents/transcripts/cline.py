"""Cline: one JSON document for each agent, in the root session's folder."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hardwon.agents.event import text_at
from hardwon.agents.transcripts.passage import (
    Passage,
    Source,
    UnreadableError,
    list_at,
    moment,
    parsed,
    texts_at,
)
from hardwon.agents.transcripts.steps import Damaged, Step, ToolResult, ToolUse, blocks_of, words_among
from hardwon.core.errors import HardwonError
from hardwon.system import files

_MAX_BYTES = 64 * 1024 * 1024  # It can only be read whole.


def document_of(source: Source) -> dict[str, Any]:
    try:
        return parsed(files.read_bytes(source.path, _MAX_BYTES))
    except HardwonError:
        raise UnreadableError(f"the transcript is larger than {_MAX_BYTES >> 20} MB") from None


def passages(source: Source) -> Iterator[Passage]:
    document = document_of(source)
    yield Passage("agent_version", text_at(document, "origin", "version"))
    for message in list_at(document, "messages"):
        yield from _message(message)


def _message(message: Any) -> Iterator[Passage]:
    at = next(map(moment, list_at(message, "ts")), None)
    if text_at(message, "role") == "assistant":
        yield Passage("model", text_at(message, "modelInfo", "id"))
        yield Passage("said", "\n".join(texts_at(message, "content")), at)
    else:
        yield from _from_user(message, at)


def _from_user(message: Any, at: str | None) -> Iterator[Passage]:
    for text in texts_at(message, "content"):
        if text.startswith("<hook_context"):
            yield Passage("context", text, at)
        elif text.startswith("<user_input"):
            yield Passage("typed", text.partition(">")[2].rsplit("</user_input>", 1)[0].strip(), at)
    for block in list_at(message, "content"):
        if text_at(block, "type") == "tool_result" and block.get("is_error"):
            yield Passage("context", text_at(parsed(block.get("content")), "error"), at)


def steps(source: Source) -> Iterator[Step]:
    document = document_of(source)
    if "messages" not in document:
        yield Damaged()
    version = text_at(document, "origin", "version")
    for message in list_at(document, "messages"):
        yield from words_among(_message(message), text_at(message, "id"))
        time, model = next(iter(list_at(message, "ts")), None), text_at(message, "modelInfo", "id")
        for block in blocks_of(message, "tool_use"):
            id, tool = text_at(block, "id"), text_at(block, "name")
            yield ToolUse(id, tool, block.get("input"), time, model=model, agent_version=version)
        yield from map(_result, blocks_of(message, "tool_result"))


def _result(block: dict[str, Any]) -> ToolResult:
    """It has a part for each command or file, as an object or as JSON text."""
    parts = [part if isinstance(part, dict) else parsed(part) for part in list_at(block, "content")]
    output = "\n".join(text_at(part, "result") or text_at(part, "error") for part in parts)
    id = text_at(block, "tool_use_id")
    if block.get("is_error"):  # The tool did not run.
        return ToolResult(id, "denied", output)
    has_failed = any(part.get("success") is False for part in parts)
    before = "" if output.startswith("File created successfully") else None
    return ToolResult(id, "failed" if has_failed else "ok", output, before)
