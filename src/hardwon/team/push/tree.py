"""Files laid out as a scratch repository, so that sync's own rules choose among them. Nothing of theirs runs."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from hardwon.core.errors import HardwonError
from hardwon.library.pages import page_test
from hardwon.store.config import read_config
from hardwon.store.layout import Layout
from hardwon.sync.instructions.file_names import may_link_to_sources, source_rank
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.run import git, split_paths
from hardwon.team.push.paths import checked_path, is_plain, kind_of, refusing_clash

_MOST_FILE_BYTES, MOST_BYTES, MOST_FILES = 48 * 1024**2, 512 * 1024**2, 100_000


class _Blob(NamedTuple):
    id: str
    size: int
    is_link: bool


@contextmanager
def tree_of(texts: Mapping[str, str]) -> Iterator[Layout]:
    with _empty_repository() as layout:
        for path, text in texts.items():
            _write(layout, checked_path(path), text.encode(errors="replace"))
        yield layout


@contextmanager
def tree_at(root: str, commit: str) -> Iterator[tuple[Layout, dict[str, str]]]:
    """What a commit has that may travel, and why any such file is missing."""
    listed = _listing(root, commit)
    odd = (path for path in listed if not is_plain(path) and kind_of(path) not in (None, "pages"))
    skipped = dict.fromkeys(odd, "A server cannot keep a file of that name.")
    links = {path: it for path, it in listed.items() if it.is_link and is_plain(path)}
    left = {path: it for path, it in listed.items() if not it.is_link and is_plain(path)}
    with _empty_repository() as layout, Blobs(root) as blobs:
        sizes: list[int] = []

        def write(wanted: Callable[[str], object]) -> None:
            chosen = {path: left.pop(path) for path in list(left) if wanted(path)}
            sizes.extend(min(it.size, _MOST_FILE_BYTES) for it in chosen.values())
            if len(sizes) > MOST_FILES or sum(sizes) > MOST_BYTES:
                raise HardwonError(
                    f"The commit has more than {MOST_FILES:,} files or {MOST_BYTES >> 20} MB of lessons and pages.",
                    "Keep fewer in the repository.",
                )
            for path, blob in chosen.items():
                if blob.size > _MOST_FILE_BYTES:
                    skipped[path] = f"It is larger than {_MOST_FILE_BYTES >> 20} MB."
                else:
                    _write(layout, path, blobs.read(blob.id, blob.size) or b"")

        write(lambda path: kind_of(path) not in (None, "pages"))
        write(page_test(read_config(layout)["library.folders"]))
        for path, blob in links.items():
            with suppress(OSError, ValueError):
                _link(layout, path, os.fsdecode(blobs.read(blob.id, 1000) or b""))
        for path in links:
            target = _target(layout, path)
            if target is None and kind_of(path) not in (None, "pages"):
                skipped[path] = "It is a link out of the repository."
            elif target and (source_rank(path) or may_link_to_sources(path)):
                write(_read_through(path, target))
        yield layout, skipped


def _read_through(link: str, target: str) -> Callable[[str], object]:
    return lambda path: f"{path}/".startswith(f"{target}/") and source_rank(link + path[len(target) :])


def _listing(root: str, commit: str) -> dict[str, _Blob]:
    listed = {}
    for row in split_paths(git(root, "ls-tree", "-rzl", "--full-tree", commit)):
        about, path = row.split("\t", 1)
        mode, _, id, size = about.split()
        if size.isdigit():  # A submodule has none.
            listed[path] = _Blob(id, int(size), mode == "120000")
    return listed


@contextmanager
def _empty_repository() -> Iterator[Layout]:
    with tempfile.TemporaryDirectory(prefix="hardwon-", ignore_cleanup_errors=True) as scratch:
        root = os.path.realpath(scratch)
        git(root, "init", "--quiet", "--template=")
        git(root, "config", "core.excludesFile", os.devnull)
        yield Layout(root, os.path.join(root, ".git"), os.path.join(root, ".git"))


def _place(layout: Layout, path: str) -> str:
    file = os.path.join(layout.root, *path.split("/"))
    if os.path.realpath(file) != file:  # Nothing is written through a link.
        raise FileExistsError(file)
    os.makedirs(os.path.dirname(file), exist_ok=True)
    return file


def _write(layout: Layout, path: str, data: bytes) -> None:
    with refusing_clash(path), open(_place(layout, path), "wb") as file:
        file.write(data)


def _link(layout: Layout, path: str, target: str) -> None:
    os.symlink(target, _place(layout, path))


def _target(layout: Layout, link: str) -> str | None:
    """Where it leads, from the root. One that leads out is removed."""
    file = os.path.join(layout.root, link)
    if not os.path.islink(file):
        return None
    target = layout.relative(os.path.realpath(file), layout.root)
    if target is None or not is_plain(target):
        os.unlink(file)
        return None
    return target
