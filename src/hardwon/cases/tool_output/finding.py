"""What a tool's report says, before it is placed in the repository."""

from __future__ import annotations

import re
from dataclasses import dataclass

from hardwon.cases.records import Signature

# The escape character is written as itself, as an XML reference, or as pytest spells it: `#x1B`.
_COLOUR = re.compile(r"(?:\x1b|&#0*27;|&#x0*1[bB];|#x1B)(?:\[[0-9;:?]*[A-Za-z]|\(B)")


@dataclass(frozen=True, slots=True)
class ToolFinding:
    source: str
    signature: Signature
    message: str
    path: str | None = None  # As the tool wrote it.
    line: int | None = None
    run: str | None = None  # Tells this run from another that found the same.


@dataclass(frozen=True, slots=True)
class ToolReport:
    findings: list[ToolFinding]
    failed_runs: tuple[str, ...] = ()  # For each, a sentence with the tool's name and its reason.


def without_colours(text: str) -> str:
    return _COLOUR.sub("", text)
