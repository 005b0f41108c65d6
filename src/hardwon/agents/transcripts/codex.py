"""Codex: JSON Lines, a file for each agent. Its `response_item` records are the model's history."""

from __future__ import annotations

import re
import shlex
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
    parsed,
    records,
    texts_at,
    user_turn,
)
from hardwon.agents.transcripts.steps import (
    Damaged,
    Interrupted,
    Outcome,
    Step,
    ToolResult,
    ToolUse,
    words_among,
)

_DENIED = "blocked by PreToolUse hook: "
_EXIT_STATUS = re.compile(r'(?:^Process exited with code |^Exit code: |"exit_code":)(-?\d+)', re.MULTILINE)


def passages(source: Source) -> Iterator[Passage]:
    own_from = None
    for record in records(source.path):
        kind, item, ordinal = record.get("type"), record.get("payload"), record.get("ordinal")
        if not isinstance(item, dict):
            continue
        if kind == "session_meta" and own_from is None:
            if item.get("id") != (source.child or source.session):
                raise UnreadableError("the transcript that the client named is another agent's")
            own_from = item.get("subagent_history_start_ordinal") or 0
            yield Passage("agent_version", text_at(item, "cli_version"))
        elif isinstance(ordinal, int) and isinstance(own_from, int) and ordinal < own_from:
            continue  # A forked child starts with a copy of its parent's history.
        elif kind == "turn_context":
            yield Passage("model", text_at(item, "model"))
        elif kind == "response_item" and not any(list_at(record, "metadata", "compaction_output")):
            yield from _item(item, moment(record.get("timestamp")))


def _item(item: dict[str, Any], at: str | None) -> Iterator[Passage]:
    role, text = item.get("role"), "\n".join(texts_at(item, "content"))
    if role == "assistant":
        yield Passage("said", text, at)
    elif role == "developer":
        yield Passage("context", text, at)
    elif role == "user":
        kinds = list_at(item, "internal_chat_message_metadata_passthrough", "content_item_kinds")
        by_person = "user.text" in kinds if kinds else not text.startswith(("<", "# AGENTS.md"))
        yield from user_turn(text, at, by_person=by_person)
    for output in texts_at(item, "output"):
        yield Passage("context", output.partition(_DENIED)[2], at)


def steps(source: Source) -> Iterator[Step]:
    cwd = model = version = ""
    own_from = None
    for record in every_record(source.path):
        kind, item, ordinal = record.get("type"), record.get("payload"), record.get("ordinal")
        if not record:
            yield Damaged()
        if not isinstance(item, dict):
            continue
        if kind == "session_meta" and own_from is None:
            own_from = item.get("subagent_history_start_ordinal") or 0
            cwd, version = text_at(item, "cwd"), text_at(item, "cli_version")
        elif isinstance(ordinal, int) and isinstance(own_from, int) and ordinal < own_from:
            continue
        elif kind == "turn_context":
            cwd, model = text_at(item, "cwd") or cwd, text_at(item, "model")
        elif item.get("type") == "turn_aborted":
            yield Interrupted()
        elif item.get("type") in ("function_call", "custom_tool_call"):
            id, tool = text_at(item, "call_id"), text_at(item, "name")
            yield ToolUse(id, tool, _arguments(item), record.get("timestamp"), cwd, model, version)
        elif item.get("type") in ("function_call_output", "custom_tool_call_output"):
            output = "\n".join(texts_at(item, "output"))
            yield ToolResult(text_at(item, "call_id"), _outcome(output), output.split("Output:\n", 1)[-1])
        elif kind == "response_item" and not any(list_at(record, "metadata", "compaction_output")):
            yield from words_among(_item(item, moment(record.get("timestamp"))), text_at(item, "id"))


def _arguments(item: dict[str, Any]) -> Any:
    if item["type"] == "custom_tool_call":
        return text_at(item, "input")
    arguments = parsed(text_at(item, "arguments"))
    command = arguments.get("cmd") or arguments.get("command")
    return arguments | {"command": shlex.join(map(str, command)) if isinstance(command, list) else command}


def _outcome(output: str) -> Outcome:
    """The client's own lines come before the command's output."""
    heading = output.partition("Output:\n")[0]
    if status := _EXIT_STATUS.search(heading):
        return "ok" if status[1] == "0" else "failed"
    if _DENIED in heading:
        return "denied"
    if "rejected by user" in heading or "aborted by user" in heading:
        return "rejected"
    return "failed" if heading.startswith("apply_patch verification failed") else "ok"
