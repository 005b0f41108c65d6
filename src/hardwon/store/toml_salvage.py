"""Reads what can be read of a TOML file with a mistake in it."""

from __future__ import annotations

import re
from typing import Any

from hardwon.core import toml

_STATEMENT = re.compile(r"^(?=[ \t]*(?:\[|[\w.-]+[ \t]*=|[<=>|]{7}))", re.MULTILINE)
_MOST_STATEMENTS = 500


def salvage(text: str) -> dict[str, Any]:
    """Each setting is parsed alone, under its table's header. Of two with one name, the first counts."""
    document: dict[str, Any] = {}
    header = ""
    for statement in _STATEMENT.split(text)[:_MOST_STATEMENTS]:
        if statement.lstrip().startswith("["):
            header = statement.partition("\n")[0]
            continue
        # What follows a setting's own line may be the mistake.
        for attempt in (statement, statement.partition("\n")[0]):
            try:
                _add(document, toml.loads(f"{header}\n{attempt}"))
                break
            except ValueError:
                continue
    return document


def _add(document: dict[str, Any], part: dict[str, Any]) -> None:
    for name, value in part.items():
        known = document.setdefault(name, value)
        if known is not value and isinstance(known, dict) and isinstance(value, dict):
            _add(known, value)
