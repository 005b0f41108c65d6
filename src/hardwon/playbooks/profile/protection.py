"""Which paths an agent may write only with a person's allowance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NextAction, NotFoundError
from hardwon.core.paths import applies
from hardwon.core.text import shorten
from hardwon.gate.person import pass_gate
from hardwon.lessons.authoring import rooted
from hardwon.store.config import read_config, set_config, setting_globs
from hardwon.store.setup import ensure_config
from hardwon.store.workspace import Workspace
from hardwon.sync.run import refresh
from hardwon.system.git.run import listed_files


@dataclass(frozen=True, slots=True)
class Protected:
    glob: str  # From the root. With a leading `!`, an exception to the others.
    files: int  # That it names now.

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def protected(workspace: Workspace) -> list[Protected]:
    globs = workspace.index.settings["protect.paths"]
    listed = listed_files(workspace.layout.root) if globs else []
    plain = {glob: setting_globs([glob.removeprefix("!")]) for glob in globs}
    return [Protected(glob, sum(applies(each, path) for path in listed)) for glob, each in plain.items()]


def protect(workspace: Workspace, actor: Actor, typed: Sequence[str]) -> list[str]:
    """Globs are read as a lesson's paths are: from the folder that the command was started in.

    Returns those that were not protected before.
    """
    return change(workspace, actor, "protect", _from_root(workspace, typed))


def unprotect(workspace: Workspace, actor: Actor, typed: Sequence[str]) -> list[str]:
    protected = read_config(workspace.layout)["protect.paths"]
    globs = [glob if glob in protected else _from_root(workspace, [glob])[0] for glob in typed]
    if missing := [glob for glob in globs if glob not in protected]:
        raise NotFoundError(
            f"`{shorten(missing[0], 80)}` is not among the protected globs.",
            NextAction("See `hardwon profile show`.", page="See Profile."),
        )
    return change(workspace, actor, "unprotect", globs)


def change(workspace: Workspace, actor: Actor, action: str, globs: Sequence[str]) -> list[str]:
    """`action` is protect or unprotect, and the globs are from the root. Returns those that came or went."""
    before = read_config(workspace.layout)["protect.paths"]
    after = [*before, *globs] if action == "protect" else [glob for glob in before if glob not in globs]
    if (after := list(dict.fromkeys(after))) != before:
        setting_globs(after)  # One that cannot be read must not get into the settings.
        pass_gate(workspace.layout, actor, action, globs)
        ensure_config(workspace.layout)
        set_config(workspace.layout, "protect.paths", after)
        refresh(workspace)
    return sorted(set(before) ^ set(after))


def _from_root(workspace: Workspace, typed: Sequence[str]) -> list[str]:
    if any(not glob.strip("! ") or len(glob) > 1024 or not glob.isprintable() for glob in typed):
        raise HardwonError(
            "A glob is empty, too long or holds a control character.", "Give one such as 'db/migrations/**'."
        )
    return [next(iter(rooted(workspace, [glob])), "**") for glob in typed]
