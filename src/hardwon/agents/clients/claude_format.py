"""Claude Code's wire format, which Codex follows and Gemini CLI nearly does. The hook imports this."""

from __future__ import annotations

from hardwon.agents.event import Event, present, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from hardwon.agents.event import Answer


def parse(agent: str, events: Mapping[str, str], payload: dict[str, Any], name: str) -> Event | None:
    ours, session = events.get(text_at(payload, "hook_event_name") or name), text_at(payload, "session_id")
    if not ours or not session:
        return None
    event = Event(ours, agent, session, text_at(payload, "cwd"))
    if child := text_at(payload, "agent_id"):
        event.belongs_to_child(child, session, shares_session=True)
    event.model = text_at(payload, "model") or None
    event.transcript = text_at(payload, "transcript_path") or None
    event.context_lost = payload.get("source") in ("compact", "clear")
    event.sent_back = payload.get("stop_hook_active") is True
    event.call_id = text_at(payload, "tool_use_id")
    event.set_prompt(text_at(payload, "prompt"))
    return event


def render(event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
    """Never `allow`, which would skip the user's permission prompt. One unknown key voids it all in Codex."""
    specific = present(
        permissionDecision=answer.deny and "deny",
        permissionDecisionReason=answer.deny,
        additionalContext=answer.context,
        updatedInput=answer.arguments,
    )
    return present(
        systemMessage=answer.notice,
        decision=answer.send_back and "block",
        reason=answer.send_back,
        hookSpecificOutput=specific and {"hookEventName": payload.get("hook_event_name"), **specific},
    )
