"""The files that make up a spool. The hook imports this.

An attempt's events are the lines of up to three files, oldest first:

    spool/packed/NAME.jsonl.gz   what has been compressed
    spool/packed/NAME.jsonl      what is being compressed; a kill can leave it until the next time
    spool/NAME.jsonl             what hooks append to

Lines only move up that list, and are written to the next file before they leave the last. So whoever reads
from the bottom up misses none, though it may meet one twice.
"""

from __future__ import annotations

import os

PACKED = "packed"


def moving_path(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, PACKED, name)


def packed_path(path: str) -> str:
    return f"{moving_path(path)}.gz"


def parts_of(path: str) -> tuple[str, str, str]:
    """In the order in which to look at them."""
    return path, moving_path(path), packed_path(path)


def older_lines(path: str) -> bytes:
    """What has left the file that hooks append to. Read that file first."""
    moving, packed = bytes_of(moving_path(path)) or b"", bytes_of(packed_path(path))
    return (unpacked(packed) or b"") + moving if packed else moving


def unpacked(data: bytes) -> bytes | None:
    """None if it is damaged."""
    import zlib

    try:
        return zlib.decompress(data, wbits=16 + zlib.MAX_WBITS)  # As gzip, whose module is slow to import.
    except zlib.error:
        return None


def bytes_of(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (OSError, ValueError):
        return None
