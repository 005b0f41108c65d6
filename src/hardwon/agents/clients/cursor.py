"""Cursor, built from its documentation: no test runs the client itself."""

from __future__ import annotations

import os

from hardwon.agents.event import Event, present, text_at
from hardwon.agents.tools import changing, read_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from hardwon.agents.event import Answer
    from hardwon.agents.settings.wiring import Programs, Wire
    from hardwon.agents.tools import Action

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
ELSEWHERE = ("A cloud agent runs the committed hooks only if its environment installs hardwon.",)
EVENTS = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "postToolUseFailure": "after_tool",
    "preCompact": "compacted",
    "stop": "stop",
    "sessionEnd": "end",
}
SILENCE = "{}"  # A permission hook that prints no valid JSON may block the tool.
TOOLS: Mapping[str, Action] = {
    "Read": "read",
    "Grep": "read",
    "Write": "write",
    "Edit": "write",
    "Delete": "delete",
    "Shell": "terminal",
    "Bash": "terminal",
}


def parse(payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
    kind = text_at(payload, "hook_event_name") or name
    kind = "beforeSubmitPrompt" if kind == "UserPromptSubmit" else kind[:1].lower() + kind[1:]
    session = text_at(payload, "conversation_id") or text_at(payload, "session_id")
    if kind not in EVENTS or not session:
        return None
    cwd = _native_path(text_at(payload, "cwd"))
    first, *others = [cwd] if cwd else _workspace_roots(payload)
    event = Event(EVENTS[kind], NAME, session, first)
    event.other_roots = others
    parent = text_at(payload, "parent_conversation_id") or text_at(payload, "parent_agent_id")
    if parent and parent != session:
        event.belongs_to_child(session, parent, shares_session=False)
    event.model = text_at(payload, "model") or None
    event.agent_version = text_at(payload, "cursor_version") or env.get("CURSOR_VERSION")
    event.transcript = text_at(payload, "transcript_path") or None
    event.call_id = text_at(payload, "tool_use_id")
    event.sent_back_ever = bool(payload.get("loop_count"))  # It counts over the whole conversation.
    event.takes_send_back = payload.get("status") not in ("aborted", "error")
    event.takes_context = kind in ("sessionStart", "postToolUse")
    event.failed = kind == "postToolUseFailure"
    event.refused = payload.get("failure_type") == "permission_denied" or payload.get("is_interrupt") is True
    event.start_may_be_owed = True
    event.shows_notice = False
    event.set_prompt(text_at(payload, "prompt"))
    tool = text_at(payload, "tool_name")
    read_tool(event, "unseen" if tool.startswith("MCP:") else TOOLS.get(tool), _arguments(payload))
    return event


def _workspace_roots(payload: dict[str, Any]) -> list[str]:
    """Never empty. The root whose hooks called us, which is where they run, comes first."""
    given = payload.get("workspace_roots")
    roots = [_native_path(root) for root in given if text_at(root)] if isinstance(given, list) else []
    here = os.getcwd()
    return sorted(roots, key=lambda root: os.path.abspath(root) != here) or [""]


def _arguments(payload: dict[str, Any]) -> Any:
    given = payload.get("tool_input")
    if not isinstance(given, dict):
        return given
    places = ("file_path", "path", "target_file", "working_directory")
    return given | {key: _native_path(given[key]) for key in places if text_at(given, key)}


def _native_path(path: str) -> str:
    """On Windows it spells `c:/work` as in a URI: `/c:/work`."""
    has_drive = path[:1] == "/" and path[1:2].isalpha() and path[2:4] in (":", ":/", ":\\")
    return path[1:] if has_drive else path


def render(event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
    return present(
        permission=answer.deny and "deny",
        agent_message=answer.deny,
        user_message=answer.deny,
        additional_context=answer.context,
        followup_message=answer.send_back,
    )


def wires(programs: Programs) -> list[Wire]:
    from hardwon.agents.settings.wiring import TIMEOUT_SECONDS, Wire

    # It appends the event as a here-document, or pipes it in from PowerShell. So the command must be one call
    # with nothing after it. Where hardwon is missing that fails, and Cursor lets the tool run.
    hook = {"command": programs.bare_call(NAME), "timeout": TIMEOUT_SECONDS}
    more: dict[str, dict[str, Any]] = {
        "preToolUse": {"matcher": "|".join([*changing(TOOLS), "MCP:.*"])},
        "postToolUse": {"matcher": "|".join([*TOOLS, "MCP:.*"])},
        "postToolUseFailure": {"matcher": "Shell|MCP:.*"},
        "stop": {"loop_limit": None},  # Otherwise it drops all follow-ups after a conversation's fifth.
    }
    hooks = [Wire("item", HOOKS, ("hooks", kind), hook | more.get(kind, {})) for kind in EVENTS]
    return [Wire("default", HOOKS, ("version",), 1), *hooks, programs.mcp_server(".cursor/mcp.json")]
