"""The words of hardwon's own that commands and options are named after, and so cannot give way to plain ones."""

from __future__ import annotations

import re

MEANINGS = {
    "attempt": "An attempt is one session of an agent.",
    "sighting": "A sighting is one time that a defect was seen.",
}


def meanings_for(text: str) -> list[str]:
    """Of the words that the text uses and does not explain."""
    return [
        meaning
        for word, meaning in MEANINGS.items()
        if re.search(rf"\b{word}s?\b", text, re.IGNORECASE) and meaning not in text
    ]
