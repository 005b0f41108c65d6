"""Tells whether the index still matches the work tree, by stat where it can. The hook imports this."""

from __future__ import annotations

from os import fsdecode
from os.path import join, lexists

from hardwon.core.paths import folders_above
from hardwon.store.layout import user_folder
from hardwon.sync.instructions.file_names import PRIVATE_FILES, PROBES, ROOT_PROBES, source_rank
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from hardwon.core.lesson import Scope
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout

    Untracked = Callable[[], list[str]] | None
    Meanwhile = Callable[[Index], object] | None

QUICK, SOURCES, SHELVES, EVERYTHING = range(4)  # The last two differ only for a large shelf.
NOT_SAVED = 4  # The exit status of a sync that had no room for the index.
PRESENT, ABSENT = "present", "absent"
_MOST_SOURCES = 200
_MOST_FOLDERS = 40


def is_fresh(
    layout: Layout,
    index: Index,
    paths: Sequence[str],
    depth: int,
    untracked: Untracked = None,
    meanwhile: Meanwhile = None,
) -> bool:
    """A quick look escalates by itself when anything that it stats has moved.

    Unless something has, `meanwhile` is done while git works, and `untracked` stands in for git's list: it may
    have begun before the stamps were taken.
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
    if files.stamp(layout.journal):
        return False
    if (head := index.summary["head"]) and head != head_mark(layout):
        return False
    if depth >= SHELVES and cited_paths_moved(layout, index):
        return False
    folders = list(dict.fromkeys(["", *(above for path in paths for above in folders_above(path))]))
    known = index.stamps_in(folders[:_MOST_FOLDERS], _MOST_SOURCES)
    probes = [f"{folder}/{name}" if folder else name for folder in folders[:_MOST_FOLDERS] for name in PROBES]
    probes += [*ROOT_PROBES, *filter(source_rank, paths)]
    current = {path: files.stamp(f"{layout.root}/{path}") for path in {*probes, *known}} | signals(
        layout, shelves
    )
    moved = {path: now for path, now in current.items() if now != known.get(path, seen.get(path, ""))}
    if not moved and depth == QUICK:
        return True

    from hardwon.sync import survey
    from hardwon.sync.listing import begin_sources_listing

    listed = begin_sources_listing(layout, None if moved else untracked)
    if meanwhile and not moved:
        meanwhile(index)
    found, edited = {}, False
    if moved or depth >= SHELVES:
        briefly = index.summary["crowded"] and depth == SHELVES and not moved
        looked_at = {scope: folder for scope, folder in shelves.items() if not (briefly and scope == "repo")}
        found = survey.by_shelf(survey.survey_shelves(looked_at))
        found["settings"] = survey.survey_settings(layout, home)
        if briefly:
            from hardwon.sync.large_shelf import unsettled_files_moved

            del found["shelf"]
            edited = unsettled_files_moved(layout, index)
    found["sources"] = survey.survey_sources(
        layout, listed, index.settings["sync.globs"], set(index.meta("imported"))
    )
    if edited or any(
        survey.summed(stamps) != index.summary["surveyed"][name] for name, stamps in found.items()
    ):
        return False
    if moved:
        note_seen(layout, moved)
    return True


def cited_paths_moved(layout: Layout, index: Index) -> bool:
    """Whether a reference may have died, or come back, since the index judged it."""
    watched = index.meta("tellable")["watched"]
    return any(cited_state(layout.root, path, was) != was for path, was in watched.items())


def cited_state(root: str, path: str, like: str) -> str:
    """PRESENT or ABSENT if `like` is one of them. Else the content matters too, and it is the stamp."""
    if like in (PRESENT, ABSENT):
        return PRESENT if lexists(join(root, path)) else ABSENT
    return files.stamp(join(root, path))


def signals(layout: Layout, shelves: Mapping[Scope, str]) -> dict[str, str]:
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
    """Stamps at which the index was found fresh. Stored apart, as git touches its files all the time."""
    return files.read_state(join(layout.local, "seen.json"))


def note_seen(layout: Layout, stamps: Mapping[str, str]) -> None:
    seen = last_seen(layout)
    updated = {path: stamp for path, stamp in {**seen, **stamps}.items() if stamp}
    try:
        if updated != seen:
            files.write_state(join(layout.local, "seen.json"), updated)
    except OSError:
        pass
