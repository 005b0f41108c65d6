"""Wiring the agents, and saying what was found and changed. Both ways through `init` share it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hardwon.agents import registry
from hardwon.agents.settings.git_hook import install_git_hook, upgrade_git_hook
from hardwon.agents.settings.install import FileChange, Installed, install
from hardwon.cli.terminal.layout import style, table
from hardwon.core.text import counted
from hardwon.delivery.installed import record_installed
from hardwon.inbox.instruction_counts import instructions_in_words
from hardwon.store.layout import Layout
from hardwon.store.workspace import Workspace
from hardwon.sync.run import Synced, sync

_MOST_FILES = 8


@dataclass(frozen=True, slots=True)
class Wanted:
    """The options of `init`."""

    agents: tuple[str, ...]
    git_hook: bool
    skill: bool


def wire(layout: Layout, wanted: Wanted) -> tuple[Installed, Synced]:
    installed = install(layout, wanted.agents, with_skill=wanted.skill)
    hook = install_git_hook(layout) if wanted.git_hook else upgrade_git_hook(layout)
    installed.changes.extend(hook.changes)
    installed.notices.extend(hook.notices)
    synced = sync(layout)
    record_installed(layout, synced.index)
    return installed, synced


def found_lines(workspace: Workspace) -> Iterator[str]:
    paths = workspace.index.meta("paths")
    if not paths:
        yield "Found no instruction files, such as CLAUDE.md or AGENTS.md."
        return
    yield f"Found {instructions_in_words(workspace)}:"
    shallowest = sorted(paths, key=lambda path: path.count("/"))
    yield from (f"  {path}" for path in shallowest[:_MOST_FILES])
    if more := paths[_MOST_FILES:]:
        yield f"  … and {counted(len(more), 'more file')} (`hardwon sync --dry-run` lists them)"


def change_lines(changes: Sequence[FileChange]) -> list[str]:
    return list(table(("", style(it.action, dim=it.action == "unchanged"), it.path) for it in changes))


def trust_steps(agents: Sequence[str]) -> dict[str, str]:
    return {agent: step for agent in agents if (step := registry.client(agent).TRUST)}


def trust_lines(agents: Sequence[str]) -> list[str]:
    steps = [(f"  {registry.client(agent).TITLE}", step) for agent, step in trust_steps(agents).items()]
    return ["", "An agent runs hooks only once you trust the folder:", *table(steps)] if steps else []
