"""Claude Code: JSON Lines, a file for each agent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hardwon.agents.event import text_at
from hardwon.agents.transcripts.claude_code_steps import steps as steps
from hardwon.agents.transcripts.passage import Passage, Source, list_at, moment, records, texts_at, user_turn

# The client's own notes, which it files as the user's turns.
_NOTES = (
    "<task-notification>",
    "<system-reminder>",
    "<command-",
    "<local-command-",
    "<bash-",
    "<ide_",
    "[Request interrupted",
)


def passages(source: Source) -> Iterator[Passage]:
    for record in records(source.path):
        if bool(record.get("isSidechain")) != bool(source.child):
            continue
        kind, at = (
            text_at(record, "attachment", "type") or record.get("type"),
            moment(record.get("timestamp")),
        )
        yield Passage("agent_version", text_at(record, "version"))
        if kind == "hook_additional_context":  # `hook_success` is the hook's raw output, cut or not.
            yield from (Passage("context", text, at) for text in texts_at(record, "attachment", "content"))
        elif kind == "queued_command":  # Typed while the agent worked.
            yield from _prompt(texts_at(record, "attachment", "prompt"), at, by_person=True)
        elif kind == "user" and not record.get("isCompactSummary"):
            yield from _prompt(texts_at(record, "message", "content"), at, by_person=not record.get("isMeta"))
            yield from _denials(record, at)
        elif kind == "assistant" and (model := text_at(record, "message", "model")) != "<synthetic>":
            yield Passage("model", model)
            yield from (Passage("said", text, at) for text in texts_at(record, "message", "content"))


def _prompt(texts: list[str], at: str | None, *, by_person: bool) -> Iterator[Passage]:
    text = "\n".join(text for text in texts if not text.lstrip().startswith(_NOTES))
    return user_turn(text, at, by_person=by_person)


def _denials(record: dict[str, Any], at: str | None) -> Iterator[Passage]:
    for block in list_at(record, "message", "content"):
        for text in texts_at(block, "content"):
            if block.get("is_error") and text.startswith("PreToolUse:"):
                yield Passage("context", text, at)
