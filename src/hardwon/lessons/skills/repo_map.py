"""The repo-map as one of the skills, and a person's consent to its delivery."""

from __future__ import annotations

from typing import Final

from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import NextAction, NotFoundError
from hardwon.core.item import Item
from hardwon.core.lesson import Lesson
from hardwon.gate.person import pass_gate
from hardwon.store.config import set_config
from hardwon.store.repo_map import DESCRIPTION, NAME, SETTING, RepoMap
from hardwon.store.setup import ensure_config
from hardwon.store.workspace import Workspace
from hardwon.sync.run import refresh

OPT_IN: Final = "deliver"  # The action of an agent's request.


def has_opted_in(workspace: Workspace) -> bool:
    return workspace.index.settings[SETTING]


def opt_in(workspace: Workspace, actor: Actor) -> None:
    if not has_opted_in(workspace):
        pass_gate(workspace.layout, actor, OPT_IN, [NAME])
        ensure_config(workspace.layout)
        set_config(workspace.layout, SETTING, True)
        refresh(workspace)


def entry_of_map(found: RepoMap) -> Entry:
    failure = found.error and f"The last build failed: {found.error}"
    about = failure or DESCRIPTION
    lesson = Lesson(NAME, found.text, "skill", name=NAME, description=about, source_path=found.path)
    return Entry(lesson, "admitted")


def delivered_item(workspace: Workspace, id: str) -> Item:
    """As `Index.item`, and also for the map, which is not in the index."""
    if id != NAME:
        return workspace.index.item(id)
    found = RepoMap(workspace.layout)
    if not found.text:
        raise NotFoundError(
            f"`{NAME}` has not been built in this worktree.",
            NextAction("Run `hardwon profile map`.", page="Generate it under Skills."),
        )
    return found.item()
