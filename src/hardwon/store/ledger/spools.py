"""Which lines of the spools the ledger has not taken in yet.

The table `spools` has a row for each. While only the file that hooks append to grows, its `offset` says where
to go on. After packing, the spool is read whole, and a checksum shows whether it still starts with what was
folded. If not, all of it is offered again, which is safe because events have ids.
"""

from __future__ import annotations

import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.store.spool.parts import PACKED, bytes_of, older_lines

_MARKS = 2**63  # What SQLite can hold.


class Progress(NamedTuple):
    offset: int = 0  # In the file that hooks append to.
    packed: int = 0  # Changes whenever one of the spool's other files does.
    folded: int = 0  # Bytes of lines, from the start of the spool.
    checksum: int = 0  # Of those.


class Unfolded(NamedTuple):
    changed: int
    name: str
    path: str
    size: int
    packed: int
    progress: Progress


def unfolded(db: sqlite3.Connection, folders: Sequence[str]) -> list[Unfolded]:
    """Oldest first. Any spool can grow, since a session can be resumed at any time."""
    known = {row[0]: row[1:] for row in db.execute(f"SELECT name, {', '.join(Progress._fields)} FROM spools")}
    due, nothing = [], Progress()
    for prefix, folder in zip(("", "spare/"), folders, strict=True):
        for name, (changed, size, packed) in _spools_in(folder).items():
            progress = known.get(prefix + name, nothing)
            if (size, packed) != progress[:2]:
                path = os.path.join(folder, name)
                due.append(Unfolded(changed, prefix + name, path, size, packed, Progress._make(progress)))
    return sorted(due)


def new_lines(spool: Unfolded) -> tuple[bytes, Progress]:
    """And how far that gets."""
    before = spool.progress
    if spool.packed == before.packed and 0 < before.offset < spool.size:
        try:
            with open(spool.path, "rb") as file:
                file.seek(before.offset)
                new = _whole_lines(file.read())
        except FileNotFoundError:  # It was packed just now.
            pass
        else:
            checksum = zlib.crc32(new, before.checksum)
            return new, Progress(before.offset + len(new), spool.packed, before.folded + len(new), checksum)
    recent = _whole_lines(bytes_of(spool.path) or b"")
    lines = older_lines(spool.path) + recent
    after = Progress(len(recent), spool.packed, len(lines), zlib.crc32(lines))
    if zlib.crc32(lines[: before.folded]) == before.checksum:
        return lines[before.folded :], after
    return lines, after


def note_progress(db: sqlite3.Connection, spool: Unfolded, progress: Progress) -> None:
    db.execute("INSERT OR REPLACE INTO spools VALUES (?, ?, ?, ?, ?)", (spool.name, *progress))


def spool_paths(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in _spools_in(folder)]


def _whole_lines(data: bytes) -> bytes:
    """The last may still be being written."""
    return data[: data.rfind(b"\n") + 1]


def _spools_in(folder: str) -> dict[str, tuple[int, int, int]]:
    """For each, when it changed, the size of the file that hooks append to, and a mark of its others."""
    spools = {name: (found.st_mtime_ns, found.st_size, 0) for name, found in _stats(folder)}
    for file, found in _stats(os.path.join(folder, PACKED)):
        name = file.removesuffix(".gz")
        changed, size, packed = spools.get(name, (found.st_mtime_ns, 0, 0))
        # The size alone would not do: a file with one more line can compress to the same.
        mark = (packed + found.st_size + found.st_mtime_ns + found.st_ino) % _MARKS
        spools[name] = (changed, size, mark)
    return spools


def _stats(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    try:
        # Through the folder's descriptor, the system does not walk the whole path for each file.
        opened = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
        try:
            with os.scandir(folder if opened is None else opened) as entries:
                for entry in entries:
                    if (name := entry.name).endswith((".jsonl", ".jsonl.gz")) and name[0] != ".":
                        try:
                            yield name, entry.stat()
                        except FileNotFoundError:
                            continue
        finally:
            if opened is not None:
                os.close(opened)
    except (FileNotFoundError, NotADirectoryError):
        return
