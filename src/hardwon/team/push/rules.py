"""When a project takes a push. A device asks before it sends anything, and the server again under its lock.

The server has no history. So a device checks that its commit follows the one that the project holds, and
names that one in the push; the server refuses if it holds another by then. This stops a stale clone, not a
client that lies.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from hardwon.core.errors import RefusedError
from hardwon.core.text import shorten
from hardwon.team.push.paths import kind_of
from hardwon.team.remotes import repository_key, without_credentials

MOST_MEGABYTES = 48
START_OVER = "If the branch was rewritten, an admin can attach it again under Projects."


def check_attached(project: Mapping[str, Any], repository: str, branch: str) -> None:
    name, attached = project["name"], project["branch"]
    if not project["repository"]:
        raise RefusedError(f"`{name}` has no attached repository.", "An admin can attach one under Projects.")
    if repository_key(repository) != repository_key(project["repository"]):
        raise RefusedError(
            f"`{name}` has {project['repository']} attached, not {shorten(without_credentials(repository), 200)}.",
            "Push from a clone of that, or name another project with --project.",
        )
    if branch != attached:
        raise RefusedError(
            f"`{name}` takes the branch `{attached}`, not `{shorten(branch, 100)}`.",
            f"Merge into `{attached}` and push from there, or send its last commit with `--branch {attached}`.",
        )


def check_not_empty(texts: Mapping[str, str]) -> None:
    if all(kind_of(path) == "ignores" for path in texts):
        raise RefusedError(
            "There is no instruction file, lesson, case or library page to take.",
            "Commit one first. To remove what the server has, an admin can delete it under Projects.",
        )
