"""Gemini CLI: JSON Lines, in which a message is written again when it changes. Subagents have other files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from hardwon.agents.event import text_at
from hardwon.agents.transcripts.passage import (
    Passage,
    Source,
    UnreadableError,
    every_record,
    list_at,
    moment,
    records,
    texts_at,
    user_turn,
)
from hardwon.agents.transcripts.steps import Damaged, Outcome, Said, Step, ToolResult, ToolUse, words_among

_OPEN, _CLOSE = "<hook_context>", "</hook_context>"
_NOTES = ("<session_context>", "<state_snapshot>")
_BLOCKED = "Tool execution blocked: "
_FAILED_COMMAND = re.compile(r"^Exit Code: [1-9]", re.MULTILINE)


def passages(source: Source) -> Iterator[Passage]:
    if source.child:
        raise UnreadableError("the client does not say which transcript is a subagent's")
    prompts: set[str] = set()
    for record in records(source.path):
        at = moment(record.get("timestamp"))
        if record.get("type") == "gemini":
            yield Passage("model", text_at(record, "model"))
            yield Passage("said", _spoken(record), at)
        elif record.get("type") == "user":
            yield from _tool_results(record, at)
            id = text_at(record, "id")
            yield from _prompt(record, at, by_person=id not in prompts)
            prompts.add(id)


def _tool_results(record: dict[str, Any], at: str | None) -> Iterator[Passage]:
    for part in list_at(record, "content"):
        output, error = (text_at(part, "functionResponse", "response", key) for key in ("output", "error"))
        if error.startswith(_BLOCKED):
            yield Passage("context", error, at)
        yield from (Passage("context", text.partition(_OPEN)[2], at) for text in (output, error))


def _prompt(record: dict[str, Any], at: str | None, *, by_person: bool) -> Iterator[Passage]:
    yield from (Passage("context", text.partition(_OPEN)[2], at) for text in texts_at(record, "content"))
    # `content` also has the files that a prompt mentions.
    texts = texts_at(record, "displayContent") or texts_at(record, "content")
    own = (text.rpartition(_CLOSE)[2] if text.startswith(_OPEN) else text for text in texts)
    text = "\n".join(own).strip()
    if not text.startswith(_NOTES):
        yield from user_turn(text, at, by_person=by_person)


def steps(source: Source) -> Iterator[Step]:
    prompts: set[str] = set()
    for record in () if source.child else every_record(source.path):
        id, time = text_at(record, "id"), record.get("timestamp")
        if not record:
            yield Damaged()
        elif record.get("type") == "user":
            yield from words_among(_prompt(record, moment(time), by_person=id not in prompts), id)
            prompts.add(id)
        elif record.get("type") == "gemini" and (text := _spoken(record)):
            yield Said(text)
        for call in list_at(record, "toolCalls"):
            if tool := text_at(call, "name"):
                yield ToolUse(
                    text_at(call, "id"), tool, call.get("args"), time, model=text_at(record, "model")
                )
                if call.get("status") in ("success", "error", "cancelled"):
                    yield _result(call)


def _spoken(record: dict[str, Any]) -> str:
    return "\n".join(texts_at([it for it in list_at(record, "content") if not list_at(it, "thought")]))


def _result(call: dict[str, Any]) -> ToolResult:
    output = "\n".join(
        text_at(part, "functionResponse", "response", "output")
        or text_at(part, "functionResponse", "response", "error")
        for part in list_at(call, "result")
    )
    shown = text_at(call, "resultDisplay", "originalContent") or None
    before = "" if output.startswith("Successfully created") else shown
    return ToolResult(text_at(call, "id"), _outcome(call["status"], output), output, before)


def _outcome(status: str, output: str) -> Outcome:
    if status == "cancelled":
        return "rejected"
    if output.startswith(_BLOCKED):
        return "denied"
    return "failed" if status == "error" or _FAILED_COMMAND.search(output) else "ok"
