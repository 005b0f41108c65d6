"""Parts of a transcript's texts. Half a secret no longer looks like one, so more is redacted than is kept."""

from __future__ import annotations

from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed

_MARGIN = 100  # Room for the name that marks a value as a secret.


def opening(text: str, chars: int) -> str:
    end = text.find("\n", chars + _MARGIN)
    return _redacted(text, text[:end] if end > 0 else text)[:chars]


def closing(text: str, chars: int) -> str:
    start = text.rfind("\n", 0, max(len(text) - chars - _MARGIN, 0)) + 1
    return _redacted(text, text[start:])[-chars:]


def _redacted(whole: str, lines: str) -> str:
    """Only a private key spans many lines."""
    return redact(well_formed(whole if "PRIVATE KEY" in whole else lines))


def ends_of(text: str, most: int) -> str:
    """A person's own words come before what they paste, or after it."""
    return text if len(text) <= most else f"{text[: most * 3 // 5]} […] {text[-(most * 2 // 5) :]}"


def added(before: str, after: str) -> str:
    old = set(before.split("\n"))
    return "\n".join(line for line in after.split("\n") if line not in old)
