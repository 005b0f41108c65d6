"""Claude Code."""

from __future__ import annotations

from hardwon.agents.clients import claude_format
from hardwon.agents.event import text_at
from hardwon.agents.tools import MCP_SERVER, changing, read_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from hardwon.agents.event import Event
    from hardwon.agents.settings.wiring import Programs, Wire
    from hardwon.agents.tools import Action

NAME = "claude-code"
TITLE = "Claude Code"
PROGRAM = "claude"
SIGNS = ("CLAUDE.md", ".claude")
HOOKS = ".claude/settings.json"
TRUST = "Start it in the repository's root, and accept the folder and the hardwon MCP server when it asks."
CANNOT: Mapping[str, str] = {}
ELSEWHERE = ("On the web it runs the committed hooks only if the environment installs hardwon.",)
EVENTS = {
    "SessionStart": "start",
    "SubagentStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "InstructionsLoaded": "loaded",
    "Stop": "stop",
    "SubagentStop": "stop",
    "SessionEnd": "end",
}
TOOLS: Mapping[str, Action] = {
    "Read": "read",
    "Grep": "read",
    "Glob": "read",
    "Write": "write",
    "Edit": "write",
    "MultiEdit": "write",
    "NotebookEdit": "cell",
    "Bash": "shell",
    "Monitor": "shell",
    "PowerShell": "powershell",
}

render = claude_format.render


def parse(payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
    event = claude_format.parse(NAME, EVENTS, payload, name)
    if event is None:
        return None
    kind = text_at(payload, "hook_event_name") or name
    if kind == "SubagentStop" and not payload.get("agent_type"):
        return None  # Compaction, not a subagent.
    product, _, rest = env.get("AI_AGENT", "").partition("_")
    event.agent_version = rest.partition("_")[0].replace("-", ".") if product == NAME else None
    if event.child and event.transcript:
        event.transcript = f"{event.transcript.removesuffix('.jsonl')}/subagents/agent-{event.child}.jsonl"
    event.failed = kind == "PostToolUseFailure"
    event.refused = payload.get("is_interrupt") is True
    if event.transcript and (event.name == "after_tool" or (event.name == "prompt" and event.typed)):
        from hardwon.agents.clients.claude_rejections import last_rejection

        # After a bare rejection the agent waits, and the words come as the next prompt.
        event.rejected_call = last_rejection(event.transcript, with_words=event.name == "after_tool")
    if event.name == "loaded":
        event.reads = [text_at(payload, "file_path")]
    tool = text_at(payload, "tool_name")
    read_tool(event, _action(tool), payload.get("tool_input"))
    event.in_background |= tool == "Monitor"
    return event


def _action(tool: str) -> Action | None:
    if tool.startswith("mcp__"):
        return "mcp" if tool.startswith(f"mcp__{MCP_SERVER}__") else "unseen"
    return TOOLS.get(tool)


def wires(programs: Programs) -> list[Wire]:
    from hardwon.agents.settings.wiring import TIMEOUT_SECONDS, hook_group

    running = [name for name, action in TOOLS.items() if action in ("shell", "powershell")]
    matchers = {
        "PreToolUse": "|".join([*changing(TOOLS), "mcp__.*", f"{MCP_SERVER}-.*"]),  # The last is Copilot's.
        "PostToolUse": f"^({'|'.join(TOOLS)}|mcp__.*)$",
        "PostToolUseFailure": "|".join([*running, "mcp__.*"]),
    }
    hook = {"command": programs.hook_command(NAME), "timeout": TIMEOUT_SECONDS}
    hooks = [hook_group(HOOKS, kind, matchers.get(kind), hook) for kind in EVENTS]
    return [*hooks, programs.mcp_server(".mcp.json")]
