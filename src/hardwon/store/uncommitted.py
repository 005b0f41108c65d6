"""Copies of a person's decisions that no commit holds yet, for `hook/protection/put_back.py`. The hook imports this."""

from __future__ import annotations

import os

from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import TypedDict

    from hardwon.store.layout import Layout

    class Copy(TypedDict):
        text: str  # The file's bytes, in ENCODING.
        base: str | None  # Its blob at HEAD, if it had one.


ENCODING = "latin-1"  # Any bytes, as JSON text.


def read_copies(layout: Layout) -> dict[str, Copy]:
    """By path from the root."""
    return files.read_state(_path(layout))


def write_copies(layout: Layout, copies: dict[str, Copy]) -> None:
    if copies:
        files.write_state(_path(layout), copies)
    else:
        files.remove(_path(layout))


def has_copies(layout: Layout) -> bool:
    return os.path.exists(_path(layout))


def follow(layout: Layout, written: Mapping[str, bytes | None]) -> None:
    """What hardwon itself writes or deletes is meant, and must never be put back as it was."""
    copies = read_copies(layout)
    changed = False
    for file, data in written.items() if copies else ():
        path = os.path.relpath(file, layout.root).replace(os.sep, "/")
        if path not in copies:
            continue
        changed = True
        if data is None:
            del copies[path]
        else:
            copies[path]["text"] = data.decode(ENCODING)
    if changed:
        write_copies(layout, copies)


def _path(layout: Layout) -> str:
    return os.path.join(layout.local, "uncommitted.json")
