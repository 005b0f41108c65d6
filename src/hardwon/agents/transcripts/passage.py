"""What every client's transcript is turned into, and what the readers share."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from pydantic_core import from_json

from hardwon.agents.event import text_at

FENCE = "hardwon-lessons"
MAX_RECORD_BYTES = 16 * 1024 * 1024
_TAG = re.compile(rf"(?:<|&lt;)(/?){FENCE}(?:>|&gt;)")


class Source(NamedTuple):
    """One attempt's transcript. A file may hold other attempts' too."""

    agent: str
    path: str
    session: str
    child: str | None


class Passage(NamedTuple):
    """`context` is what a hook gave the model, `said` the model's own words, and `typed` a person's."""

    kind: Literal["context", "said", "typed", "model", "agent_version"]
    text: str
    at: str | None = None
    # Set where hook text and a tool's output look alike: only what was delivered since then can be ours.
    since: str | None = None


class UnreadableError(Exception):
    """Says why, as a reason in a receipt."""


def records(path: str, holding: bytes = b"") -> Iterator[dict[str, Any]]:
    """The objects of a JSON Lines file. A line that is damaged, half written or huge is passed over.

    So is one without `holding`, which spares parsing it.
    """
    for line in _lines(path):
        if holding in line and (record := parsed(line)):
            yield record


def every_record(path: str, unless: re.Pattern[bytes] | None = None) -> Iterator[dict[str, Any]]:
    """The same, with an empty one for each damaged or huge line. A line that opens with `unless` is not parsed."""
    for line in _lines(path):
        if not line.isspace() and not (unless and unless.match(line)):
            yield _quickly_parsed(line)


def _quickly_parsed(line: bytes) -> dict[str, Any]:
    """In half the time. That parser refuses half of a surrogate pair, which clients write where they cut a text."""
    try:
        value = from_json(line, cache_strings="keys")
    except ValueError:
        return parsed(line)
    return value if isinstance(value, dict) else {}


def _lines(path: str) -> Iterator[bytes]:
    """A huge one is empty."""
    with open(path, "rb", buffering=1 << 18) as file:
        while line := file.readline(MAX_RECORD_BYTES):
            if len(line) < MAX_RECORD_BYTES:
                yield line
                continue
            while line and not line.endswith(b"\n"):
                line = file.readline(MAX_RECORD_BYTES)
            yield b""


def parsed(data: object) -> dict[str, Any]:
    try:
        value = json.loads(data) if isinstance(data, str | bytes) else None
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def list_at(value: Any, *keys: str) -> list[Any]:
    """The list under these keys. One value stands for a list of one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, list) else [] if value is None else [value]


def texts_at(value: Any, *keys: str) -> list[str]:
    """Of content that is a string, or a list of strings or of blocks with `text`."""
    texts = (part if isinstance(part, str) else text_at(part, "text") for part in list_at(value, *keys))
    return [text for text in texts if text]


def moment(value: object) -> str | None:
    """A time in ISO form or in milliseconds, as the ledger writes it."""
    try:
        if isinstance(value, int | float):
            time = datetime.fromtimestamp(value / 1000, UTC)
        else:
            time = datetime.fromisoformat(str(value)).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def user_turn(text: str, at: str | None, *, by_person: bool) -> Iterator[Passage]:
    """A hook's reason for going on comes back as a user's turn, which nobody typed."""
    if _TAG.search(text):
        yield Passage("context", text, at)
    elif by_person:
        yield Passage("typed", text.strip(), at)


def outside_fences(text: str) -> str:
    """Without any copy of what we injected. A tag that is only mentioned, and never closed, hides nothing."""
    outside, position, opened = [], 0, None
    for tag in _TAG.finditer(text):
        if not tag[1] and opened is None:
            opened = tag.start()
        elif tag[1] and opened is not None:
            outside.append(text[position:opened])
            position, opened = tag.end(), None
    return "\n".join([*outside, text[position:]])
