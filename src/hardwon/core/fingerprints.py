"""Recognises a match after a refactoring, without keeping its text. The hook imports this.

A fingerprint is three hashes: of the match's lines as any formatter leaves them, and of the match's shape
together with the shape of the line above it, and of the line below it. A shape ignores names.
"""

from __future__ import annotations

import re
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from hardwon.core.changes import Match

_LONGEST = 4000
_FORMATTERS_CHOICE = str.maketrans("", "", "'\"`,;()\\")
_NAME = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_COMMENT_TO_LINE_END = r"\s(?:#|//) .*\n"


def unformatted(text: str) -> str:
    """Without what formatters add, drop or swap: spaces, quotes, commas, semicolons and parentheses."""
    return "".join(text[:_LONGEST].split()).translate(_FORMATTERS_CHOICE)


def shape(text: str) -> str:
    text = text[:_LONGEST]
    if "\n" in text:  # A match that is spread over lines may have comments between them.
        text = re.sub(_COMMENT_TO_LINE_END, "\n", text)
    return unformatted(re.sub(_NAME, "_", text))


def fingerprint(lines: Sequence[str], match: Match) -> str:
    first, last, text = match
    above = next((line for line in reversed(lines[max(first - 3, 0) : first]) if unformatted(line)), "")
    below = next((line for line in lines[last + 1 : last + 4] if unformatted(line)), "")
    parts = (
        unformatted("".join(line[:_LONGEST].strip() for line in lines[first : last + 1])),
        f"{shape(text)}\n{shape(above)}",
        f"{shape(text)}\n{shape(below)}",
    )
    return "".join(f"{crc32(part.encode(errors='replace')):08x}" for part in parts)


def same_text(fingerprint: str) -> str:
    return fingerprint[:8]


def same_above(fingerprint: str) -> str:
    return fingerprint[8:16]


def same_below(fingerprint: str) -> str:
    return fingerprint[16:]


def same_surroundings(fingerprint: str) -> str | None:
    """None for a match that stands alone, where any other of its shape would do."""
    return None if same_above(fingerprint) == same_below(fingerprint) else fingerprint[8:]


# The ways in which a match is recognised, the surest first. `str` compares all of the fingerprint.
UNCHANGED = (str, same_text)
IN_ITS_FILE = (*UNCHANGED, same_above, same_below)
IN_A_RENAMED_FILE = (*UNCHANGED, same_surroundings)


def unpaired(
    new: Sequence[str], old: Sequence[str], ways: Sequence[Callable[[str], str | None]]
) -> tuple[list[str], list[str]]:
    """What is left of each side, when each old match has explained at most one new one."""
    new, old = list(new), list(old)
    for way in ways:
        if not (new and old):
            break
        spare: dict[str | None, list[str]] = {}
        for each in old:
            spare.setdefault(way(each), []).append(each)
        left = []
        for each in new:
            key = way(each)
            if key is not None and spare.get(key):
                spare[key].pop()
            else:
                left.append(each)
        new, old = left, [each for group in spare.values() for each in group]
    return new, old
