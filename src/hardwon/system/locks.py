"""File locks that end with their process. The hook imports this, and filelock costs too much for it."""

from __future__ import annotations

import os
import sys
import time

from hardwon.core.errors import StoreError

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> None:
        # Windows locks bytes against readers too, so lock one far past the end.
        os.lseek(descriptor, 2**30, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _try_lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def open_for_append(path: str) -> int:
    flags = os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
    try:
        return os.open(path, flags, 0o666)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return os.open(path, flags, 0o666)


def lock(descriptor: int, timeout: float) -> bool:
    """Wait up to `timeout` seconds. Closing the descriptor unlocks."""
    give_up = time.monotonic() + timeout
    while True:
        try:
            _try_lock(descriptor)
        except (BlockingIOError, PermissionError):
            if time.monotonic() >= give_up:
                return False
            time.sleep(0.002)
        else:
            return True


class Locked:
    def __init__(self, path: str, timeout: float = 60) -> None:
        self._path = path
        self._timeout = timeout

    def __enter__(self) -> None:
        self._descriptor = open_for_append(self._path)
        if not lock(self._descriptor, self._timeout):
            os.close(self._descriptor)
            raise StoreError(f"Another hardwon process still holds {self._path}.", "Try again when it ends.")

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
