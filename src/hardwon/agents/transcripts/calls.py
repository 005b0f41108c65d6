"""The tool calls in a transcript: the events that the hook would have seen before each, and how each ended."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from hardwon.agents import transcripts
from hardwon.agents.clients import claude_code, cline, codex, copilot, gemini, opencode
from hardwon.agents.event import Event
from hardwon.agents.tools import read_tool
from hardwon.agents.transcripts.passage import Source, moment
from hardwon.agents.transcripts.steps import Outcome, Step, ToolResult, ToolUse

if TYPE_CHECKING:
    from hardwon.agents.tools import Action

# Codex calls each of these `Bash` to its hooks.
_CODEX_SHELLS: dict[str, Action] = {"exec_command": "terminal", "shell_command": "terminal", "shell": "shell"}
_TOOLS: dict[str, Mapping[str, Action]] = {
    "claude-code": claude_code.TOOLS,
    "cline": cline.TOOLS,
    "codex": {**codex.TOOLS, **_CODEX_SHELLS},
    "copilot": copilot.TOOLS,
    "gemini": gemini.TOOLS,
    "opencode": opencode.TOOLS,
}
_CHILDREN_ARE_SESSIONS = ("copilot", "opencode")


class Call(NamedTuple):
    at: str | None
    # With its `edits`, `commands`, `cwd`, `call_id`, `attempt`, `session`, `child`, `model` and `agent_version`.
    # A resumed history repeats calls in another transcript, under the same `call_id`.
    event: Event
    outcome: Outcome = "unknown"
    output: str = ""
    before: str | None = None  # The file's whole text before an edit, where the transcript shows it.


def calls(source: Source, cwd: str) -> Iterator[Call]:
    """Those that edit or run something, in the order made, whether or not they were allowed.

    `cwd` serves where none is stored. It raises UnreadableError.
    """
    return calls_among(transcripts.steps_of(source), source, cwd)


def calls_among(steps: Iterable[Step], source: Source, cwd: str) -> Iterator[Call]:
    seen: set[str] = set()
    held: dict[str, Call] = {}  # Until it and all before it have their results.
    numbers = map(str, count())
    for step in steps:
        if isinstance(step, ToolUse) and step.id not in seen:  # A client may write a message again.
            if step.id:
                seen.add(step.id)
            if _TOOLS[source.agent].get(step.tool, "read") == "read":
                continue
            event = event_of(step, source, cwd)
            if event.edits or event.commands:
                held[step.id or next(numbers)] = Call(moment(step.time), event)
        elif isinstance(step, ToolResult) and step.id in held:
            held[step.id] = _ended(held[step.id], step)
            while held and held[first := next(iter(held))].outcome != "unknown":
                yield held.pop(first)
    yield from held.values()


def event_of(use: ToolUse, source: Source, cwd: str) -> Event:
    event = Event("before_tool", source.agent, source.session, use.cwd or cwd)
    if child := use.child or source.child:
        shares_session = source.agent not in _CHILDREN_ARE_SESSIONS
        event.belongs_to_child(child, source.session, shares_session=shares_session)
    event.call_id = use.id
    event.model = use.model or None
    event.agent_version = use.agent_version or None
    read_tool(event, _TOOLS[source.agent].get(use.tool), use.arguments)
    return event


def _ended(call: Call, result: ToolResult) -> Call:
    call.event.failed = result.outcome != "ok"
    call.event.refused = result.outcome in ("rejected", "denied")
    return call._replace(outcome=result.outcome, output=result.output, before=result.before)
