"""Tool calls that the person rejected in Claude Code. The hook imports this.

Of its events only `PostToolBatch` tells of one, and asking for that would start a second hook after every call.
By the next event, the rejection is at the end of the transcript.
"""

from __future__ import annotations

import os

from hardwon.agents.event import text_at
from hardwon.core import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TAIL_BYTES = 128 * 1024
_REJECTED = "The user doesn't want to proceed with this tool use."
_WORDS_FOLLOW = "To tell you how to proceed, the user said:"


def last_rejection(transcript: str, *, with_words: bool) -> str | None:
    """The id of the call. A file that only quotes such a message is no rejection."""
    tail = _tail(transcript)
    mark = (_WORDS_FOLLOW if with_words else _REJECTED).encode()
    if mark not in tail:
        return None
    for line in reversed(tail.split(b"\n")):
        for block in _blocks(line) if mark in line else ():
            said = text_at(block, "content")
            if said.startswith(_REJECTED) and block.get("is_error") and mark.decode() in said:
                return text_at(block, "tool_use_id")
    return None


def _tail(path: str) -> bytes:
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            file.seek(max(os.path.getsize(path) - _TAIL_BYTES, 0))
            return file.read(_TAIL_BYTES)
    except OSError:
        return b""


def _blocks(line: bytes) -> list[Any]:
    try:
        content = quick_json.loads(line)["message"]["content"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
    return content if isinstance(content, list) else []
