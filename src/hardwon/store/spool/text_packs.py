"""Older stored texts, many to a file. The hook imports this only for a text that has no file of its own.

Manifests repeat the same lessons in ever new selections, so a pack holds each distinct line once. Its first
line lists its texts' names. The rest is gzipped JSON: the lines, and for each text the numbers of its own.
The last pack is replaced by a larger one until it is full. It is on the disk before its texts' files are removed.
"""

from __future__ import annotations

import json
import os
from functools import lru_cache

from hardwon.store.spool.parts import bytes_of, unpacked
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.store.layout import Layout

_MOST_BYTES = 4 * 1024**2  # Of a pack's distinct lines, which are all read for any one of its texts.
_MOST_TEXTS = 4000
_DAMAGE = (OSError, ValueError, TypeError, LookupError)


def packs_folder(layout: Layout) -> str:
    return os.path.join(layout.shared, "packed-texts")


def packed_text(layout: Layout, name: str) -> str | None:
    for path in reversed(_packs(layout)):
        try:
            stamp = files.stamp(path)
            if name in _names_in(path, stamp):
                lines, texts = _contents(path, stamp)
                return "\n".join([lines[number] for number in texts[name]])
        except _DAMAGE:  # Another may have the text too.
            continue
    return None


def pack_texts(layout: Layout, paths: Sequence[str]) -> None:
    if not paths:
        return
    pack = _last_pack(layout) or _new_pack(layout)
    for path in paths:
        if pack.is_full:
            pack.write()
            pack = _new_pack(layout)
        pack.add(path)
    pack.write()


class _Pack:
    def __init__(self, path: str, lines: Sequence[str], texts: dict[str, list[int]]) -> None:
        self._path = path
        self._numbers = {line: number for number, line in enumerate(lines)}
        self._texts = dict(texts)
        self._size = sum(map(len, lines))
        self._added: list[str] = []

    @property
    def is_full(self) -> bool:
        return self._size >= _MOST_BYTES or len(self._texts) >= _MOST_TEXTS

    def add(self, path: str) -> None:
        try:
            text = (bytes_of(path) or b"").decode()
        except ValueError:
            return
        if not text:  # Unreadable, or left empty by a power cut. It must not hide a sound copy.
            return
        lines = text.split("\n")
        for line in lines:
            if line not in self._numbers:
                self._numbers[line] = len(self._numbers)
                self._size += len(line)
        self._texts[os.path.basename(path)] = [self._numbers[line] for line in lines]
        self._added.append(path)

    def write(self) -> None:
        import gzip

        if not self._added:
            return
        names = json.dumps(list(self._texts)).encode()
        contents = json.dumps([list(self._numbers), self._texts], separators=(",", ":")).encode()
        files.write_atomically(self._path, names + b"\n" + gzip.compress(contents, compresslevel=6))
        for path in self._added:
            files.remove(path)


def _packs(layout: Layout) -> list[str]:
    """Oldest first."""
    folder = packs_folder(layout)
    return [os.path.join(folder, name) for name in files.names_in(folder)]


def _last_pack(layout: Layout) -> _Pack | None:
    try:
        path = _packs(layout)[-1]
        return _Pack(path, *_contents(path, files.stamp(path)))
    except _DAMAGE:  # Or there is none.
        return None


def _new_pack(layout: Layout) -> _Pack:
    name = f"{len(_packs(layout)):06d}-{files.random_id(8)}.pack"
    return _Pack(os.path.join(packs_folder(layout), name), [], {})


@lru_cache(maxsize=256)
def _names_in(path: str, _stamp: str) -> frozenset[str]:
    with open(path, "rb") as file:
        return frozenset(json.loads(file.readline()))


@lru_cache(maxsize=4)
def _contents(path: str, _stamp: str) -> tuple[list[str], dict[str, list[int]]]:
    with open(path, "rb") as file:
        file.readline()
        lines, texts = json.loads(unpacked(file.read()) or b"")
    return lines, texts
