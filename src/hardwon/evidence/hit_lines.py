"""Finds the line of code behind a hash. The ledger keeps no code, so it is looked for where it still is."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from hardwon.agents import transcripts
from hardwon.agents.transcripts.passage import MAX_RECORD_BYTES, Source, UnreadableError, parsed, records
from hardwon.core.changes import line_hash
from hardwon.core.errors import HardwonError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten, source_text, well_formed
from hardwon.guards.commands import spelled
from hardwon.guards.judge import MAX_FILE_BYTES
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import open_ledger
from hardwon.system import files
from hardwon.system.git.blame import text_at

_MOST_CHARS = 300
_MOST_COMMAND_CHARS = 4000
_ARGUMENTS = ("input", "arguments", "args")  # What clients call them.


class HitLines:
    """For one page: each file and each transcript is read once."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._in_file = cache(self._read_file)
        self._in_transcript = cache(self._read_transcript)

    def line(
        self, path: str | None, hash: str | None, *, commit: str | None = None, attempt: str | None = None
    ) -> str | None:
        """Without its secrets. A change that was refused never reached a file, so only a transcript has it."""
        if not hash:
            return None
        if path and hash == line_hash(path):  # A `path` guard's hit is on no line.
            return path
        found = None
        if path and self._layout.parts.source_tree:
            found = self._in_file(path, None).get(hash) or self._in_file(path, commit or "HEAD").get(hash)
        if attempt and not found and self._layout.parts.has_transcripts:
            found = self._in_transcript(attempt, not path).get(hash)
        return shorten(redact(well_formed(found)), _MOST_CHARS) if found else None

    def _read_file(self, path: str, commit: str | None) -> dict[str, str]:
        if commit:
            return _by_hash(text_at(self._layout.root, commit, path).split("\n"))
        try:
            data = files.read_bytes(os.path.join(self._layout.root, path), MAX_FILE_BYTES)
        except (HardwonError, OSError, ValueError):
            return {}
        return _by_hash((source_text(data) or "").split("\n"))

    def _read_transcript(self, attempt: str, commands: bool) -> dict[str, str]:
        try:
            with open_ledger(self._layout) as ledger:
                source = transcripts.locate(ledger.attempt(attempt))
            texts = [text for record in _records_of(source) for text in _written_in(record)]
        except (HardwonError, OSError, UnreadableError, RecursionError):
            return {}
        if commands:
            typed = (text for text in texts if len(text) <= _MOST_COMMAND_CHARS)
            return _by_hash([call for text in typed for call in spelled(text)])
        lines = [line for text in texts for line in text.split("\n")]
        added_by_patches = [line[1:] for line in lines if line.startswith("+")]
        return _by_hash([*lines, *added_by_patches])


def _records_of(source: Source) -> Iterable[Mapping[str, Any]]:
    if source.path.endswith(".json"):
        return [parsed(files.read_bytes(source.path, MAX_RECORD_BYTES))]
    return records(source.path) if source.path.endswith(".jsonl") else []


def _written_in(value: Any, is_argument: bool = False) -> Iterator[str]:
    """The strings in the arguments of a record's tool calls. Some clients keep those as JSON in a string."""
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from _written_in(each, is_argument or key in _ARGUMENTS)
    elif isinstance(value, list):
        for each in value:
            yield from _written_in(each, is_argument)
    elif isinstance(value, str) and is_argument:
        yield value
        yield from _written_in(parsed(value), is_argument)


def _by_hash(lines: list[str]) -> dict[str, str]:
    return {line_hash(line): line.strip() for line in lines}
