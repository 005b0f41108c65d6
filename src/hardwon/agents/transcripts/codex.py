"""Codex: JSON Lines, a file for each agent. Its `response_item` records are the model's history."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hardwon.agents.event import text_at
from hardwon.agents.transcripts.passage import (
    Passage,
    Source,
    UnreadableError,
    list_at,
    moment,
    records,
    texts_at,
    user_turn,
)

_DENIED = "blocked by PreToolUse hook: "


def passages(source: Source) -> Iterator[Passage]:
    own_from = None
    for record in records(source.path):
        kind, item, ordinal = record.get("type"), record.get("payload"), record.get("ordinal")
        if not isinstance(item, dict):
            continue
        if kind == "session_meta" and own_from is None:
            if item.get("id") != (source.child or source.session):
                raise UnreadableError("the transcript that the client named is another agent's")
            own_from = item.get("subagent_history_start_ordinal") or 0
            yield Passage("agent_version", text_at(item, "cli_version"))
        elif isinstance(ordinal, int) and isinstance(own_from, int) and ordinal < own_from:
            continue  # A forked child starts with a copy of its parent's history.
        elif kind == "turn_context":
            yield Passage("model", text_at(item, "model"))
        elif kind == "response_item" and not any(list_at(record, "metadata", "compaction_output")):
            yield from _item(item, moment(record.get("timestamp")))


def _item(item: dict[str, Any], at: str | None) -> Iterator[Passage]:
    role, text = item.get("role"), "\n".join(texts_at(item, "content"))
    if role == "assistant":
        yield Passage("said", text, at)
    elif role == "developer":
        yield Passage("context", text, at)
    elif role == "user":
        kinds = list_at(item, "internal_chat_message_metadata_passthrough", "content_item_kinds")
        by_person = "user.text" in kinds if kinds else not text.startswith(("<", "# AGENTS.md"))
        yield from user_turn(text, at, by_person=by_person)
    for output in texts_at(item, "output"):
        yield Passage("context", output.partition(_DENIED)[2], at)
