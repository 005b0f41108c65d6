"""Compresses the spools and texts that have been quiet for longest, so that a long history stays small.

An attempt can be resumed at any time, and need never say that it ended. So nothing is taken to be finished:
a hook reads what was packed, and appends to a new file beside it. `spool_parts` has the files of a spool.
"""

from __future__ import annotations

import gzip
import os
import sys
from contextlib import suppress

from hardwon.core.errors import HardwonError
from hardwon.store.layout import Layout, find_layout
from hardwon.store.spool import text_packs
from hardwon.store.spool.events import spool_folder, texts_folder
from hardwon.store.spool.parts import PACKED, bytes_of, moving_path, packed_path, unpacked
from hardwon.system import files, locks

_SPOOLS_LEFT = 16
_TEXTS_LEFT = 128


def pack(layout: Layout, *, durable: bool = True) -> None:
    """Does nothing while another process is at it. What fails stays as it is, until the next time."""
    with suppress(HardwonError, OSError), locks.Locked(os.path.join(layout.shared, "packing.lock"), 0):
        _pack_spools(spool_folder(layout), durable)
        _remove_left_aside(text_packs.packs_folder(layout))
        text_packs.pack_texts(layout, _all_but_newest(texts_folder(layout), _TEXTS_LEFT))


def _pack_spools(folder: str, durable: bool) -> None:
    packed = os.path.join(folder, PACKED)
    os.makedirs(packed, exist_ok=True)
    _remove_left_aside(packed)
    for name in files.names_in(packed):
        if name.endswith(".jsonl"):  # A kill left it.
            _compress(os.path.join(folder, name), durable)
    for path in _all_but_newest(folder, _SPOOLS_LEFT):
        if path.endswith(".jsonl") and _move_aside(path):
            _compress(path, durable)


def _move_aside(path: str) -> bool:
    """False if a hook is using it. One that writes without the lock sees the move, and writes again."""
    try:
        with open(path, "rb") as file:
            if not locks.lock(file.fileno(), timeout=0):
                return False
            if sys.platform == "win32":  # It renames no file that anyone has open, which is as good.
                file.close()
            os.rename(path, moving_path(path))
    except OSError:
        return False
    return True


def _compress(path: str, durable: bool) -> None:
    moving, packed = moving_path(path), packed_path(path)
    earlier: bytes | None = b""
    if os.path.exists(packed):
        earlier = unpacked(bytes_of(packed) or b"")
    if earlier is None:  # It stays for whoever can mend it.
        files.replace(packed, f"{packed}.damaged-{files.random_id(8)}")
    with open(moving, "rb") as file:
        lines = (earlier or b"") + file.read()
    files.write_atomically(packed, gzip.compress(lines, compresslevel=6, mtime=0), durable=durable)
    files.remove(moving)


def _all_but_newest(folder: str, left: int) -> list[str]:
    """Paths of its files, oldest first."""
    found = []
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file() and not entry.name.startswith("."):
                found.append((entry.stat().st_mtime_ns, entry.path))
    return [path for _, path in sorted(found, reverse=True)[left:]][::-1]


def _remove_left_aside(folder: str) -> None:
    """Only the holder of the lock writes there, so these are a killed one's."""
    with suppress(FileNotFoundError):
        for name in os.listdir(folder):
            if name.startswith(".") and name.endswith(".tmp"):
                files.remove(os.path.join(folder, name))


def _main() -> None:
    from hardwon.store.ledger.database import ledger_path, open_device_ledger

    layout = find_layout(os.getcwd())
    pack(layout)
    if os.path.exists(ledger_path(layout)):  # One of an older format shrinks when it is opened.
        with suppress(HardwonError), open_device_ledger(layout):
            pass


if __name__ == "__main__":
    _main()
