"""Reads a sentence that wraps over lines as one line."""

from __future__ import annotations

import re
from itertools import pairwise

_STARTS_A_BLOCK = re.compile(r"[-*+] |\d{1,9}[.)] |[#|<@]|[-=]{3}|```|~~~|\*\*[^*]{1,60}(?::\*\*|\*\*:)")
_TAKES_ONE_LINE = re.compile(r"[#|<@]|[-=]{3}|```|~~~")
_ENDS_A_SENTENCE = re.compile(r"(?<!e\.g)[.!?。][)*_]{0,3}$")


def unwrapped(lines: list[str]) -> list[str]:
    """Each line that carries on the sentence of the line above is joined to it."""
    joined = lines[:1]
    for above, line in pairwise(lines):
        if _carries_on(_words(above).rstrip(), _words(line)):
            joined[-1] = f"{joined[-1].rstrip()} {_words(line)}"
        else:
            joined.append(line)
    return joined


def _carries_on(above: str, line: str) -> bool:
    if not above or not line.strip():
        return False
    return not (_TAKES_ONE_LINE.match(above) or _ENDS_A_SENTENCE.search(above) or _STARTS_A_BLOCK.match(line))


def _words(line: str) -> str:
    """Without its indent and the marks of a quotation."""
    return line.lstrip(" \t>")
