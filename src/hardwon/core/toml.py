"""Reading TOML within limits."""

from __future__ import annotations

import re
import tomllib
from typing import Any

MAX_KEY_PARTS = 100
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = rf"(?m)(?:^|[\[{{,])(?:{_PART}\.){{{MAX_KEY_PARTS}}}"


def loads(text: str) -> dict[str, Any]:
    """Raises ValueError. tomllib's time and memory grow with the square of a key's parts."""
    if text.count(".") >= MAX_KEY_PARTS and re.search(_DEEP_KEY, text):
        raise ValueError(f"A key has more than {MAX_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("It nests too deeply") from None
