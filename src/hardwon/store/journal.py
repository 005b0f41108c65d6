"""Changes several files together. After a kill the next sync finishes the change, so none is left half made."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hardwon.store import uncommitted
from hardwon.store.layout import Layout
from hardwon.system import files
from hardwon.system.locks import Locked

_ENCODING = "latin-1"  # Any bytes, as JSON text.


class Batch:
    def __init__(self) -> None:
        self.wanted: dict[str, bytes | None] = {}  # None deletes the file.
        self.touched: set[str] = set()  # Folders whose stamps must move.


@contextmanager
def together(layout: Layout) -> Iterator[Batch]:
    """Nothing is written until the block ends. If a write then fails, those before it are taken back."""
    yield (batch := Batch())
    if not batch.wanted:
        return
    if not (layout.parts.has_journal and layout.is_writable):
        _apply_or_undo(batch, _contents(batch), None)
        return
    with Locked(layout.sync_lock):  # So no index is built from a part of it.
        finish(layout)
        before = _contents(batch)
        changes = [
            (_portable(layout, path), _text(before[path]), _text(data)) for path, data in batch.wanted.items()
        ]
        touched = [_portable(layout, folder) for folder in batch.touched]
        files.write_state(layout.journal, {"changes": changes, "touched": touched}, durable=True)
        _apply_or_undo(batch, before, layout.journal)
        with suppress(OSError):
            uncommitted.follow(layout, batch.wanted)
        files.remove(layout.journal)


def finish(layout: Layout) -> None:
    """The caller holds the sync lock. A file that someone has changed meanwhile is left as it is."""
    files.remove_abandoned(layout.local)
    if not os.path.exists(layout.journal):
        return
    journal, rest = files.read_state(layout.journal), Batch()
    for name, before, after in journal.get("changes", ()):
        if _text(_content(path := os.path.join(layout.root, name))) == before:
            rest.wanted[path] = None if after is None else after.encode(_ENCODING)
    for path in list(rest.wanted)[:1]:  # The one that was being written.
        files.remove_left_aside(path)
    rest.touched = {os.path.join(layout.root, name) for name in journal.get("touched", ())}
    _apply(rest)
    files.remove(layout.journal)


def _apply_or_undo(batch: Batch, before: dict[str, bytes | None], journal: str | None) -> None:
    try:
        _apply(batch)
    except BaseException:
        undo = Batch()
        undo.wanted = {path: data for path, data in reversed(before.items()) if _content(path) != data}
        _apply(undo)  # If this fails too, the journal stays, and the change is finished later.
        if journal:
            files.remove(journal)
        raise


def _apply(batch: Batch) -> None:
    for path, data in batch.wanted.items():
        if data is None:
            files.remove(path)
            with suppress(OSError):  # Only empty ones go, and the shelf's own stays.
                os.rmdir(folder := os.path.dirname(path))
                if os.path.basename(holder := os.path.dirname(folder)) in ("skills", "reviews"):
                    os.rmdir(holder)
        else:
            files.write_atomically(path, data)
    for folder in batch.touched:
        with suppress(FileNotFoundError):
            os.utime(folder)


def _contents(batch: Batch) -> dict[str, bytes | None]:
    return {path: _content(path) for path in batch.wanted}


def _content(path: str) -> bytes | None:
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read()


def _text(data: bytes | None) -> str | None:
    return None if data is None else data.decode(_ENCODING)


def _portable(layout: Layout, path: str) -> str:
    """The repository may be moved before the next sync."""
    return path.removeprefix(os.path.join(layout.root, ""))
