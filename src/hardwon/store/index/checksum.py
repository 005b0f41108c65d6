"""An index never changes, so a checksum in its header shows any damage, even to a lesson's words."""

from __future__ import annotations

import os
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

_AT, _END = 68, 72  # SQLite leaves these bytes, the application id, to us.


def seal(path: str) -> None:
    with open(path, "rb+") as file:
        checksum = _sums(file)[1]
        file.seek(_AT)
        file.write(checksum)
        file.flush()
        os.fsync(file.fileno())


def is_sealed(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            stored, actual = _sums(file)
    except OSError:
        return False
    return stored == actual


def discard_if_damaged(path: str) -> bool:
    """For after a failure: a bad disk changes bytes without moving the file's stamp."""
    try:
        if is_sealed(path):
            return False
        os.unlink(path)
    except OSError:
        return False
    return True


def _sums(file: BinaryIO) -> tuple[bytes, bytes]:
    header = file.read(_END)
    checksum = zlib.crc32(header[:_AT])
    while block := file.read(1 << 18):
        checksum = zlib.crc32(block, checksum)
    return header[_AT:], checksum.to_bytes(4)
