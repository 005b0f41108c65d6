"""JSON with comments and trailing commas, parsed with the place of everything in the text."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from hardwon.core.errors import HardwonError

MAX_DEPTH = 100
_COMMENTS = re.compile(r"(?:[ \t\r\n\ufeff]*+(?://[^\r\n]*+|/\*.*?\*/))*+", re.DOTALL)
_SPACE = re.compile(r"[ \t\r\n\ufeff]*+")
_SCALAR = re.compile(r'"(?:[^"\\\n]|\\.)*+"|-?\d[\d.eE+-]*+|true|false|null')


@dataclass(slots=True)
class Node:
    value: Any
    start: int
    end: int
    items: list[Item] = field(default_factory=list)


@dataclass(slots=True)
class Item:
    """An object's member or an array's element."""

    key: str | int
    gap: int  # Where the white space before it starts.
    start: int
    node: Node
    comma: int | None  # The one that follows it.


@lru_cache(maxsize=4)  # A sync asks one file for several settings.
def read(text: str) -> Node | None:
    """None for a text with nothing but white space and comments. The result is shared: do not change it."""
    start = skip(text, 0)
    if start == len(text):
        return None
    root = _node(text, start, 0)
    if (end := skip(text, root.end)) < len(text):
        raise _unexpected(text, end, "the end of the file")
    return root


def after_comments(text: str, position: int) -> int:
    match = _COMMENTS.match(text, position)
    return match.end() if match else position


def skip(text: str, position: int) -> int:
    match = _SPACE.match(text, after_comments(text, position))
    return match.end() if match else position


def _node(text: str, start: int, depth: int) -> Node:
    if not text.startswith(("{", "["), start):
        return _scalar(text, start)
    if depth == MAX_DEPTH:
        raise _unexpected(text, start, f"at most {MAX_DEPTH} levels")
    closer = "}" if text[start] == "{" else "]"
    items: list[Item] = []
    gap = after_comments(text, start + 1)
    while not text.startswith(closer, position := skip(text, gap)):
        if items and items[-1].comma is None:
            raise _unexpected(text, position, f"`,` or `{closer}`")
        key, value_start = _key(text, position) if closer == "}" else (len(items), position)
        node = _node(text, value_start, depth + 1)
        following = skip(text, node.end)
        comma = following if text.startswith(",", following) else None
        items.append(Item(key, gap, position, node, comma))
        gap = after_comments(text, node.end if comma is None else comma + 1)
    members = {item.key: item.node.value for item in items}
    return Node(members if closer == "}" else list(members.values()), start, position + 1, items)


def _key(text: str, start: int) -> tuple[str, int]:
    if not text.startswith('"', start):
        raise _unexpected(text, start, "a name in double quotes")
    key = _scalar(text, start)
    colon = skip(text, key.end)
    if not text.startswith(":", colon):
        raise _unexpected(text, colon, "`:`")
    return key.value, skip(text, colon + 1)


def _scalar(text: str, start: int) -> Node:
    match = _SCALAR.match(text, start)
    source = match[0] if match else ""
    try:
        return Node(json.loads(source), start, start + len(source))
    except ValueError:
        raise _unexpected(text, start, "a value") from None


def _unexpected(text: str, position: int, wanted: str) -> HardwonError:
    line = text.count("\n", 0, position) + 1
    return HardwonError(f"The JSON is not valid at line {line}: expected {wanted}.", "Mend it there.")
