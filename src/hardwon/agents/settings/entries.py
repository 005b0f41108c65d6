"""Our entries in agents' settings: finding them, putting them in and taking them out, as text."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from hardwon.agents import registry
from hardwon.agents.registry import HOOK_PROGRAM
from hardwon.agents.settings import jsonc
from hardwon.agents.settings.wiring import PLUGIN_MARK, Programs, Wire
from hardwon.core.errors import HardwonError
from hardwon.core.text import unix_lines
from hardwon.store.layout import Layout

ANY_PROGRAMS = Programs(HOOK_PROGRAM, "hardwon")


def wired_agents(layout: Layout) -> list[str]:
    return [name for name in registry.NAMES if registry.is_wired(registry.client(name), layout.root)]


def with_wire(text: str, wire: Wire) -> str:
    match wire.shape:
        case "file":
            if text.strip() and not _is_our_file(text):
                raise HardwonError("hardwon did not write it.", "Rename it.")
            return text if unix_lines(text) == wire.value else str(wire.value)
        case "table":
            from hardwon.agents.settings.toml_table import with_table

            return with_table(text, wire.keys, wire.value)
        case "default":
            return jsonc.put(text, wire.keys, wire.value) if _value(text, wire.keys) is None else text
        case "member":
            present = _value(text, wire.keys)
            merged = (present if isinstance(present, dict) else {}) | wire.value  # Their `env`, say, stays.
            return text if merged == present else jsonc.put(text, wire.keys, merged)
    if our_entries(text, wire) == [wire.value]:
        return text
    return jsonc.append(_without_items(text, wire), wire.keys, wire.value)


def without_wire(text: str, wire: Wire) -> str:
    """Also drops the arrays and objects that this leaves empty."""
    match wire.shape:
        case "file":
            return "" if _is_our_file(text) else text
        case "table":
            from hardwon.agents.settings.toml_table import without_table

            return without_table(text, wire.keys)
        case "default":
            return text
    cut = jsonc.remove(text, wire.keys) if wire.shape == "member" else _without_items(text, wire)
    if cut != text:
        for depth in range(len(wire.keys), 0, -1):
            if _value(cut, wire.keys[:depth]) in ([], {}):
                cut = jsonc.remove(cut, wire.keys[:depth])
    return cut


def our_entries(text: str, wire: Wire) -> list[Any]:
    """What the file has in this wire's place, as it is spelled there."""
    match wire.shape:
        case "item":
            return [item for item in _items(text, wire) if _is_ours(item)]
        case "file":
            return [unix_lines(text)] if _is_our_file(text) else []
        case "table":
            from hardwon.agents.settings.toml_table import table_at

            found = table_at(text, wire.keys)
        case _:
            found = _value(text, wire.keys)
    return [] if found is None else [found]


def holds_nothing(text: str, wires: Sequence[Wire]) -> bool:
    """Whether a file without our entries has only what we had to add for their sake."""
    for wire in wires:
        if wire.shape == "default":
            text = jsonc.remove(text, wire.keys)
    return "".join(text.split()) in ("", "{}")


def _is_our_file(text: str) -> bool:
    return text.lstrip("\ufeff").startswith(PLUGIN_MARK)


def _without_items(text: str, wire: Wire) -> str:
    for at, item in reversed(list(enumerate(_items(text, wire)))):
        if not _is_ours(item):
            continue
        # Someone may have put a hook of their own into our group.
        group = item.get("hooks") if isinstance(item, dict) else None
        if isinstance(group, list) and not all(map(_is_ours, group)):
            for inner in reversed([n for n, hook in enumerate(group) if _is_ours(hook)]):
                text = jsonc.remove(text, [*wire.keys, at, "hooks", inner])
        else:
            text = jsonc.remove(text, [*wire.keys, at])
    return text


def _is_ours(item: Any) -> bool:
    return HOOK_PROGRAM in json.dumps(item)


def _items(text: str, wire: Wire) -> list[Any]:
    items = _value(text, wire.keys)
    return items if isinstance(items, list) else []


def _value(text: str, keys: Sequence[str]) -> Any:
    value = jsonc.parse(text)
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
