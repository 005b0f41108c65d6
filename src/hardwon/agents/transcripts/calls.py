"""The tool calls in a transcript, as the events that the hook would have seen before each."""

from __future__ import annotations

import shlex
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from hardwon.agents.clients import claude_code as claude_code_client
from hardwon.agents.clients import cline as cline_client
from hardwon.agents.clients import codex as codex_client
from hardwon.agents.clients import copilot as copilot_client
from hardwon.agents.clients import gemini as gemini_client
from hardwon.agents.clients import opencode as opencode_client
from hardwon.agents.event import Event, text_at
from hardwon.agents.tools import read_tool
from hardwon.agents.transcripts import cline, opencode
from hardwon.agents.transcripts.passage import Source, UnreadableError, list_at, moment, parsed, records

if TYPE_CHECKING:
    from hardwon.agents.tools import Action


class Call(NamedTuple):
    at: str | None
    event: Event  # With its `edits`, `commands` and `cwd`.


class _Stored(NamedTuple):
    id: str
    tool: str
    arguments: Any
    time: object
    cwd: str = ""


def calls(source: Source, cwd: str) -> Iterator[Call]:
    """Those that edit or run something, whether or not they were allowed. `cwd` serves where none is stored."""
    reader, tools = _CLIENTS[source.agent]
    seen = set()
    try:
        for stored in reader(source):
            if stored.id and stored.id in seen:  # Gemini CLI writes a message again when it changes.
                continue
            seen.add(stored.id)
            event = Event("before_tool", source.agent, source.session, stored.cwd or cwd)
            read_tool(event, tools.get(stored.tool), stored.arguments)
            if event.edits or event.commands:
                yield Call(moment(stored.time), event)
    except (OSError, sqlite3.Error) as error:
        raise UnreadableError(f"the transcript cannot be read: {error}") from None


def _tool_uses(message: Any, time: object, cwd: str = "") -> Iterator[_Stored]:
    for block in list_at(message, "content"):
        if text_at(block, "type") == "tool_use":
            yield _Stored(text_at(block, "id"), text_at(block, "name"), block.get("input"), time, cwd)


def _of_claude_code(source: Source) -> Iterator[_Stored]:
    for record in records(source.path, holding=b'"tool_use"'):
        yield from _tool_uses(record.get("message"), record.get("timestamp"), text_at(record, "cwd"))


def _of_cline(source: Source) -> Iterator[_Stored]:
    for message in list_at(cline.document_of(source), "messages"):
        yield from _tool_uses(message, next(iter(list_at(message, "ts")), None))


def _of_codex(source: Source) -> Iterator[_Stored]:
    cwd = ""
    for record in records(source.path):
        item, time = record.get("payload"), record.get("timestamp")
        cwd = text_at(item, "cwd") or cwd
        id, tool = text_at(item, "call_id"), text_at(item, "name")
        if text_at(item, "type") == "custom_tool_call":
            yield _Stored(id, tool, text_at(item, "input"), time, cwd)
        elif text_at(item, "type") == "function_call":
            arguments = parsed(text_at(item, "arguments"))
            command = arguments.get("cmd") or arguments.get("command")
            line = shlex.join(map(str, command)) if isinstance(command, list) else command
            yield _Stored(id, tool, arguments | {"command": line}, time, cwd)


def _of_copilot(source: Source) -> Iterator[_Stored]:
    for record in records(source.path, holding=b'"tool.execution_start"'):
        data = record.get("data")
        is_own = record.get("agentId") == source.child
        if record.get("type") == "tool.execution_start" and is_own and isinstance(data, dict):
            id, tool = text_at(data, "toolCallId"), text_at(data, "toolName")
            yield _Stored(id, tool, data.get("arguments"), record.get("timestamp"))


def _of_gemini(source: Source) -> Iterator[_Stored]:
    for record in () if source.child else records(source.path, holding=b'"toolCalls"'):
        for call in list_at(record, "toolCalls"):
            if tool := text_at(call, "name"):
                yield _Stored(text_at(call, "id"), tool, call.get("args"), record.get("timestamp"))


def _of_opencode(source: Source) -> Iterator[_Stored]:
    for part, created in opencode.parts_of(source):
        state = part.get("state")
        if part.get("type") == "tool" and isinstance(state, dict):
            yield _Stored(text_at(part, "callID"), text_at(part, "tool"), state.get("input"), created)


# Codex calls each of these `Bash` to its hooks.
_CODEX_SHELLS: dict[str, Action] = {"exec_command": "terminal", "shell_command": "terminal", "shell": "shell"}
_CLIENTS: dict[str, tuple[Callable[[Source], Iterator[_Stored]], Mapping[str, Action]]] = {
    "claude-code": (_of_claude_code, claude_code_client.TOOLS),
    "cline": (_of_cline, cline_client.TOOLS),
    "codex": (_of_codex, {**codex_client.TOOLS, **_CODEX_SHELLS}),
    "copilot": (_of_copilot, copilot_client.TOOLS),
    "gemini": (_of_gemini, gemini_client.TOOLS),
    "opencode": (_of_opencode, opencode_client.TOOLS),
}
