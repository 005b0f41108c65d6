"""One look at the work tree, the shelves and the settings."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hardwon.core.lesson import Scope
from hardwon.store import config
from hardwon.store.index.reader import Index
from hardwon.store.layout import Layout, user_folder
from hardwon.store.package_store import INSTALLED, package_at
from hardwon.store.settings import Settings
from hardwon.sync import freshness, survey
from hardwon.system.git.run import listed_files

if TYPE_CHECKING:
    from hardwon.store.package_store import PackagePointer


@dataclass(frozen=True, slots=True)
class TreeState:
    settings: Settings
    shelves: dict[Scope, str]  # Folders.
    problems: list[str]
    signals: dict[str, str]
    listed: list[str]
    sources: dict[str, str]
    shelved: dict[str, str]
    digests: dict[str, str]
    head: str
    package: PackagePointer | None  # The installed one.


def look(layout: Layout, last: Index | None) -> TreeState:
    """Stamps are taken before what they stand for is read, so a change in between is seen next time."""
    home = user_folder()
    settings_stamps = survey.survey_settings(layout, home)
    loaded = config.load_config(layout, last.settings if last else None)
    settings, problems = loaded.settings, loaded.problems
    shelves: dict[Scope, str]
    if layout.parts.fixed_shelves:
        shelves = dict(layout.parts.fixed_shelves)
    else:
        shelves = {"repo": layout.shelf, **_org_shelf(layout, settings, problems), "user": home}
    for folder in {layout.shared, *shelves.values()} - {layout.shelf}:
        config.refuse_newer(folder)
    signals = freshness.signals(layout, shelves) | settings_stamps
    listed = listed_files(layout.root)
    imported = set(last.meta("imported") if last else ())
    sources = survey.survey_sources(layout, listed, settings["sync.globs"], imported)
    shelved = survey.survey_shelves(shelves)
    parts = {"settings": settings_stamps, "sources": sources, **survey.by_shelf(shelved)}
    digests = {name: survey.summed(stamps) for name, stamps in parts.items()}
    head, package = freshness.head_mark(layout), package_at(layout, INSTALLED)
    return TreeState(settings, shelves, problems, signals, listed, sources, shelved, digests, head, package)


def _org_shelf(layout: Layout, settings: Settings, problems: list[str]) -> dict[Scope, str]:
    own = config.load_user_config()
    problems += own.problems
    named = own.settings["org.folder"] or settings["org.folder"]
    if not named:
        return {}
    folder = os.path.normpath(os.path.join(layout.root, os.path.expanduser(named)))
    if not os.path.isdir(folder):
        problems.append(f"The organisation's folder {folder} is not there. Clone it, or change org.folder.")
    # It may be a repository of its own, which keeps its lessons as any other does.
    inner = os.path.join(folder, ".hardwon")
    return {"org": inner if os.path.isdir(inner) else folder}
