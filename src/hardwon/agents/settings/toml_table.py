"""Our table in a TOML settings file. Comments, order and line ends stay."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from hardwon.core.errors import HardwonError

_BOM = "\ufeff"


def table_at(text: str, keys: Sequence[str]) -> Any:
    found: Any = _parsed(text).unwrap()
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found


def with_table(text: str, keys: Sequence[str], values: Mapping[str, Any]) -> str:
    present = table_at(text, keys)
    if isinstance(present, dict) and present == present | dict(values):
        return text
    document = _parsed(text)
    table: Any = document
    for depth, key in enumerate(keys, 1):
        if key not in table:
            table[key] = {} if depth == len(keys) else tomlkit.table(is_super_table=True)
        table = table[key]
        if not isinstance(table, MutableMapping):
            raise HardwonError(f"`{'.'.join(keys[:depth])}` is not a table.", "Make it one.")
    table.update(values)
    # Among dotted keys, tomlkit puts a new table's header above lines that then fall into it.
    at_end = f"{text.removeprefix(_BOM)}\n\n[{'.'.join(keys)}]\n{tomlkit.dumps(values)}"
    for edited in (tomlkit.dumps(document), at_end):
        if _parsed(edited).unwrap() == document.unwrap():
            return _like(text, edited)
    raise HardwonError(f"`{'.'.join(keys)}` cannot be set without changing more.", "Write it as a table.")


def without_table(text: str, keys: Sequence[str]) -> str:
    if table_at(text, keys) is None:
        return text
    document = _parsed(text)
    table: Any = document
    for key in keys[:-1]:
        table = table[key]
    del table[keys[-1]]
    return _like(text, tomlkit.dumps(document))


def _parsed(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text.removeprefix(_BOM))
    except TOMLKitError as error:
        raise HardwonError(f"It is not valid TOML: {error}.", "Mend it.") from None


def _like(old: str, new: str) -> str:
    if 0 < old.count("\r\n") == old.count("\n"):
        new = new.replace("\r\n", "\n").replace("\n", "\r\n")
    return _BOM + new if old.startswith(_BOM) else new
