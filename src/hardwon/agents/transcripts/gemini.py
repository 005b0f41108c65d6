"""Gemini CLI: JSON Lines, in which a message is written again when it changes. Subagents have other files."""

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

_OPEN, _CLOSE = "<hook_context>", "</hook_context>"
_NOTES = ("<session_context>", "<state_snapshot>")


def passages(source: Source) -> Iterator[Passage]:
    if source.child:
        raise UnreadableError("the client does not say which transcript is a subagent's")
    prompts: set[str] = set()
    for record in records(source.path):
        at = moment(record.get("timestamp"))
        if record.get("type") == "gemini":
            yield Passage("model", text_at(record, "model"))
            spoken = [it for it in list_at(record, "content") if not list_at(it, "thought")]
            yield Passage("said", "\n".join(texts_at(spoken)), at)
        elif record.get("type") == "user":
            yield from _tool_results(record, at)
            id = text_at(record, "id")
            yield from _prompt(record, at, by_person=id not in prompts)
            prompts.add(id)


def _tool_results(record: dict[str, Any], at: str | None) -> Iterator[Passage]:
    for part in list_at(record, "content"):
        output, error = (text_at(part, "functionResponse", "response", key) for key in ("output", "error"))
        if error.startswith("Tool execution blocked: "):
            yield Passage("context", error, at)
        yield from (Passage("context", text.partition(_OPEN)[2], at) for text in (output, error))


def _prompt(record: dict[str, Any], at: str | None, *, by_person: bool) -> Iterator[Passage]:
    yield from (Passage("context", text.partition(_OPEN)[2], at) for text in texts_at(record, "content"))
    # `content` also has the files that a prompt mentions.
    texts = texts_at(record, "displayContent") or texts_at(record, "content")
    own = (text.rpartition(_CLOSE)[2] if text.startswith(_OPEN) else text for text in texts)
    text = "\n".join(own).strip()
    if not text.startswith(_NOTES):
        yield from user_turn(text, at, by_person=by_person)
