"""The steps in Claude Code's transcript. Few of its `user` records are a person's."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from hardwon.agents.event import text_at
from hardwon.agents.transcripts.passage import FENCE, Source, every_record, list_at, moment, texts_at
from hardwon.agents.transcripts.steps import (
    Damaged,
    Interrupted,
    Occasion,
    Outcome,
    Said,
    Step,
    ToolResult,
    ToolUse,
    Typed,
    blocks_of,
)

# A record with one of these was written by the client.
_CLIENTS_OWN = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "planContent", "sourceToolUseID")
_INTERRUPTED = "[Request interrupted"
# How the client opens the notes that it files as the user's turns, in versions that set no such field.
_NOTES = (
    "<task-notification>",
    "<command-",
    "<local-command-",
    "<bash-",
    _INTERRUPTED,
    "Implement the following plan:\n",
    "Operation stopped by hook:",
    "Stop hook feedback:",
    "The user wants to clarify these questions.",
    "This session is being continued from a previous conversation",
)
_OPENING_TAG = re.compile(r"<([a-z]+[-_][a-z_-]+)(?: [^<>]*)?>")
_CONTEXT_TAGS = ("system-reminder", "ide_")  # These may stand in front of a person's words.
_SLASH_COMMAND = re.compile(r"/[\w:-]+(\s|$)")
_REJECTED = ("The user doesn't want to", "Permission for this tool use was denied")
_DENIED = ("PreToolUse:", "Permission for this", "Permission to use", "Claude requested permissions")
# Snapshots, and the progress of a command or a hook, are a third of all lines.
_OF_NO_USE = re.compile(
    rb'\{(?:"type":"file-history-snapshot"|[^{]*"type":"progress","data":\{"type":"(?:bash|hook)_progress")'
)
_WITH_WORDS = re.compile(r"[Tt]he user said:\n?")


def steps(source: Source) -> Iterator[Step]:
    queue: list[Typed] = []
    is_known_format = False
    for record in every_record(source.path, unless=_OF_NO_USE):
        kind = record.get("type")
        is_known_format = is_known_format or kind in ("user", "assistant", "system", "attachment", "progress")
        if not record:
            yield Damaged()
        elif kind == "progress":
            yield from _nested(source, record)
        elif record.get("isSidechain") or source.child:
            yield from _of_child(record, record, source.child or text_at(record, "agentId") or "sidechain")
        elif kind == "assistant":
            if text_at(record, "message", "model") != "<synthetic>":
                yield from map(Said, texts_at(record, "message", "content"))
            yield from _tool_steps(record, record, None)
        elif kind == "user":
            yield from _tool_steps(record, record, None)
            yield from _from_user(record)
        elif kind == "queue-operation":
            yield from _from_queue(record, queue)
        elif text_at(record, "attachment", "type") == "queued_command":
            yield from _from_attachment(record)
    yield from (typed for typed in queue if typed.text)
    if not is_known_format:
        yield Damaged()


def _nested(source: Source, record: dict[str, Any]) -> Iterator[Step]:
    """A subagent's calls, unless its own transcript has them."""
    if text_at(record, "data", "type") != "agent_progress":
        return
    agent = text_at(record, "data", "agentId")
    folder = os.path.join(source.path.removesuffix(".jsonl"), "subagents")
    if os.path.exists(os.path.join(folder, f"agent-{agent}.jsonl") if agent else folder):
        return
    inner = record["data"].get("message")
    if isinstance(inner, dict):
        yield from _of_child(inner, record, agent or text_at(record, "parentToolUseID") or "sidechain")


def _of_child(record: dict[str, Any], outer: dict[str, Any], child: str) -> Iterator[Step]:
    """Its prompts are its parent's words. A person speaks to it only by rejecting a call."""
    yield from _tool_steps(record, outer, child)
    if text := _persons_words(
        list(map(_reason_for_rejecting, blocks_of(record.get("message"), "tool_result")))
    ):
        at = moment(record.get("timestamp"))
        yield Typed(text_at(outer, "uuid") or at or "", at, text, "rejection")


