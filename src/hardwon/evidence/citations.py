"""The ids that an agent's words may cite."""

from __future__ import annotations

import re

from hardwon.agents.transcripts.passage import outside_fences

_IN_BRACKETS = re.compile(r"\[([^\[\]\n]{1,300})\]")
# A section's id starts with a path, which may have brackets of its own.
_AROUND_BRACKETS = re.compile(r"\[((?:[^\[\]\n]{0,200}+\[[^\[\]\n]{1,60}+\]){1,4}[^\[\]\n]{1,200}+)\]")
_WORD = re.compile(r"[^\s`'\"*,;:!?()\[\]<>“”‘’（）、，。：]+")
_RANDOM_ID = re.compile(r"(?<![0-9A-Za-z_-])[0-9a-f]{12}(?![0-9A-Za-z_-])")


def candidates(text: str) -> set[str]:
    """Anything in brackets. Without them, only what no ordinary word looks like: a random or a section's id."""
    text = outside_fences(text)
    bracketed = [*_IN_BRACKETS.findall(text), *_AROUND_BRACKETS.findall(text)]
    found = {part.strip(" `*") for inside in bracketed for part in (inside, *inside.split(","))}
    found |= {word.rstrip(".") for word in _WORD.findall(text) if "#" in word[1:]}
    return (found | set(_RANDOM_ID.findall(text))) - {""}
