"""Cursor, built from its documentation: no test runs the client itself."""

from __future__ import annotations

from hardwon.agents.event import Event, present, text_at
from hardwon.agents.tools import read_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from hardwon.agents.event import Answer
    from hardwon.agents.wiring import Programs, Wire

NAME = "cursor"
TITLE = "Cursor"
PROGRAM = "cursor-agent"
SIGNS = (".cursor", ".cursorrules")
HOOKS = ".cursor/hooks.json"
TRUST = "Trust the workspace, and switch the hardwon MCP server on in its settings."
CANNOT = {
    "prompt": "its prompt hook has no documented way to add context",
    "MCP credit": "its hooks do not say which server a call goes to",
}
EVENTS = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "preCompact": "compacted",
    "stop": "stop",
    "sessionEnd": "end",
}
SILENCE = "{}"  # A permission hook that prints no valid JSON may block the tool.
_TOOLS = {
    **dict.fromkeys(("Write", "Edit"), "write"),
    **dict.fromkeys(("Read", "Grep"), "read"),
    **dict.fromkeys(("Shell", "Bash"), "shell"),
}
_MATCHERS = {"preToolUse": "Write|Shell", "postToolUse": "Read|Grep|Write|Shell"}


def parse(payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
    kind = text_at(payload, "hook_event_name") or name
    kind = "beforeSubmitPrompt" if kind == "UserPromptSubmit" else kind[:1].lower() + kind[1:]
    session = text_at(payload, "conversation_id") or text_at(payload, "session_id")
    if kind not in EVENTS or not session:
        return None
    roots = payload.get("workspace_roots")
    root = text_at(roots[0]) if isinstance(roots, list) and roots else ""
    event = Event(EVENTS[kind], NAME, session, text_at(payload, "cwd") or root)
    parent = text_at(payload, "parent_conversation_id") or text_at(payload, "parent_agent_id")
    if parent and parent != session:
        event.belongs_to_child(session, parent, shares_session=False)
    event.model = text_at(payload, "model") or None
    event.agent_version = text_at(payload, "cursor_version") or env.get("CURSOR_VERSION")
    event.transcript = text_at(payload, "transcript_path") or None
    event.call_id = text_at(payload, "tool_use_id")
    event.sent_back = bool(payload.get("loop_count"))
    event.takes_context = event.name in ("start", "after_tool")
    event.start_may_be_owed = True
    event.set_prompt(text_at(payload, "prompt"))
    read_tool(event, _TOOLS.get(text_at(payload, "tool_name")), payload.get("tool_input"))
    return event


def render(event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
    return present(
        permission=answer.deny and "deny",
        agent_message=answer.deny,
        user_message=answer.deny,
        additional_context=answer.context,
        followup_message=answer.send_back,
    )


def wires(programs: Programs) -> list[Wire]:
    from hardwon.agents.wiring import TIMEOUT_SECONDS, Wire

    hook = {"command": programs.hook_command(NAME, otherwise=f"echo '{SILENCE}'"), "timeout": TIMEOUT_SECONDS}
    hooks = [
        Wire("item", HOOKS, ("hooks", kind), hook | present(matcher=_MATCHERS.get(kind))) for kind in EVENTS
    ]
    return [Wire("default", HOOKS, ("version",), 1), *hooks, programs.mcp_server(".cursor/mcp.json")]


def native(sources: Mapping[str, Sequence[str]]) -> set[str]:
    from hardwon.agents.sources import named, skills_in

    rules = {path for path in sources if "/.cursor/rules/" in f"/{path}" and path.endswith(".mdc")}
    return rules | named(sources, "AGENTS.md") | skills_in(sources, ".cursor", ".agents", ".claude", ".codex")