def _tool_steps(record: dict[str, Any], outer: dict[str, Any], child: str | None) -> Iterator[Step]:
    message = record.get("message")
    for block in list_at(message, "content"):
        kind = text_at(block, "type")
        if kind == "tool_use":
            yield ToolUse(
                text_at(block, "id"),
                text_at(block, "name"),
                block.get("input"),
                record.get("timestamp") or outer.get("timestamp"),
                text_at(outer, "cwd"),
                text_at(message, "model"),
                text_at(outer, "version"),
                child,
            )
        elif kind == "tool_result":
            output = "\n".join(texts_at(block, "content"))
            outcome = _failure(output) if block.get("is_error") else "ok"
            yield ToolResult(text_at(block, "tool_use_id"), outcome, output, _before(record))


def _failure(output: str) -> Outcome:
    if output.startswith((*_REJECTED, _INTERRUPTED)):
        return "rejected"
    return "denied" if output.startswith(_DENIED) else "failed"


def _before(record: dict[str, Any]) -> str | None:
    if text_at(record, "toolUseResult", "type") == "create":
        return ""
    return text_at(record, "toolUseResult", "originalFile") or None


def _from_user(record: dict[str, Any]) -> Iterator[Step]:
    texts = texts_at(record, "message", "content")
    results = blocks_of(record.get("message"), "tool_result")
    reasons = list(filter(None, map(_reason_for_rejecting, results)))
    answers = _own_answers(record)
    if not (texts or reasons or answers):
        return
    if any(text.startswith(_INTERRUPTED) for text in texts):
        yield Interrupted()
    if any(map(record.get, _CLIENTS_OWN)) or not _is_from_person(record):
        return
    occasion: Occasion = (
        "rejection" if reasons else "answer" if answers else "meanwhile" if results else "turn"
    )
    if text := _persons_words([*reasons, *answers, *texts]):
        at = moment(record.get("timestamp"))
        yield Typed(text_at(record, "uuid") or at or "", at, text, occasion)


def _is_from_person(record: Any) -> bool:
    return text_at(record, "origin", "kind") in ("", "human") and text_at(record, "promptSource") != "system"


def _reason_for_rejecting(result: dict[str, Any]) -> str:
    output = "\n".join(texts_at(result, "content")) if result.get("is_error") else ""
    found = _WITH_WORDS.search(output) if output.startswith(_REJECTED) else None
    return output[found.end() :].partition("<system-reminder>")[0] if found else ""


def _own_answers(record: dict[str, Any]) -> list[str]:
    """To the agent's questions, where the person wrote something instead of choosing."""
    own = []
    for question in list_at(record, "toolUseResult", "questions"):
        answer = unchosen = text_at(record, "toolUseResult", "answers", text_at(question, "question"))
        for option in list_at(question, "options"):
            unchosen = unchosen.replace(text_at(option, "label"), "", 1)
        if unchosen.strip(", "):
            own.append(answer)
    return own


def _from_attachment(record: dict[str, Any]) -> Iterator[Step]:
    attachment = record["attachment"]
    if attachment.get("isMeta") or text_at(attachment, "commandMode") not in ("", "prompt"):
        return
    if _is_from_person(attachment) and (text := _persons_words(texts_at(attachment, "prompt"))):
        at = moment(record.get("timestamp"))
        yield Typed(text_at(record, "uuid") or at or "", at, text, "meanwhile")


def _from_queue(record: dict[str, Any], queue: list[Typed]) -> Iterator[Step]:
    """What is removed went to the working agent. What is dequeued gets a record, and what is popped was not sent."""
    operation, text = record.get("operation"), _persons_words(texts_at(record, "content"))
    if operation == "enqueue":
        at = moment(record.get("timestamp"))
        is_typed = _is_from_person(record) and not _SLASH_COMMAND.match(text) and not text.startswith('{"')
        queue.append(Typed(f"queued-{at}", at, text if is_typed else "", "queued"))
    elif operation == "popAll":
        queue.clear()
    elif queue:
        left = queue.pop(next((index for index, each in enumerate(queue) if text and each.text == text), 0))
        if operation == "remove" and left.text:
            yield left


def _persons_words(texts: list[str]) -> str:
    own = (_without_context(text.strip()) for text in texts if f"<{FENCE}>" not in text)
    return "\n".join(text for text in own if text and not text.startswith(_NOTES))


def _without_context(text: str) -> str:
    """The client wraps what it adds in elements. One that is all of a text is never a person's."""
    while opened := _OPENING_TAG.match(text):
        name = opened[1]
        if not name.startswith(_CONTEXT_TAGS):
            return "" if text.endswith(f"</{name}>") else text
        text = text.partition(f"</{name}>")[2].lstrip()
    return text
