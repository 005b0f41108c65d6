"""Wording that the terminal and the pages share."""

from __future__ import annotations

import re
from datetime import UTC, datetime

from hardwon.core.text import counted

# Control characters and direction overrides: with these a lesson could hide text from its reviewer.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"


def visible(text: str) -> str:
    return text if text.isprintable() else re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], text)


def ago(at: str, now: str) -> str:
    try:
        then = datetime.fromisoformat(at)
    except ValueError:
        return at
    seconds = (datetime.fromisoformat(now) - then.replace(tzinfo=then.tzinfo or UTC)).total_seconds()
    for unit, length in (("year", 365 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length * (2 if unit == "year" else 1):
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"
