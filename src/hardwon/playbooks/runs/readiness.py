"""Whether a new worktree would have our hooks and the repository's lessons, and making one that has."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence

from hardwon.agents import headless, registry
from hardwon.agents.registry import HOOK_PROGRAM
from hardwon.agents.settings import entries, install
from hardwon.agents.settings.trial_events import missing_program
from hardwon.core.errors import RefusedError
from hardwon.core.text import counted, digest
from hardwon.playbooks.profile.recipe_storage import current_recipe
from hardwon.playbooks.profile.repo_map import rebuild
from hardwon.store import config, repo_map
from hardwon.store.index.entries import all_entries
from hardwon.store.layout import FOLDER, Layout, user_folder
from hardwon.store.trust import is_trusted
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.file_names import source_rank
from hardwon.sync.run import open_workspace
from hardwon.system.git import worktrees
from hardwon.system.git.status import status

# A review holds the content in force, so a lesson's own file may lag, and a proposal holds up no run.
_IN_FORCE = (f"{FOLDER}/reviews/", f"{FOLDER}/config.toml")


def worktrees_folder(layout: Layout) -> str:
    """Outside the checkout, whose instruction files a client would otherwise load a second time."""
    name = os.path.basename(worktrees.main_checkout(layout.root))
    return os.path.realpath(
        os.path.join(user_folder(), "worktrees", f"{name}-{digest(layout.common_dir, 6)}")
    )


def own_arguments(agent: str) -> list[str]:
    """From the user's config.toml. No file that a clone brings has a say in the agent's command line."""
    return config.read_user_arguments(agent)


def obstacles_to_runs(workspace: Workspace, agent: str, arguments: Sequence[str]) -> list[RefusedError]:
    layout, client = workspace.layout, registry.client(agent)
    found = []
    if not headless.program(agent):
        found.append((f"`{client.PROGRAM}` is not on PATH.", f"Install {client.TITLE}."))
    if not registry.is_wired(client, layout.root):
        found.append((f"{client.TITLE} has no hardwon hooks here.", f"Run `hardwon init --agent {agent}`."))
    elif not shutil.which(HOOK_PROGRAM) and not _names_our_hook(layout, client.HOOKS):
        found.append(missing_program(HOOK_PROGRAM))
    head, dirty = status(layout.root)
    if lacking := [
        path for path in dirty if path.startswith((*_IN_FORCE, client.HOOKS)) or source_rank(path)
    ]:
        places = sorted({FOLDER if path.startswith(f"{FOLDER}/") else path for path in lacking})
        some = ", ".join(places[:5]) + (", …" if places[5:] else "")
        found.append((f"A run starts from HEAD, which lacks your changes to {some}.", "Commit them."))
    elif not head:
        found.append(("The repository has no commit for a run to start from.", "Commit your files."))
    recipe = current_recipe(layout)
    if recipe and recipe.commands and not is_trusted(layout, recipe.to_trust):
        found.append(("The environment recipe is not trusted on this device.", "Run `hardwon trust`."))
    in_client = obstacles_in_client(layout, agent, worktrees_folder(layout), arguments)
    return [RefusedError(*each) for each in found] + in_client


def obstacles_in_client(
    layout: Layout, agent: str, folder: str, arguments: Sequence[str]
) -> list[RefusedError]:
    found = headless.obstacles_in(agent, folder, worktrees.main_checkout(layout.root), arguments)
    title = registry.client(agent).TITLE
    return [RefusedError(f"{title} would not run hardwon's hooks. {problem}", fix) for problem, fix in found]


def in_force(workspace: Workspace) -> list[str]:
    """The repository's and the organisation's admitted lessons and skills, by id."""
    admitted = (entry.lesson for entry in all_entries(workspace.index) if entry.status == "admitted")
    return [lesson.id for lesson in admitted if lesson.scope != "user"]


def make_worktree(
    layout: Layout, folder: str, branch: str, base: str, agent: str, lessons: Sequence[str]
) -> Layout:
    """What git ignores of our stores and the agent's settings is copied in; there it is ignored too."""
    client = registry.client(agent)
    worktrees.add_worktree(layout.root, folder, branch, base)
    wired = [wire.path for wire in client.wires(entries.ANY_PROGRAMS) if not os.path.isabs(wire.path)]
    for path in worktrees.ignored_files(layout.root, [FOLDER, *wired]):
        if not os.path.lexists(target := os.path.join(folder, path)):
            os.makedirs(os.path.dirname(target), exist_ok=True)
            shutil.copy2(os.path.join(layout.root, path), target, follow_symlinks=False)
    made = open_workspace(folder)
    if not registry.is_wired(client, folder):
        raise RefusedError(f"The new worktree has no hardwon hooks in {client.HOOKS}.", "Commit that file.")
    if missing := set(lessons) - set(in_force(made)):
        raise RefusedError(
            f"The new worktree lacks {counted(len(missing), 'admitted lesson')}, such as {min(missing)}.",
            f"Commit {FOLDER}, and give `folder` under [org] in full.",
        )
    if made.index.settings[
        repo_map.SETTING
    ]:  # Each worktree has its own, and the hook would start it too late.
        rebuild(made.layout)
    return made.layout


def _names_our_hook(layout: Layout, hooks: str) -> bool:
    hook = install.find_programs().hook
    return os.path.isabs(hook) and hook in install.settings_text(layout, hooks)
