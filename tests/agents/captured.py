"""Sends captured events through the real hook."""

import json

from tests.support import PAYLOADS

# For each client: the event that starts it, a prompt, after reading src/app.py, before and after writing "hello".
_SCENES = {
    "claude-code": ("SessionStart", "UserPromptSubmit", "PostToolUse.Read", "PreToolUse.Write", "PostToolUse.Write"),
    "codex": (
        *("SessionStart", "UserPromptSubmit", "PostToolUse.Bash"),
        *("PreToolUse.apply_patch.multi", "PostToolUse.apply_patch.multi"),
    ),
    "gemini": ("SessionStart", "BeforeAgent", "AfterTool.read_file", "BeforeTool.write_file", "AfterTool.write_file"),
    "copilot": ("sessionStart", "userPromptSubmitted", "postToolUse.view", "preToolUse.create", "postToolUse.create"),
    "opencode": (
        *("chat.message", "chat.message", "tool.execute.after.read"),
        *("tool.execute.before.write", "tool.execute.after.write"),
    ),
    "cline": ("plugin.beforeRun", "plugin.beforeRun", *["plugin.beforeTool.editor"] * 3),
    "cursor": ("sessionStart", "beforeSubmitPrompt", "postToolUse.Read", "preToolUse.Write", "postToolUse.Write"),
}  # fmt: skip
_OPENCODE_EVENTS = ("chat.message", "tool.execute.before", "tool.execute.after", "session.idle")


def payload(agent, name, root="/project", swaps=None):
    text = (PAYLOADS / agent / f"{name}.json").read_text()
    for old, new in {"/project": str(root), **(swaps or {})}.items():
        text = text.replace(old, json.dumps(new)[1:-1])
    return json.loads(text)


def event_argument(agent, name):
    if agent == "opencode":
        return next(event for event in _OPENCODE_EVENTS if name.startswith(event))
    return name.removeprefix("plugin.").partition(".")[0] if agent in ("copilot", "cline") else ""


class Captured:
    def __init__(self, repo, agent):
        self.repo, self.agent = repo, agent
        self.scene = dict(zip(("start", "prompt", "read", "before", "after"), _SCENES[agent], strict=True))

    def send(self, name, swaps=None, event=None, **fields):
        given = payload(self.agent, name, self.repo.root, swaps) | fields
        if self.agent in ("claude-code", "codex", "gemini"):  # They were captured in several sessions.
            given["session_id"] = "session"
        return self.repo.hook(given, self.agent, event or event_argument(self.agent, name))

    def start(self):
        return self.send(self.scene["start"])

    def prompt(self, text):
        more = {"prompt": f'<user_input mode="act">{text}</user_input>'} if self.agent == "cline" else {}
        return self.send(self.scene["prompt"], {"MAIN_TASK do the work": text}, **more)

    def read(self):
        if self.agent == "cline":
            call = {"toolCall": {"toolName": "read_files"}, "input": {"files": [{"path": "src/app.py"}]}}
            return self.send(self.scene["read"], event="afterTool", **call)
        more = {"tool_input": {"command": "sed -n 1,9p src/app.py"}} if self.agent == "codex" else {}
        return self.send(self.scene["read"], **more)

    def write(self, moment, text, path="lib/new.py"):
        swaps = {"new.txt": path, "hello": text, "second.txt": path, "+two": f"+{text}"}
        event = "afterTool" if (self.agent, moment) == ("cline", "after") else None
        return self.send(self.scene[moment], swaps, event)

    def context(self, answer):
        """Only from where this client reads it."""
        flat = {"copilot": "additionalContext", "opencode": "context", "cline": "appendContext"}
        key = (flat | {"cursor": "additional_context"}).get(self.agent)
        return (
            answer.get(key, "") if key else answer.get("hookSpecificOutput", {}).get("additionalContext", "")
        )

    def denial(self, answer):
        match self.agent, answer.get("hookSpecificOutput", answer):
            case ("claude-code" | "codex" | "copilot", {"permissionDecision": "deny", **rest}):
                return rest["permissionDecisionReason"]
            case (
                ("gemini", {"decision": "deny", "reason": reason})
                | ("opencode", {"deny": reason})
                | ("cline", {"skip": True, "reason": reason})
                | ("cursor", {"permission": "deny", "agent_message": reason})
            ):
                return reason
        return ""
