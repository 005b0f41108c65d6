"""An open repository: its stores, and an index that matches the work tree."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction, NotFoundError
from hardwon.core.item import SCOPES
from hardwon.core.text import shorten, well_formed
from hardwon.store.index.entries import entries_starting
from hardwon.store.index.reader import Index
from hardwon.store.layout import FOLDER, MAX_PATH_CHARS, Layout
from hardwon.store.package_store import folder_of

if TYPE_CHECKING:
    from hardwon.core.lesson import Lesson, Scope
    from hardwon.store.package_store import PackagePointer
    from hardwon.store.shelf import Shelf


@dataclass(slots=True)
class Workspace:
    layout: Layout
    index: Index
    start: str  # The folder that relative paths start from.

    def shelf(self, scope: Scope) -> Shelf:
        scope = "repo" if scope == "workflow" else scope
        folder = self.index.summary["shelves"].get(scope)
        if folder is None:
            raise self._no_shelf(scope)
        return shelf_at(self.layout, scope, folder)

    def scope_named(self, name: str) -> Scope:
        """For a name that came from outside, such as a form."""
        for scope in SCOPES:
            if scope == name:
                return scope
        raise self._no_shelf(name)

    def _no_shelf(self, scope: str) -> HardwonError:
        if self.layout.parts.fixed_shelves:
            return HardwonError(
                f"A server has no `{shorten(scope, 40)}` scope.", "Choose the repository or the organisation."
            )
        return HardwonError(
            "No folder is set for the organisation's lessons.",
            "Set `folder` under [org] in .hardwon/config.toml.",
        )

    def shelf_of(self, lesson: Lesson) -> Shelf:
        """The one that holds its file and its reviews."""
        if lesson.package and (package := self.index.summary["package"]):
            return package_shelf(self.layout, package, "org" if lesson.scope == "org" else "repo")
        return self.shelf(lesson.scope)

    def find(self, prefix: str) -> Entry:
        """The lesson that an id, or a unique start of one, names."""
        prefix = well_formed(prefix).strip().removeprefix("[").removesuffix("]") or prefix
        found = entries_starting(self.index, prefix) if prefix else []
        if not found:
            raise NotFoundError(
                f"No lesson has the id `{shorten(prefix, 80)}`.",
                NextAction("See `hardwon list`.", page="See Lessons.", tool="Use `search` to find it."),
            )
        if len(found) > 1:
            some = ", ".join(entry.lesson.id for entry in found[:4]) + (", …" if found[4:] else "")
            raise HardwonError(f"`{prefix}` starts {len(found)} ids: {some}.", "Give more of the id.")
        return found[0]

    def relative(self, path: str) -> str:
        if len(path) > MAX_PATH_CHARS:
            raise HardwonError(
                f"A path has more than {MAX_PATH_CHARS:,} characters.", "Name a file or folder."
            )
        found = self.layout.relative(well_formed(path).replace("\\", "/").replace("\0", ""), self.start)
        if found is None:
            where = f"in {self.layout.root}" if self.layout.parts.shows_folders else "from its root"
            raise HardwonError(f"{path} is outside the repository.", f"Name a path {where}.")
        return found

    def exists(self, path: str) -> bool:
        return os.path.exists(os.path.join(self.layout.root, path))


def shelf_at(layout: Layout, scope: Scope, folder: str) -> Shelf:
    from hardwon.store.shelf import Shelf  # It loads YAML, which no search needs.

    if scope == "repo":
        return Shelf(scope, folder, FOLDER)
    return Shelf(scope, folder, folder if layout.parts.shows_folders else scope)


def package_shelf(layout: Layout, package: PackagePointer, scope: Scope) -> Shelf:
    from hardwon.store.shelf import Shelf

    folder = os.path.join(os.path.realpath(folder_of(layout, package)), scope)
    return Shelf(scope, folder, f"package/{scope}", package["origin"])
