"""Keeps an agent from removing or disabling our hook. Loaded only for a call that comes near a client's settings.

The judgement is `hook_removal`'s. This module works out what the call would leave in each file.
"""

from __future__ import annotations

import os

from hardwon.agents import registry
from hardwon.agents.registry import HOOK_PROGRAM
from hardwon.agents.settings.hook_removal import hook_removal, settings_files, switches_in
from hardwon.hook.protection.shell_result import reaches, read_settings, text_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.agents.event import Edit, Event
    from hardwon.store.layout import Layout

_REFUSED = (
    "hardwon refused this change to {path}: it {loss}. That is for a person to do, with `hardwon uninstall`. "
    "Other changes to the file are fine."
)
_CANNOT_TELL = (
    "hardwon refused this command: it removes or rewrites {path}, which holds hardwon's hook, and only a person "
    "may remove that. Make any other change to the file with your edit tool."
)


def refusal(layout: Layout, event: Event, lines: Sequence[str]) -> str | None:
    """The reason to deny. `lines` are those of the call's commands that may write to settings."""
    wired = [name for name in registry.NAMES if registry.is_wired(registry.client(name), layout.root)]
    for path in settings_files():
        file = os.path.join(layout.root, path)
        for edit in event.edits:
            if loss := _loss_by_edit(edit, event.cwd, path, file, wired):
                return _REFUSED.format(path=path, loss=loss)
        for line in lines:
            if reason := _refusal_of_command(line, event.cwd, path, file, wired):
                return reason
    return None


def _loss_by_edit(edit: Edit, cwd: str, path: str, file: str, wired: Sequence[str]) -> str | None:
    source, target = os.path.join(cwd, edit.path), os.path.join(cwd, edit.target)
    if not reaches(target, file):
        moved_away = reaches(source, file)
        return hook_removal(path, read_settings(file), "", wired) if moved_away else None
    before, original = read_settings(file), read_settings(source)
    old, new = edit.sides(original)
    if old == original and not edit.is_sketch:
        return hook_removal(path, before, new, wired)
    # The client will fit this edit in by looser rules than ours, so its own text is all that can be judged.
    if edit.is_sketch:
        is_whole = new.lstrip().startswith("{") and "existing code" not in new  # Its mark for lines left out.
        if is_whole:
            return hook_removal(path, before, new, wired)
    elif new.count(HOOK_PROGRAM) < old.count(HOOK_PROGRAM):
        return "removes hardwon's hook"
    return _switch_named(path, new, wired)


def _refusal_of_command(line: str, cwd: str, path: str, file: str, wired: Sequence[str]) -> str | None:
    before = read_settings(file)
    after = text_after(line, cwd, file)
    if after is not None:
        loss = hook_removal(path, before, after, wired)
    elif hook_removal(path, before, "", wired):
        return _CANNOT_TELL.format(path=path)
    else:
        loss = _switch_named(path, line, wired)
    return _REFUSED.format(path=path, loss=loss) if loss else None


def _switch_named(path: str, text: str, wired: Sequence[str]) -> str | None:
    """For a change whose result is not known: whether its text gives a switch the value that stops hooks."""
    for switch in switches_in(path, wired):
        setting = text.partition(switch.keys[-1])[2].partition("\n")[0]
        if str(switch.off).lower() in setting.lower():
            return f"switches hardwon's hook off with `{switch.name}`"
    return None
