"""Codex."""

from __future__ import annotations

from hardwon.agents.clients import claude_format
from hardwon.agents.event import text_at
from hardwon.agents.tools import MCP_SERVER, patch_edits, read_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from hardwon.agents.event import Edit, Event
    from hardwon.agents.settings.wiring import Programs, Wire
    from hardwon.agents.tools import Action

NAME = "codex"
TITLE = "Codex"
PROGRAM = "codex"
SIGNS = (".codex",)
HOOKS = ".codex/hooks.json"
TRUST = "Trust the project, then approve hardwon's hooks under /hooks. Until then it skips them in silence."
CANNOT: Mapping[str, str] = {}
ELSEWHERE = ("A cloud task has neither hardwon nor your approval of its hooks. Run `hardwon check` in CI.",)
EVENTS = {
    "SessionStart": "start",
    "SubagentStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "Stop": "stop",
    "SubagentStop": "stop",
    "SessionEnd": "end",
}
TOOLS: Mapping[str, Action] = {"apply_patch": "patch", "Bash": "terminal"}
_PATCHERS = ("apply_patch", "applypatch")
_CONTEXT_TOKENS = 20_000  # Its default cuts the middle out of 9,000 characters that are not ASCII.
_END_SECONDS = 3  # The most that it allows.
# An MCP server gets no other variables of ours.
_PASSED_ON = ["HARDWON_HOME", "HARDWON_WORKFLOW", "HARDWON_EMBEDDINGS", "XDG_DATA_HOME"]

render = claude_format.render


def parse(payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
    event = claude_format.parse(NAME, EVENTS, payload, name)
    if event is None:
        return None
    if event.child and event.name == "stop":  # Here `transcript_path` is the parent's.
        event.transcript = text_at(payload, "agent_transcript_path") or None
    if event.name in ("start", "stop"):
        from hardwon.agents.clients.transcript_ends import peek_string

        event.agent_version = peek_string(event.transcript, "payload", "cli_version")
    # Our MCP calls are left alone: Codex takes new arguments only with `allow`.
    read_tool(event, TOOLS.get(text_at(payload, "tool_name")), payload.get("tool_input"))
    for command in event.commands:
        if "*** Begin Patch" in command:
            event.edits += _patched_in_shell(command)
    return event


def _patched_in_shell(line: str) -> list[Edit]:
    """A lone `apply_patch` heredoc comes again as an event of its own. Among other commands it does not."""
    from hardwon.core.shell.commands import commands

    found = [command for command in commands(line) if command.argv]
    programs = [command.argv[0] for command in found]
    patcher = next((command for command in found if command.argv[0] in _PATCHERS), None)
    if patcher is None or (patcher is found[-1] and not patcher.argv[1:] and programs[:-1] in ([], ["cd"])):
        return []
    return patch_edits(line, patcher.folder or "")


def attempt_of_call(meta: Mapping[str, Any]) -> str | None:
    session, thread = text_at(dict(meta), "sessionId"), text_at(dict(meta), "threadId")
    if not session or not thread:
        return None
    return session if thread == session else f"{thread}@{session}"


def wires(programs: Programs) -> list[Wire]:
    from hardwon.agents.settings.wiring import TIMEOUT_SECONDS, Wire, hook_group

    def hook(ours: str) -> dict[str, Any]:
        limit = {} if ours in ("stop", "end") else {"additionalContextLimit": _CONTEXT_TOKENS}
        seconds = _END_SECONDS if ours == "end" else TIMEOUT_SECONDS
        return {"command": programs.hook_command_for_own_shell(NAME), "timeout": seconds, **limit}

    matchers = dict.fromkeys(("PreToolUse", "PostToolUse"), "|".join(TOOLS))
    hooks = [hook_group(HOOKS, kind, matchers.get(kind), hook(ours)) for kind, ours in EVENTS.items()]
    server = {"command": programs.cli, "args": ["mcp"], "env_vars": _PASSED_ON}
    return [*hooks, Wire("table", ".codex/config.toml", ("mcp_servers", MCP_SERVER), server)]
