"""GitHub Copilot, as a CLI and in VS Code, through its own hooks or through Claude Code's, which it also runs."""

from __future__ import annotations

import json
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

NAME = "copilot"
TITLE = "Copilot CLI"
PROGRAM = "copilot"
SIGNS = (".github/copilot-instructions.md", ".github/instructions", ".github/hooks/hardwon.json")
HOOKS = ".github/hooks/hardwon.json"
TRUST = "Trust the folder for good when it asks. Until then `copilot -p` skips hooks and MCP in silence."
CANNOT: Mapping[str, str] = {}
ELSEWHERE = (
    "VS Code runs the same hooks, unless your user settings or your organization switch `chat.useHooks` off.",
    "The cloud agent runs the committed hooks only if copilot-setup-steps.yml installs hardwon.",
)
EVENTS = {
    "sessionStart": "start",
    "subagentStart": "start",
    "userPromptSubmitted": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "preCompact": "compacted",
    "agentStop": "stop",
    "subagentStop": "stop",
    "sessionEnd": "end",
}
# The rest of Claude Code's names differ only in their first letter.
_FROM_CLAUDE = {"UserPromptSubmit": "userPromptSubmitted", "Stop": "agentStop"}
TOOLS: Mapping[str, Action] = {
    # The CLI and the cloud agent.
    "view": "read",
    "grep": "read",
    "rg": "read",
    "glob": "read",
    "create": "write",
    "edit": "write",
    "str_replace_editor": "write",
    "apply_patch": "patch",
    "bash": "shell",
    "write_bash": "shell",
    "powershell": "powershell",
    "write_powershell": "powershell",
    # The same tools, as it names them to Claude Code's hooks.
    "Read": "read",
    "Grep": "read",
    "Glob": "read",
    "Write": "write",
    "Edit": "write",
    "Bash": "terminal",
    # VS Code, which also has `apply_patch`.
    "read_file": "read",
    "list_dir": "read",
    "create_file": "write",
    "replace_string_in_file": "write",
    "multi_replace_string_in_file": "write",
    "insert_edit_into_file": "sketch",
    "edit_notebook_file": "cell",
    "run_in_terminal": "terminal",
    "send_to_terminal": "terminal",
    "create_and_run_task": "terminal",
    "run_task": "unseen",
    "runTests": "unseen",
    "run_notebook_cell": "unseen",
    "create_new_jupyter_notebook": "unseen",
}
_AFTER_TOOL_BYTES = 9_900


def parse(payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
    def field(own: str, claudes: str) -> str:
        return text_at(payload, own) or text_at(payload, claudes)

    session, child = field("sessionId", "session_id"), field("agentId", "agent_id")
    # Through Claude Code's hooks, one event has no name.
    kind = name or text_at(payload, "hook_event_name") or ("subagentStart" if "agentName" in payload else "")
    kind = _FROM_CLAUDE.get(kind) or kind[:1].lower() + kind[1:]
    if kind not in EVENTS or not session or (child and kind == "agentStop"):  # `subagentStop` follows.
        return None
    parent = field("parentAgentId", "parent_agent_id") or session
    event = Event(EVENTS[kind], NAME, parent, text_at(payload, "cwd"))
    event.transcript = field("transcriptPath", "transcript_path") or None
    event.model = text_at(payload, "model") or None
    event.call_id = text_at(payload, "tool_use_id")
    if child:
        event.belongs_to_child(child, parent, shares_session=False)
    if _is_from_vs_code(payload, name):
        event.transcript = None  # It has a format of its own, which we cannot read.
    elif not child:
        event.transcript = event.transcript or os.path.join(
            home(env), "session-state", session, "events.jsonl"
        )
    if event.transcript and not child and event.name in ("prompt", "stop", "end"):
        from hardwon.agents.clients.transcript_ends import peek_string

        event.model = peek_string(event.transcript, "data", "selectedModel")
    event.agent_version = env.get("COPILOT_CLI_BINARY_VERSION")
    event.context_lost = payload.get("source") == "resume"  # Its history leaves out what start hooks said.
    event.sent_back = payload.get("stop_hook_active") is True
    event.start_may_be_owed = True
    event.shows_notice = _is_from_vs_code(payload, name)
    event.max_bytes = _AFTER_TOOL_BYTES if event.name == "after_tool" else None
    event.set_prompt(text_at(payload, "prompt"))
    read_tool(event, _action(field("toolName", "tool_name")), _arguments(payload))
    return event


def _is_from_vs_code(payload: dict[str, Any], name: str) -> bool:
    """Only VS Code names the event to our own hooks. To Claude Code's, its transcript gives it away."""
    if name:
        return "hook_event_name" in payload
    transcript = text_at(payload, "transcript_path")
    return bool(transcript) and not transcript.endswith("events.jsonl")


def _action(tool: str) -> Action | None:
    """An MCP tool is `server-tool` in the CLI, and `mcp_server_tool` in VS Code."""
    if tool.startswith((f"{MCP_SERVER}-", f"mcp_{MCP_SERVER}_", f"mcp__{MCP_SERVER}__")):
        return "mcp"
    if "-" in tool or tool.startswith("mcp_"):
        return "unseen"
    return TOOLS.get(tool)


def home(env: Mapping[str, str]) -> str:
    return env.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")


def _arguments(payload: dict[str, Any]) -> Any:
    """An object, JSON text of one, or a bare patch."""
    given = payload.get("toolArgs", payload.get("tool_input"))
    try:
        return json.loads(given) if isinstance(given, str) else given
    except (ValueError, RecursionError):
        return given


def render(event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
    """The CLI reads the flat fields. VS Code reads only those under `hookSpecificOutput`."""
    shared = present(
        additionalContext=answer.context,
        permissionDecision=answer.deny and "deny",
        permissionDecisionReason=answer.deny,
        decision=answer.send_back and "block",
        reason=answer.send_back,
    )
    output = shared | present(modifiedArgs=answer.arguments)
    if event.shows_notice:
        output |= present(systemMessage=answer.notice)
    specific = shared | present(updatedInput=answer.arguments)
    if specific and "hook_event_name" in payload:
        output["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], **specific}
    return output


def wires(programs: Programs) -> list[Wire]:
    from hardwon.agents.settings.wiring import TIMEOUT_SECONDS, Wire

    def hook(kind: str) -> dict[str, Any]:
        return {
            "type": "command",
            "bash": programs.hook_command(NAME, kind),  # Any other exit status than 0 denies the tool.
            "powershell": programs.powershell_command(NAME, kind),
            "timeoutSec": TIMEOUT_SECONDS,
        }

    hooks = [Wire("item", HOOKS, ("hooks", kind), hook(kind)) for kind in EVENTS]
    return [Wire("default", HOOKS, ("version",), 1), *hooks, programs.mcp_server(".mcp.json")]
