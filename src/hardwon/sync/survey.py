"""Stamps of everything that the index is built from. The hook imports this."""

from __future__ import annotations

import os
from os.path import join

from hardwon.agents.client_settings import deciding_files
from hardwon.core import quick_json
from hardwon.core.text import digest
from hardwon.store.layout import RECORDS
from hardwon.sync.instructions.file_names import IGNORE_FILE, is_listed, may_link_to_sources, source_rank
from hardwon.system.files import names_in, stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

    from hardwon.core.lesson import Scope
    from hardwon.store.layout import Layout

_LIKELY = (".md", ".mdc", ".txt", "rules", "learnings", "corral")


def likely_sources(listed: Iterable[str]) -> Iterator[str]:
    """Those that may be an instruction file, a link to some, or one by a link's name."""
    for path in listed:
        if (path[0] == "." or path.endswith(_LIKELY) or "/." in path) and not path.startswith(RECORDS):
            yield path


def survey_sources(
    layout: Layout, listed: Iterable[str], globs: Sequence[str] = (), imported: Container[str] = ()
) -> dict[str, str]:
    """Instruction files and ignore files, by path. A link that leads nowhere has an empty stamp.

    `globs` are those of `sync.files`, and `imported` is what the files brought in when they were last read.
    """
    root = join(layout.root, "")
    stamps: dict[str, str] = {}
    likely, links = [], []
    for path in likely_sources(listed):
        likely.append(path)
        file = root + path
        if may_link_to_sources(path) and os.path.islink(file) and os.path.isdir(file):
            links.append(path)
        elif (
            source_rank(path)
            or path in imported
            or is_listed(path, globs)
            or path.rpartition("/")[2] == IGNORE_FILE
        ):
            stamps[path] = stamp(file)
            if not (stamps[path] or os.path.lexists(file)):
                del stamps[path]
    for link in links:
        stamps |= {
            each: stamp(root + each) for each in _through_link(layout, link, likely) if source_rank(each)
        }
    return stamps


def _through_link(layout: Layout, link: str, listed: list[str]) -> Iterator[str]:
    target = os.path.realpath(join(layout.root, link))
    inside = layout.relative(target, layout.root)
    if inside and not f"{link}/".startswith(f"{inside}/"):
        yield from (link + path[len(inside) :] for path in listed if path.startswith(f"{inside}/"))


def survey_shelves(shelves: Mapping[Scope, str]) -> dict[str, str]:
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


def own_file_stamp(record: str) -> str:
    """Out of what `survey_shelves` says of a lesson."""
    return record.partition(" ")[0]


def by_shelf(shelved: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """The repository's apart from the others, whose changes its git does not show."""
    own = {key: stamps for key, stamps in shelved.items() if key.startswith("repo/")}
    return {"shelf": own, "other shelves": {key: shelved[key] for key in shelved.keys() - own.keys()}}


def _stamps_in(folder: str) -> str:
    return " ".join([f"{name}:{stamp(f'{folder}/{name}')}" for name in names_in(folder)])


def survey_settings(layout: Layout, home: str) -> dict[str, str]:
    """A package never changes, so the file that names the installed one stands for all of it."""
    ours = {path: stamp(path) for path in (layout.config, join(home, "config.toml"), layout.package)}
    return ours | {path: found for path in deciding_files(layout.root) if (found := stamp(path))}


def summed(stamps: Mapping[str, str]) -> str:
    return digest(quick_json.dumps(stamps, sort_keys=True), 16)
