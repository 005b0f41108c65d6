"""Cline, through plugins/cline.js. Its hook files can refuse a write only by ending the run."""

from __future__ import annotations

import os

from hardwon.agents.event import Event, present, text_at
from hardwon.agents.tools import MCP_SERVER, read_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from hardwon.agents.event import Answer
    from hardwon.agents.settings.wiring import Programs, Wire
    from hardwon.agents.tools import Action

NAME = "cline"
TITLE = "Cline"
PROGRAM = "cline"
SIGNS = (".clinerules", ".cline")
HOOKS = ".cline/plugins/hardwon.js"
TRUST = ""
CANNOT = {
    "compaction": "a plugin has no hook for it",
    "send back": "a plugin hears of a stop only when the run is over",
}
ELSEWHERE = ("Only the CLI is known to load our plugin. In the editor extension, rely on `hardwon check`.",)
EVENTS = {"beforeRun": "prompt", "beforeTool": "before_tool", "afterTool": "after_tool", "afterRun": "stop"}
TOOLS: Mapping[str, Action] = {
    "read_files": "read",
    "editor": "write",
    "apply_patch": "patch",
    "run_commands": "terminal",
}
_SECONDS = 2.8  # Cline gives a plugin's hook three.


def parse(payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
    session = text_at(payload, "session") or text_at(payload, "snapshot", "conversationId")
    if name not in EVENTS or not session:
        return None
    event = Event(EVENTS[name], NAME, session, text_at(payload, "cwd"))
    if parent := text_at(payload, "snapshot", "parentAgentId"):
        parent = f"{parent}@{session}" if payload.get("parentIsChild") else session
        event.belongs_to_child(text_at(payload, "snapshot", "agentId"), parent, shares_session=True)
    event.model = text_at(payload, "toolCall", "metadata", "toolSource", "modelId") or None
    event.agent_version = text_at(payload, "version") or None
    sessions = env.get("CLINE_SESSION_DATA_DIR") or os.path.join(_data(env), "sessions")
    event.transcript = os.path.join(sessions, session, f"{event.child or session}.messages.json")
    event.failed = payload.get("failed") is True
    event.refused = event.failed  # A command that runs and fails is no failure of the tool.
    event.takes_send_back = False
    event.start_may_be_owed = True
    event.shows_notice = False
    event.set_prompt(_unwrapped(text_at(payload, "prompt")))
    read_tool(event, _action(text_at(payload, "toolCall", "toolName")), payload.get("input"))
    return event


def _action(tool: str) -> Action | None:
    if "__" in tool:  # As it names MCP tools: server__tool.
        return "mcp" if tool.startswith(f"{MCP_SERVER}__") else "unseen"
    return TOOLS.get(tool)


def _data(env: Mapping[str, str]) -> str:
    home = env.get("CLINE_DIR") or os.path.expanduser("~/.cline")
    return env.get("CLINE_DATA_DIR") or os.path.join(home, "data")


def _unwrapped(prompt: str) -> str:
    if not prompt.startswith("<user_input"):
        return prompt
    return prompt.partition(">")[2].partition("</user_input>")[0]


def render(event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
    return present(
        skip=bool(answer.deny), reason=answer.deny, appendContext=answer.context, input=answer.arguments
    )


def wires(programs: Programs) -> list[Wire]:
    usual = os.path.join(_data(os.environ), "settings", "cline_mcp_settings.json")
    servers = os.path.abspath(
        os.environ.get("CLINE_MCP_SETTINGS_PATH") or usual
    )  # It has none by repository.
    return [programs.plugin(NAME, HOOKS, _SECONDS), programs.mcp_server(servers)]
