"""Claude Code."""

from __future__ import annotations

from hardwon.agents.event import Edit, Event, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from hardwon.agents.event import Answer
    from hardwon.agents.wiring import Programs, Wire

NAME = "claude-code"
TITLE = "Claude Code"
PROGRAM = "claude"
SIGNS = ("CLAUDE.md", ".claude")

_WRITES = "Write|Edit|MultiEdit|NotebookEdit|Bash"
# Its event, ours, and the tools that matter.
_EVENTS = {
    "SessionStart": ("start", None),
    "SubagentStart": ("start", None),
    "UserPromptSubmit": ("prompt", None),
    "PreToolUse": ("before_tool", _WRITES),
    "PostToolUse": ("after_tool", f"Read|Grep|Glob|{_WRITES}"),
    "PostToolUseFailure": ("after_tool", "Bash"),
    "Stop": ("stop", None),
    "SubagentStop": ("stop", None),
}
_MAX_IMPORT_HOPS = 4


def parse(payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
    kind = text_at(payload, "hook_event_name") or name
    session, child = text_at(payload, "session_id"), text_at(payload, "agent_id")
    if kind not in _EVENTS or not session:
        return None
    if kind == "SubagentStop" and not payload.get("agent_type"):
        return None  # Compaction, not a subagent.
    event = Event(_EVENTS[kind][0], NAME, f"{child}@{session}" if child else session, text_at(payload, "cwd"))
    event.parent = session if child else None
    event.model = text_at(payload, "model") or None
    product, _, rest = env.get("AI_AGENT", "").partition("_")
    event.agent_version = rest.partition("_")[0].replace("-", ".") if product == NAME else None
    if transcript := text_at(payload, "transcript_path"):
        own = f"{transcript.removesuffix('.jsonl')}/subagents/agent-{child}.jsonl"
        event.transcript = own if child else transcript
    event.context_lost = payload.get("source") in ("compact", "clear")
    event.prompt = text_at(payload, "prompt")
    event.typed = not child and not event.prompt.lstrip().startswith("<task-notification>")
    event.failed = kind == "PostToolUseFailure"
    _read_tool(event, text_at(payload, "tool_name"), payload.get("tool_input"))
    return event


def _read_tool(event: Event, tool: str, given: Any) -> None:
    path = text_at(given, "file_path") or text_at(given, "notebook_path") or text_at(given, "path")
    if tool == "Bash":
        event.commands = [text_at(given, "command")]
    elif not path:
        return
    elif tool == "Write":
        event.edits = [Edit(path, content=text_at(given, "content"))]
    elif tool in ("Edit", "MultiEdit"):
        steps = given["edits"] if isinstance(given.get("edits"), list) else [given]
        replacements = [
            (
                text_at(step, "old_string"),
                text_at(step, "new_string"),
                step.get("replace_all") in (True, "true"),
            )
            for step in steps
            if isinstance(step, dict)
        ]
        event.edits = [Edit(path, replacements=replacements)]
    elif tool == "NotebookEdit":
        event.edits = [Edit(path, replacements=[("", text_at(given, "new_source") + "\n", False)])]
    elif tool in ("Read", "Grep", "Glob"):
        event.reads = [path]


def render(event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
    # Never `allow`: that would skip the user's own permission prompt.
    specific = {"permissionDecision": "deny", "permissionDecisionReason": answer.deny} if answer.deny else {}
    if answer.context:
        specific["additionalContext"] = answer.context
    output: dict[str, Any] = {"systemMessage": answer.notice} if answer.notice else {}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": payload.get("hook_event_name"), **specific}
    return output


def wires(programs: Programs) -> list[Wire]:
    from hardwon.agents.wiring import TIMEOUT_SECONDS, Wire

    hooks = [{"type": "command", "command": programs.hook_command(NAME), "timeout": TIMEOUT_SECONDS}]
    return [
        Wire(
            "item",
            ".claude/settings.json",
            ("hooks", kind),
            ({"matcher": tools} if tools else {}) | {"hooks": hooks},
        )
        for kind, (_, tools) in _EVENTS.items()
    ]


def native(sources: Mapping[str, Sequence[str]]) -> set[str]:
    def has_own_file(folder: str) -> bool:
        return any(folder + name in sources for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"))

    def loads(path: str) -> bool:
        if f"/{path}".endswith("/AGENTS.md"):  # A fallback, for the repository and then for each folder.
            return not has_own_file("") and not has_own_file(
                path.removesuffix("AGENTS.md").removesuffix(".claude/")
            )
        rooted = f"/{path}"
        in_folder = "/.claude/rules/" in rooted or "/.claude/skills/" in rooted
        return rooted.endswith(("/CLAUDE.md", "/CLAUDE.local.md")) or (in_folder and path.endswith(".md"))

    loaded = set(filter(loads, sources))
    for _ in range(_MAX_IMPORT_HOPS):
        loaded |= {target for path in loaded for target in sources.get(path, ())}
    return loaded
