"""A quick look at one end of a transcript, for what the client's events leave out. The hook imports this."""

from __future__ import annotations

import json
import os

from hardwon.agents.event import text_at

_MOST_BYTES = 128 * 1024


def peek_string(path: str | None, *keys: str, last: bool = False) -> str | None:
    """The string under these keys in the first, or the last, JSON line that has one."""
    try:
        if not path or not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            file.seek(max(os.path.getsize(path) - _MOST_BYTES, 0) if last else 0)
            lines = file.read(_MOST_BYTES).split(b"\n")
    except OSError:
        return None
    for line in reversed(lines) if last else lines:
        try:
            if keys[-1].encode() in line and (found := text_at(json.loads(line), *keys)):
                return found
        except (ValueError, RecursionError):
            continue
    return None
