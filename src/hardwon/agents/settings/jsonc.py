"""Edits to a JSON settings file that leave the rest of its text as its owner wrote it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from hardwon.agents.settings.jsonc_syntax import Item, Node, after_comments, read
from hardwon.core.errors import HardwonError


def parse(text: str) -> Any:
    """Comments and trailing commas are allowed. A file with no value reads as an empty object."""
    root = read(text)
    return {} if root is None else root.value


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Sets a member, and creates the objects above it."""
    text, trail = _follow(text, keys)
    if missing := keys[len(trail) - 1 :]:
        for key in reversed(missing[1:]):
            value = {key: value}
        return _insert(text, trail, missing[0], value)
    old = trail[-1]
    if json.dumps(old.value, sort_keys=True) == json.dumps(value, sort_keys=True):
        return text
    margin = _margin(text, old.start) if _is_spread(text, trail[:-1]) else None
    return text[: old.start] + _render(text, trail[0], value, margin) + text[old.end :]


def append(text: str, keys: Sequence[str], value: Any) -> str:
    """Adds to an array, and creates it and the objects above it."""
    text, trail = _follow(text, keys)
    if len(trail) <= len(keys):
        return put(text, keys, [value])
    _require(trail[-1], list, keys)
    return _insert(text, trail, None, value)


def remove(text: str, keys: Sequence[str | int]) -> str:
    """Takes out a member or an element, if it is there. Comments and emptied parents stay."""
    while True:  # A name may be repeated, and the earlier member must not come to light.
        _, trail = _follow(text, keys)
        if not keys or len(trail) <= len(keys):
            return text
        text = _cut(text, trail[-2], trail[-1])
        if isinstance(keys[-1], int):
            return text


def _follow(text: str, keys: Sequence[str | int]) -> tuple[str, list[Node]]:
    """The text, given a root if it had none, and the nodes from there as far as the keys exist."""
    root = read(text)
    if root is None:
        separator = _newline(text) if text.strip("\ufeff") and not text.endswith("\n") else ""
        return _follow(text + separator + "{}" + _newline(text), keys)
    trail = [root]
    for depth, key in enumerate(keys):
        _require(trail[-1], dict if isinstance(key, str) else list, keys[:depth])
        child = next((item.node for item in reversed(trail[-1].items) if item.key == key), None)
        if child is None:
            break
        trail.append(child)
    return text, trail


def _require(node: Node, kind: type, keys: Sequence[str | int]) -> None:
    if not isinstance(node.value, kind):
        name = f"`{'.'.join(map(str, keys))}`" if keys else "The top level"
        wanted = "an object" if kind is dict else "an array"
        raise HardwonError(f"{name} is not {wanted}.", f"Make it {wanted}, or remove it.")


def _insert(text: str, trail: list[Node], key: str | None, value: Any) -> str:
    root, parent = trail[0], trail[-1]
    last = parent.items[-1] if parent.items else None
    content_end = _end_with_comma(last) if last else parent.start + 1
    position = after_comments(text, content_end)
    inside = text[parent.start + 1 : parent.end - 1] if last is None else None
    colon, comma = _separators(text, root)

    if _is_spread(text, trail):
        outer = _margin(text, parent.start)
        starts_line = last is not None and "\n" in text[last.gap : last.start]
        margin = _margin(text, last.start) if last and starts_line else outer + _indent(text, root)
        before, rendered = _newline(text) + margin, _render(text, root, value, margin)
        after = _newline(text) + outer if inside == "" else ""
    else:
        before = comma[1:] if last else text[position : parent.end - 1]
        rendered, after = _render(text, root, value, None), ""
    name = "" if key is None else json.dumps(key, ensure_ascii=False) + colon
    trailing_comma = "," if last and last.comma is not None else ""
    text = text[:position] + before + name + rendered + trailing_comma + after + text[position:]
    return text[:content_end] + "," + text[content_end:] if last and not trailing_comma else text


def _cut(text: str, parent: Node, node: Node) -> str:
    index, item = next((index, item) for index, item in enumerate(parent.items) if item.node is node)
    previous = parent.items[index - 1] if index else None
    floor = _end_with_comma(previous) if previous else parent.start + 1
    before_comma = text[node.end : item.comma] if item.comma is not None else ""
    rest = (before_comma if before_comma.strip() else "") + text[_end_with_comma(item) :]

    following = rest.lstrip(" \t")[:1]
    after_comment = "//" in text[floor : item.gap] and "\n" in text[item.gap : item.start]
    # Whatever else is on its line moves into its place. Otherwise the gap before it goes too.
    if following not in "\r\n" and (following not in "]}" or after_comment):
        head, rest = text[: item.start], rest.lstrip(" \t")
    else:
        head = text[: item.gap]
    if previous and item.comma is None:
        head = head[: floor - 1] + head[floor:]
    closing = _newline(text) + _margin(text, parent.start)
    if len(head) == parent.start + 1 and rest.startswith((closing + "}", closing + "]")):
        rest = rest[len(closing) :]
    return head + rest


def _end_with_comma(item: Item) -> int:
    return item.node.end if item.comma is None else item.comma + 1


def _is_spread(text: str, trail: list[Node]) -> bool:
    """Whether the last container has its items on lines of their own. An empty one follows its parent."""
    for node in reversed(trail):
        if node.items:
            last = node.items[-1]
            return "\n" in text[last.gap : last.start] + text[last.node.end : node.end]
        if inside := text[node.start + 1 : node.end - 1]:
            return "\n" in inside
    return True


def _render(text: str, root: Node, value: Any, margin: str | None) -> str:
    """On one line if there is no margin."""
    colon, comma = _separators(text, root)
    if margin is None:
        return json.dumps(value, ensure_ascii=False, separators=(comma, colon))
    lines = json.dumps(value, ensure_ascii=False, separators=(",", colon), indent=_indent(text, root))
    return lines.replace("\n", _newline(text) + margin)


def _separators(text: str, root: Node) -> tuple[str, str]:
    tight = bool(root.items) and text[root.items[0].node.start - 1] == ":"
    return (":", ",") if tight else (": ", ", ")


def _indent(text: str, root: Node) -> str:
    return _margin(text, root.items[0].start) or "  " if root.items else "  "


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
