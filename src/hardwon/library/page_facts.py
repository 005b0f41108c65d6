"""What a document says of itself: its kind, sources, conflicts and unknowns."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.core.text import shorten
from hardwon.search.passages import Block

# The words that name each kind. Of two in one name, the earlier kind wins.
KINDS = {
    "dependency-map": r"dependenc(?:y|ies) (?:map|graph)s?|^dependencies$",
    "service-map": r"service (?:map|catalog|catalogue)s?|^services$|^maps?$",
    "known-error": r"known (?:error|issue|problem)s?|troubleshooting|^kedb$|^errors$",
    "incident": r"incidents?|post ?mortems?",
    "runbook": r"run ?books?|playbooks?",
    "decision": r"decisions?|adrs?|rfcs?",
    "architecture": r"architectur(?:e|al)|^design$",
    "pattern": r"patterns?|conventions?",
}
_TOPICS = {
    "sources": "sources?|references",
    "conflicts": "conflicts?|contradictions?",
    "unknowns": "unknowns?|open questions?",
}
_TOPIC = "|".join(_TOPICS.values())
_HEADING = re.compile(rf"(?:known )?(?:{_TOPIC})(?:(?: and | or |, | ?[/&] ?)(?:{_TOPIC}))?:?", re.IGNORECASE)
_LABEL = re.compile(
    rf"[\s>*_+-]{{0,12}}(?:\[!?({_TOPIC})\]:?|({_TOPIC})[*_]{{0,2}}:)[*_]{{0,2}}(.*)", re.IGNORECASE
)
_BULLET = re.compile(r"\s*+(?:[-*+]|\d++\.) ")
_NOTHING = ("", "none", "none known", "n/a")


@dataclass(frozen=True, slots=True)
class Note:
    line: int
    text: str


def kind_of(path: str, title: str, header: Mapping[str, Any]) -> str | None:
    """By its front matter, else its folders, closest first, else its name or title."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0]
    own = stem if "map" in stem else None  # Maps are often kept with the architecture.
    for said in (header.get("kind"), header.get("type"), own, *reversed(folders), stem, title):
        words = " ".join(re.findall("[a-z]+", said[:200].lower())) if isinstance(said, str) else ""
        if kind := next(
            (kind for kind, named in KINDS.items() if re.search(rf"\b(?:{named})\b", words)), None
        ):
            return kind
    return None


def notes_in(header: Mapping[str, Any], blocks: Sequence[Block]) -> dict[str, list[Note]]:
    """By topic: from the front matter, a section of that name, or a line such as `Unknown: ...`."""
    found: list[tuple[str, int, str]] = []
    for key, value in header.items():
        if _HEADING.fullmatch(label := key.replace("_", " ")):
            found += [(label, 1, each) for each in listed(value)]
    for block in (each for each in blocks if not each.is_code):
        lines = block.text.split("\n")
        is_section = _HEADING.fullmatch(block.heading)
        for at, line in enumerate(lines):
            if marked := _LABEL.match(line):
                rest = marked[3].strip() or "".join(lines[at + 1 : at + 2]).lstrip("> -*")
                found.append((marked[1] or marked[2], block.line + at, rest))
            elif is_section and ((bullet := _BULLET.match(line)) or at == 0):
                found.append((block.heading, block.line + at, line[bullet.end() if bullet else 0 :]))
    notes: dict[str, list[Note]] = {topic: [] for topic in _TOPICS}
    for label, number, text in found:
        if text.strip(" .").lower() not in _NOTHING:
            topic = next(name for name, words in _TOPICS.items() if re.search(words, label, re.IGNORECASE))
            notes[topic].append(Note(number, shorten(text, 200)))
    return notes


def listed(value: object) -> list[str]:
    """A front-matter value as words, whatever its shape."""
    if isinstance(value, dict):
        return [" ".join(word for each in value.values() for word in listed(each))]
    if isinstance(value, list):
        return [word for each in value for word in listed(each)]
    return [value] if isinstance(value, str) and value.strip() not in ("", "~", "null") else []
