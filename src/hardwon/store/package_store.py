"""Where a team's packages lie in .git. The hook imports this.

A package is a folder that never changes. Two small files, `staged` and `installed`, each name one, so installing
is a single rename.
"""

from __future__ import annotations

import os
from os.path import join

from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from hardwon.core.lesson import Scope
    from hardwon.store.layout import Layout

    class PackagePointer(TypedDict):
        """What the files `staged` and `installed` hold."""

        folder: str
        lineage: str  # Changes when the index must read every item again.
        version: int
        origin: str
        expires: str
        items: int
        target: dict[str, Any] | None  # As `Target` stores it. None is for all.
        excluded: str | None  # Why the target leaves this repository out.

    class PackageItem(TypedDict):
        shelf: Scope
        digest: str
        binding: bool  # True of a required item of the organisation's.


STAGED, INSTALLED = "staged", "installed"
_SYNC_HOURS = 6


def team_folder(layout: Layout) -> str:
    return join(layout.shared, "team")


def pointer_path(layout: Layout, stage: str) -> str:
    return layout.package if stage == INSTALLED else join(team_folder(layout), stage)


def packages_folder(layout: Layout) -> str:
    return join(layout.shared, "team", "packages")


def package_at(layout: Layout, stage: str) -> PackagePointer | None:
    stored: Any = files.read_state(pointer_path(layout, stage))
    if not {"folder", "lineage", "version", "origin", "expires"} <= stored.keys():
        return None
    pointer: PackagePointer = stored
    return pointer


def folder_of(layout: Layout, package: PackagePointer) -> str:
    return join(packages_folder(layout), package["folder"])


def items_of(layout: Layout, package: PackagePointer) -> dict[str, PackageItem]:
    """By id."""
    return dict(files.read_state(join(folder_of(layout, package), "items.json")))


def server_reviews_of(layout: Layout, package: PackagePointer) -> dict[str, list[list[str]]]:
    """By lesson, the names of the reviews that were made on the server: those it carries, and those it leaves out."""
    return dict(files.read_state(join(folder_of(layout, package), "reviews.json")))


def install_staged(layout: Layout) -> bool:
    """Whether there was one to install. One that expired while it waited is left."""
    staged = package_at(layout, STAGED)
    if staged is None or staged["expires"] <= files.now():
        return False
    try:
        files.replace(pointer_path(layout, STAGED), pointer_path(layout, INSTALLED))
    except OSError:  # Another process was first, or .git is read-only.
        return False
    return True


def why_not_for(
    package: PackagePointer | None, channel: str, agent: str, version: str | None, workflow: str | None
) -> str | None:
    """The reason, if the package's target leaves this one out."""
    stored = package.get("target") if package else None
    if not stored:
        return None
    from hardwon.core.package_target import Target

    target = Target.from_dict(stored)
    return (
        target.excludes_channel(channel)
        or target.excludes_agent(agent, version)
        or target.excludes_workflow(workflow)
    )


def may_be_for(package: PackagePointer | None, agent: str, workflow: str | None = None) -> bool:
    """By hook, where no attempt says which version of the agent it is. None stands for any workflow."""
    if not (package and (target := package.get("target"))):
        return True
    agent = agent or next(iter(target["agents"]), "")
    workflow = next(iter(target["workflows"]), None) if workflow is None else workflow
    return not why_not_for(package, "hook", agent, target["agents"].get(agent), workflow)


def last_try(layout: Layout) -> dict[str, float]:
    """When the server was last tried (`at`), and after a failure the seconds until the `retry`."""
    return {name: it for name, it in files.read_state(layout.due).items() if isinstance(it, (int, float))}


def sync_seconds() -> float:
    """Between a bound clone's contacts with its server. 0 is never."""
    try:
        hours = float(os.environ.get("HARDWON_TEAM_SYNC_HOURS", _SYNC_HOURS))
    except ValueError:
        hours = _SYNC_HOURS
    return 3600 * (hours if 0 <= hours < 1e6 else _SYNC_HOURS)
