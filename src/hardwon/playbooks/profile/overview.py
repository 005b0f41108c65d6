"""The repository's profile: what a scan found, with its protected paths, recipe and repo-map."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass
from typing import Any

from hardwon.core.actor import Actor
from hardwon.lessons.skills.repo_map import has_opted_in, opt_in
from hardwon.playbooks.profile.detection import KINDS, Finding, detect
from hardwon.playbooks.profile.protection import Protected, protected
from hardwon.playbooks.profile.recipe_storage import Recipe, current_recipe
from hardwon.playbooks.profile.repo_map import rebuild
from hardwon.playbooks.profile.tree import Tree
from hardwon.store.repo_map import RepoMap
from hardwon.store.trust import is_trusted
from hardwon.store.workspace import Workspace
from hardwon.system import files


@dataclass(frozen=True, slots=True)
class Profile:
    scanned: str | None  # When.
    findings: list[Finding]
    unread: dict[str, str]
    protected: list[Protected]
    recipe: Recipe | None
    trusted: bool  # The recipe.
    repo_map: RepoMap
    map_wanted: bool  # The repository has opted in.

    def of_kind(self, kind: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind == kind]

    def to_json(self) -> dict[str, Any]:
        return {
            "scanned": self.scanned,
            **{f"{kind}s": [asdict(finding) for finding in self.of_kind(kind)] for kind in KINDS},
            "unread": [{"path": path, "reason": reason} for path, reason in self.unread.items()],
            "protected": [each.to_json() for each in self.protected],
            "recipe": self.recipe and self.recipe.to_json() | {"trusted": self.trusted},
            "repo_map": self.repo_map.to_json() | {"opted_in": self.map_wanted},
        }


def profile(workspace: Workspace) -> Profile:
    layout = workspace.layout
    stored = files.read_state(_path(workspace))
    recipe = current_recipe(layout)
    return Profile(
        stored.get("scanned"),
        [Finding(**each) for each in stored.get("findings", ())],
        stored.get("unread", {}),
        protected(workspace),
        recipe,
        bool(recipe and is_trusted(layout, recipe.to_trust)),
        RepoMap(layout),
        has_opted_in(workspace),
    )


def scan(workspace: Workspace, actor: Actor) -> Profile:
    """Also builds the repo-map. A person's scan opts the repository in to it; an agent's does not."""
    tree = Tree(workspace.layout.root)
    findings = [asdict(finding) for finding in detect(tree)]
    files.write_state(_path(workspace), {"scanned": files.now(), "findings": findings, "unread": tree.unread})
    rebuild(workspace.layout)
    if not actor.is_agent:
        opt_in(workspace, actor)
    return profile(workspace)


def _path(workspace: Workspace) -> str:
    return os.path.join(workspace.layout.shared, "profile.json")
