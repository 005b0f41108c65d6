"""Tells whether the index still matches the work tree, by stat where it can. The hook imports this."""

from __future__ import annotations

from functools import partial
from os import fsdecode
from os.path import join

from hardwon.capture.sources import PRIVATE_FILES, PROBES, source_rank
from hardwon.core.paths import folders_above
from hardwon.store import files
from hardwon.store.layout import user_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from hardwon.store.index import Index
    from hardwon.store.layout import Layout

    Listing = Callable[[Index], list[str]] | None

QUICK, SOURCES, EVERYTHING = range(3)
_MOST_SOURCES = 200
_MOST_FOLDERS = 40


def is_fresh(layout: Layout, index: Index, paths: Sequence[str], depth: int, listing: Listing = None) -> bool:
    """A quick look escalates by itself when anything that it stats has moved.

    `listing` stands in for git's, unless something has moved: it may have begun before the stamps were taken.
    """
    home = user_folder()
    shelves = index.summary["shelves"]
    seen = last_seen(layout)
    if (shelves["repo"], shelves["user"], files.stamp(layout.index)) != (
        layout.shelf,
        home,
        seen.get("index"),
    ):
        return False
    if (head := index.summary.get("head")) and head != head_mark(layout):
        return False
    folders = list(dict.fromkeys(["", *(above for path in paths for above in folders_above(path))]))
    known = index.stamps_in(folders[:_MOST_FOLDERS], _MOST_SOURCES)
    probes = [f"{folder}/{name}" if folder else name for folder in folders[:_MOST_FOLDERS] for name in PROBES]
    probes += [path for path in paths if source_rank(path)]
    current = {path: files.stamp(f"{layout.root}/{path}") for path in {*probes, *known}} | signals(
        layout, shelves
    )
    moved = {path: now for path, now in current.items() if now != known.get(path, seen.get(path, ""))}
    if not moved and depth == QUICK:
        return True

    from hardwon.capture import survey

    listed = partial(listing, index) if listing and not moved else survey.begin_sources_listing(layout)
    found = {}
    if moved or depth == EVERYTHING:
        found = {"settings": survey.survey_settings(layout, home), "shelves": survey.survey_shelves(shelves)}
    found["sources"] = survey.survey_sources(layout, listed())
    if any(survey.summed(stamps) != index.summary["surveyed"][name] for name, stamps in found.items()):
        return False
    if moved:
        note_seen(layout, moved)
    return True


def signals(layout: Layout, shelves: Mapping[str, str]) -> dict[str, str]:
    """What moves on a checkout, a pull, a review, a new package or a change of settings."""
    paths = [join(layout.git_dir, "HEAD"), join(layout.git_dir, "index"), layout.package]
    paths += [join(layout.root, name) for name in PRIVATE_FILES]
    for folder in shelves.values():
        paths += [join(folder, name) for name in ("config.toml", "lessons", "reviews", "skills")]
    return {path: files.stamp(path) for path in paths}


def head_mark(layout: Layout) -> str:
    """Changes whenever HEAD moves. An index holds it only while some lesson watches something."""
    head = _first_line(join(layout.git_dir, "HEAD"))
    if not head.startswith("ref: "):
        return head
    packed = (join(layout.common_dir, "packed-refs"), join(layout.common_dir, "reftable", "tables.list"))
    return _first_line(join(layout.common_dir, head[5:])) or " ".join(
        [head, *map(files.stamp, (*packed, join(layout.git_dir, "reftable", "tables.list")))]
    )


def _first_line(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return fsdecode(file.readline(4096).strip())
    except (OSError, ValueError):
        return ""


def last_seen(layout: Layout) -> dict[str, str]:
    """Stamps at which the index was found fresh. Kept apart, as git touches its files all the time."""
    return files.read_state(join(layout.local, "seen.json"))


def note_seen(layout: Layout, stamps: Mapping[str, str]) -> None:
    seen = last_seen(layout)
    updated = {path: stamp for path, stamp in {**seen, **stamps}.items() if stamp}
    try:
        if updated != seen:
            files.write_state(join(layout.local, "seen.json"), updated)
    except OSError:
        pass
