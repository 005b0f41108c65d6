"""Stamps of everything that the index is built from. The hook imports this."""

from __future__ import annotations

import json
import os
from os.path import join

from hardwon.capture.sources import IGNORE_FILE, PRIVATE_FILES, may_link_to_sources, source_rank
from hardwon.core.text import digest
from hardwon.git.run import begin_listing
from hardwon.store.files import names_in, stamp
from hardwon.store.layout import FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping

    from hardwon.store.layout import Layout

_LIKELY = (".md", "rules", "learnings", "corral")
_REVIEWS = f"{FOLDER}/reviews/"
_RECORDS = (_REVIEWS, f"{FOLDER}/lessons/")  # There may be thousands, and none is an instruction file.


def begin_sources_listing(layout: Layout) -> Callable[[], list[str]]:
    """Enough of a listing for `survey_sources`, which git makes while the caller works."""
    return begin_listing(layout.root, f"--exclude=/{_REVIEWS}")


def survey_sources(layout: Layout, listed: list[str]) -> dict[str, str]:
    """Instruction files and ignore files, by path. A link that leads nowhere has an empty stamp."""
    root = join(layout.root, "")
    stamps: dict[str, str] = {}
    for path in listed:
        if not (path[0] == "." or path.endswith(_LIKELY) or "/." in path) or path.startswith(_RECORDS):
            continue
        file = root + path
        if may_link_to_sources(path) and os.path.islink(file) and os.path.isdir(file):
            linked = (each for each in _through_link(layout, path, listed) if source_rank(each))
            stamps |= {each: stamp(root + each) for each in linked}
        elif source_rank(path) or path.rpartition("/")[2] == IGNORE_FILE:
            stamps[path] = stamp(file)
            if not (stamps[path] or os.path.lexists(file)):
                del stamps[path]
    return stamps | {name: "there" for name in PRIVATE_FILES if os.path.exists(root + name)}


def _through_link(layout: Layout, link: str, listed: list[str]) -> Iterator[str]:
    target = os.path.realpath(join(layout.root, link))
    inside = layout.relative(target, layout.root)
    if inside and not f"{link}/".startswith(f"{inside}/"):
        yield from (link + path[len(inside) :] for path in listed if path.startswith(f"{inside}/"))


def survey_shelves(shelves: Mapping[str, str]) -> dict[str, str]:
    """Each lesson or skill with its reviews, by `scope/id`."""
    stamps = {}
    for scope, folder in shelves.items():
        lessons = [name[:-3] for name in names_in(join(folder, "lessons")) if name.endswith(".md")]
        written = {id: stamp(f"{folder}/lessons/{id}.md") for id in lessons}
        written |= {id: stamp(f"{folder}/skills/{id}/SKILL.md") for id in names_in(join(folder, "skills"))}
        reviewed = {id: _stamps_in(f"{folder}/reviews/{id}") for id in names_in(join(folder, "reviews"))}
        for id in written | reviewed:
            stamps[f"{scope}/{id}"] = f"{written.get(id, '')} {reviewed.get(id, '')}"
    return stamps


def _stamps_in(folder: str) -> str:
    return " ".join([f"{name}:{stamp(f'{folder}/{name}')}" for name in names_in(folder)])


def survey_settings(layout: Layout, home: str) -> dict[str, str]:
    """A package never changes, so the file that names the installed one stands for all of it."""
    return {path: stamp(path) for path in (layout.config, join(home, "config.toml"), layout.package)}


def summed(stamps: Mapping[str, str]) -> str:
    return digest(json.dumps(stamps, sort_keys=True), 16)
