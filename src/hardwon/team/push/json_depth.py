"""How deeply JSON from outside may nest."""

from __future__ import annotations

import json
import re
from itertools import accumulate

MAX_DEPTH = 32
_STRINGS = re.compile(rb'"[^"]*"')
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def is_too_deep(body: bytes) -> bool:
    """Without parsing it, which is what would run out of stack."""
    if (encoding := json.detect_encoding(body)) != "utf-8":  # In UTF-16, half a letter may be a quote.
        body = body.decode(encoding, "replace").encode()
    unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = _STRINGS.sub(b"", unescaped).translate(None, _NOT_BRACKETS)
    depths = accumulate(1 if bracket in b"[{" else -1 for bracket in brackets)
    return any(depth > MAX_DEPTH for depth in depths)
