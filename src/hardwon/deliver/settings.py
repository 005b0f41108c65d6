"""Our entries in agents' settings: finding them, putting them in and taking them out, as text."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from hardwon.agents import registry
from hardwon.agents.wiring import HOOK_PROGRAM, Programs, Wire
from hardwon.core.errors import HardwonError
from hardwon.store import files, jsonc
from hardwon.store.layout import Layout

MAX_BYTES = 4 * 1024 * 1024
ANY_PROGRAMS = Programs(HOOK_PROGRAM, "hardwon")


def wired_agents(layout: Layout) -> list[str]:
    """Those whose settings call our hook, whoever put it there."""
    return [name for name in registry.NAMES if _is_wired(layout, registry.client(name).wires(ANY_PROGRAMS))]


def _is_wired(layout: Layout, wires: Sequence[Wire]) -> bool:
    for path in {wire.path for wire in wires}:
        try:
            if HOOK_PROGRAM in files.read_text(os.path.join(layout.root, path), MAX_BYTES):
                return True
        except (HardwonError, OSError):
            continue
    return False


def with_wire(text: str, wire: Wire) -> str:
    if wire.shape == "member":
        return jsonc.put(text, wire.keys, wire.value)
    if [item for item in _items(text, wire) if _is_ours(item)] == [wire.value]:
        return text
    return jsonc.append(_without_items(text, wire), wire.keys, wire.value)


def without_wire(text: str, wire: Wire) -> str:
    """Also drops the arrays and objects that this leaves empty."""
    cut = jsonc.remove(text, wire.keys) if wire.shape == "member" else _without_items(text, wire)
    if cut != text:
        for depth in range(len(wire.keys), 0, -1):
            if _value(cut, wire.keys[:depth]) in ([], {}):
                cut = jsonc.remove(cut, wire.keys[:depth])
    return cut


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
