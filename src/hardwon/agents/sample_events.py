"""Made-up events in each client's format, for `doctor` to fire."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Sample:
    kind: str  # The client's name for the event.
    session: str
    cwd: str
    prompt: str = ""
    reads: str = ""
    writes: str = ""

    def payload(self, agent: str) -> dict[str, Any]:
        tool, given = self._call(agent)
        match agent:
            case "copilot":
                return {"sessionId": self.session, "cwd": self.cwd, "prompt": self.prompt} | {
                    "toolName": tool,
                    "toolArgs": given,
                }
            case "opencode":
                output = {"args": given, "parts": [{"type": "text", "text": self.prompt}]}
                return {"cwd": self.cwd, "input": {"sessionID": self.session, "tool": tool}, "output": output}
            case "cline":
                call = {"toolCall": {"toolName": tool}, "input": given}
                return {"session": self.session, "cwd": self.cwd, "prompt": self.prompt, **call}
        return {
            "conversation_id" if agent == "cursor" else "session_id": self.session,
            "hook_event_name": self.kind,
            "cwd": self.cwd,
            "prompt": self.prompt,
            "tool_name": tool,
            "tool_input": given,
            "agent_type": "sample",
            "trigger": "manual",
        }

    def _call(self, agent: str) -> tuple[str, dict[str, Any]]:
        read, write = _TOOLS[agent]
        if self.writes:
            patch = f"*** Begin Patch\n*** Add File: {self.writes}\n+x\n*** End Patch\n"
            return write, {"command": patch} if agent == "codex" else {"path": self.writes, "content": "x\n"}
        if self.reads:
            return read, {"command": f"cat {self.reads}"} if agent == "codex" else {"path": self.reads}
        return "", {}


_TOOLS = {
    "claude-code": ("Read", "Write"),
    "codex": ("Bash", "apply_patch"),
    "gemini": ("read_file", "write_file"),
    "copilot": ("view", "create"),
    "opencode": ("read", "write"),
    "cline": ("read_files", "editor"),
    "cursor": ("Read", "Write"),
}
