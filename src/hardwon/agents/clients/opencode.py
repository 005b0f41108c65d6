"""OpenCode. plugins/opencode.js sends each callback's input and output, with what it knows of the session."""

from __future__ import annotations

import os

from hardwon.agents.event import Event, present, text_at
from hardwon.agents.tools import MCP_SERVER, read_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from hardwon.agents.event import Answer
    from hardwon.agents.settings.wiring import Programs, Wire
    from hardwon.agents.tools import Action

NAME = "opencode"
TITLE = "OpenCode"
PROGRAM = "opencode"
SIGNS = (".opencode", "opencode.json", "opencode.jsonc")
HOOKS = ".opencode/plugins/hardwon.js"
TRUST = ""
CANNOT = {"send back": "a plugin hears of a stop only when the run is over"}
ELSEWHERE: Sequence[str] = ()
EVENTS = {
    "chat.message": "prompt",
    "tool.execute.before": "before_tool",
    "tool.execute.after": "after_tool",
    "session.compacted": "compacted",
    "session.idle": "stop",
}
TOOLS: Mapping[str, Action] = {
    "read": "read",
    "grep": "read",
    "glob": "read",
    "list": "read",
    "write": "write",
    "edit": "write",
    "multiedit": "write",
    "apply_patch": "patch",
    "bash": "terminal",
}


def parse(payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
    session = text_at(payload, "input", "sessionID") or text_at(payload, "properties", "sessionID")
    if name not in EVENTS or not session:
        return None
    event = Event(EVENTS[name], NAME, session, text_at(payload, "cwd"))
    if parent := text_at(payload, "session", "parentID"):
        event.belongs_to_child(session, parent, shares_session=False)
    event.model = text_at(payload, "output", "message", "model", "modelID") or None
    event.agent_version = text_at(payload, "session", "version") or None
    data = env.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    event.transcript = os.path.join(data, "opencode", "opencode.db")
    event.call_id = text_at(payload, "input", "callID")
    event.takes_context = event.name != "before_tool"
    event.takes_send_back = False
    event.start_may_be_owed = True
    if event.name == "prompt":
        event.set_prompt(_typed_text(_member(payload, "output", "parts")))
    tool = text_at(payload, "input", "tool")
    given = _member(payload, "input", "args") or _member(payload, "output", "args")
    read_tool(event, _action(tool), given)
    return event


def _action(tool: str) -> Action | None:
    if "_" in tool and tool not in TOOLS:  # As it names MCP tools: server_tool.
        return "mcp" if tool.startswith(f"{MCP_SERVER}_") else "unseen"
    return TOOLS.get(tool)


def _member(payload: dict[str, Any], side: str, name: str) -> Any:
    return payload[side].get(name) if isinstance(payload.get(side), dict) else None


def _typed_text(given: Any) -> str:
    parts = given if isinstance(given, list) else []
    text = "\n".join(
        text_at(part, "text") for part in parts if text_at(part, "text") and not part.get("synthetic")
    )
    # `opencode run` quotes an argument that holds a space.
    return text[1:-1].replace('\\"', '"') if text[:1] == text[-1:] == '"' else text


def render(event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
    return present(context=answer.context, deny=answer.deny, arguments=answer.arguments, notice=answer.notice)


def wires(programs: Programs) -> list[Wire]:
    from hardwon.agents.settings.wiring import Wire

    server = {"type": "local", "command": [programs.cli, "mcp"]}
    return [
        programs.plugin(NAME, HOOKS, seconds=10),
        # Without this, OpenCode adds it and so rewrites the file.
        Wire("default", "opencode.json", ("$schema",), "https://opencode.ai/config.json", "opencode.jsonc"),
        Wire("member", "opencode.json", ("mcp", MCP_SERVER), server, "opencode.jsonc"),
    ]
