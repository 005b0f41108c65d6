"""How each client runs with nobody at the keyboard. Each reads its prompt from standard input."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from typing import Any

from hardwon.agents import registry
from hardwon.agents.event import text_at
from hardwon.agents.settings.obstacles import Obstacle, obstacles
from hardwon.agents.transcripts.passage import list_at

# None of these may grant a permission or trust.
_ARGUMENTS = {
    "claude-code": ("--print", "--output-format", "stream-json", "--verbose"),
    "codex": ("exec", "--json"),
    "gemini": (),
    "copilot": (),
    "opencode": ("run",),
    "cline": ("--act",),
    "cursor": ("--print",),
}
_COLOURS = re.compile(r"\x1b\[[0-9;]{0,30}[A-Za-z]")


def program(agent: str) -> str | None:
    """In full: a relative PATH entry must not find a program that the worktree brings."""
    found = shutil.which(registry.client(agent).PROGRAM)
    return found and os.path.abspath(found)


def command(agent: str, own_arguments: Sequence[str]) -> list[str]:
    return [program(agent) or registry.client(agent).PROGRAM, *_ARGUMENTS[agent], *own_arguments]


def obstacles_in(agent: str, folder: str, main_checkout: str, own_arguments: Sequence[str]) -> list[Obstacle]:
    """What would keep the client from running our hooks in a worktree at or below `folder`."""
    if agent == "codex":  # It takes a linked worktree's trust and hooks from the main checkout.
        lifted = "--dangerously-bypass-hook-trust" in own_arguments
        found = [it for it in obstacles(agent, main_checkout) if not (lifted and "/hooks in Codex" in it[1])]
        return [(problem, fix.replace(" here ", f" in {main_checkout} ")) for problem, fix in found]
    return [
        (problem, fix.replace(" here", f" in {folder}"))
        for problem, fix in obstacles(agent, folder)
        if "`claude -p`" not in problem  # Which is how it runs.
    ]


def progress(agent: str, line: str) -> list[str]:
    """What a line of the client's output tells a person. Tools' results are left out."""
    try:
        event = json.loads(line) if agent in _READERS and line.startswith("{") else None
    except (ValueError, RecursionError):
        return []
    told = _READERS[agent](event) if event is not None else [_COLOURS.sub("", line)]
    return [text for text in told if text.strip()]


def _claude_code(event: dict[str, Any]) -> Iterator[str]:
    if event.get("type") == "assistant":
        for block in list_at(event, "message", "content"):
            about = (
                text_at(block, "input", key) for key in ("file_path", "command", "pattern", "description")
            )
            yield text_at(block, "text") or f"{text_at(block, 'name')} {next(filter(None, about), '')}"
    elif event.get("type") == "result":
        if refused := dict.fromkeys(text_at(it, "tool_name") for it in list_at(event, "permission_denials")):
            yield f"Calls that were not allowed: {', '.join(refused)}"
        if event.get("is_error"):
            yield text_at(event, "result") or text_at(event, "subtype")


def _codex(event: dict[str, Any]) -> Iterator[str]:
    kind = text_at(event, "item", "type")
    if event.get("type") == "item.started":
        yield text_at(event, "item", "command") or text_at(event, "item", "tool")
    elif event.get("type") == "item.completed" and kind != "reasoning":
        yield text_at(event, "item", "text") or text_at(event, "item", "message")
        for change in list_at(event, "item", "changes"):
            yield f"{text_at(change, 'kind')} {text_at(change, 'path')}"
    else:
        yield text_at(event, "error", "message") or text_at(event, "message")


_READERS = {"claude-code": _claude_code, "codex": _codex}
