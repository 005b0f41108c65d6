"""The repo-map as one of the skills, and a person's consent to its delivery."""

from __future__ import annotations

from hardwon.capture.sync import refresh
from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson
from hardwon.review.gate import pass_gate
from hardwon.store.config import set_config
from hardwon.store.repo_map import DESCRIPTION, NAME, SETTING, RepoMap
from hardwon.store.workspace import Workspace

OPT_IN = "deliver"  # The action of an agent's request.


def has_opted_in(workspace: Workspace) -> bool:
    return bool(workspace.index.settings.get(SETTING))


def opt_in(workspace: Workspace, actor: Actor) -> None:
    if not has_opted_in(workspace):
        pass_gate(workspace.layout, actor, OPT_IN, [NAME])
        set_config(workspace.layout, SETTING, True)
        refresh(workspace)


def entry_of_map(found: RepoMap) -> Entry:
    failure = found.error and f"The last build failed: {found.error}"
    about = failure or DESCRIPTION
    lesson = Lesson(NAME, found.text, "skill", name=NAME, description=about, source_path=found.path)
    return Entry(lesson, "admitted")
