"""Gemini CLI."""

from __future__ import annotations

from hardwon.agents.clients import claude_format
from hardwon.agents.event import present, text_at
from hardwon.agents.tools import MCP_SERVER, changing, read_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from hardwon.agents.event import Answer, Event
    from hardwon.agents.settings.wiring import Programs, Wire
    from hardwon.agents.tools import Action

NAME = "gemini"
TITLE = "Gemini CLI"
PROGRAM = "gemini"
SIGNS = ("GEMINI.md", ".gemini/settings.json")
HOOKS = ".gemini/settings.json"
TRUST = "Start it in the repository's root, and trust the folder. With --skip-trust it runs no hook."
CANNOT = {
    "subagents": "their events look like the parent's, so they get lessons and guards but nobody is credited",
    "compaction": "no event tells of automatic compression; lessons come again only after /compress",
}
ELSEWHERE: Sequence[str] = ()
EVENTS = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "BeforeTool": "before_tool",
    "AfterTool": "after_tool",
    "PreCompress": "compacted",
    "AfterAgent": "stop",
    "SessionEnd": "end",
}
_DELEGATE = "invoke_agent"
TOOLS: Mapping[str, Action] = {
    "read_file": "read",
    "list_directory": "read",
    "grep_search": "read",
    "glob": "read",
    "write_file": "write",
    "replace": "write",
    "run_shell_command": "terminal",
}


def parse(payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
    event = claude_format.parse(NAME, EVENTS, payload, name)
    if event is None or (event.name == "compacted" and payload.get("trigger") != "manual"):
        return None  # `auto` comes before nearly every request, whether or not anything is compressed.
    if event.prompt.startswith("<hook_context>"):  # What a hook said at the start.
        event.set_prompt(event.prompt.partition("</hook_context>")[2].lstrip())
    if event.name == "stop":
        from hardwon.agents.clients.transcript_ends import peek_string

        event.model = peek_string(event.transcript, "model", last=True)
    tool, response = text_at(payload, "tool_name"), payload.get("tool_response")
    event.delegation = 0 if tool != _DELEGATE else 1 if event.name == "before_tool" else -1
    event.failed = isinstance(response, dict) and bool(response.get("error"))
    event.takes_context = event.name != "before_tool"
    event.start_may_be_owed = True
    action = TOOLS.get(tool)
    if server := text_at(payload, "mcp_context", "server_name"):
        action = "mcp" if server == MCP_SERVER else "unseen"
    read_tool(event, action, payload.get("tool_input"))
    return event


def render(event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
    specific = present(additionalContext=answer.context, tool_input=answer.arguments)
    return present(
        systemMessage=answer.notice,
        decision="deny" if answer.deny else answer.send_back and "block",
        reason=answer.deny or answer.send_back,
        hookSpecificOutput=specific and {"hookEventName": payload.get("hook_event_name"), **specific},
    )


def wires(programs: Programs) -> list[Wire]:
    from hardwon.agents.settings.wiring import TIMEOUT_SECONDS, hook_group

    hook = {
        "name": "hardwon",
        "command": programs.hook_command_for_own_shell(NAME),
        "timeout": TIMEOUT_SECONDS * 1000,
    }
    matchers = {
        "BeforeTool": f"^({'|'.join([*changing(TOOLS), _DELEGATE])}|mcp_.*)$",
        "AfterTool": f"^({'|'.join([*TOOLS, _DELEGATE])}|mcp_.*)$",
        "PreCompress": "manual",
    }
    hooks = [hook_group(HOOKS, kind, matchers.get(kind), hook) for kind in EVENTS]
    return [*hooks, programs.mcp_server(HOOKS)]
