"""The files through which an agent could admit, waive or switch off by itself."""

from __future__ import annotations

import os

from hardwon.agents.event import MAX_COMMAND_CHARS
from hardwon.store.layout import MAX_PATH_CHARS, user_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.store.layout import Layout

_FOR_A_PERSON = ("reviews", "playbooks", "audit", "config.toml")
# A path that names none of these is no client's settings, so most calls are spared the look at those.
_CLIENT_FOLDERS = (
    ".claude",
    ".codex",
    ".gemini",
    ".copilot",
    ".cursor",
    ".opencode",
    ".cline",
    ".vscode",
    ".github",
)
_SETTINGS_NAMES = (
    "settings.json",
    "settings.local.json",
    "hooks.json",
    "config.json",
    "config.toml",
    "hardwon.js",
    "hardwon.json",
)
_SETTINGS_FOLDERS = (*_CLIENT_FOLDERS, "hooks", "plugins", "copilot")


def off_limits(layout: Layout, event: Event) -> str | None:
    """The reason to deny, if the call would write one of them."""
    return _refusal_of_our_files(layout, event) or _refusal_of_hook_removal(layout, event)


def _refusal_of_hook_removal(layout: Layout, event: Event) -> str | None:
    lines = [line[:MAX_COMMAND_CHARS] for line in event.commands]
    lines = [line for line in lines if _may_write_settings(line, event.cwd, layout.root)]
    edited = (path for edit in event.edits for path in (edit.path, edit.target))
    if not lines and not any(map(_could_be_settings, edited)):
        return None
    from hardwon.hook.protection.own_hook import refusal

    return refusal(layout, event, lines)


def _may_write_settings(line: str, cwd: str, root: str) -> bool:
    # Neither of these is settings, and both are common. A worktree often lies under `.claude`.
    words = f"{cwd}/ {line}".replace(f"{root}/", "").replace(".github/workflows", "").lower()
    if not any(name in words for name in _CLIENT_FOLDERS):
        return False
    from hardwon.core.shell.commands import written_paths

    return any(map(_could_be_settings, written_paths(line)))


def _could_be_settings(path: str) -> bool:
    name = os.path.basename(path.rstrip("/")).lower()
    return len(path) <= MAX_PATH_CHARS and ("*" in name or name in (*_SETTINGS_NAMES, *_SETTINGS_FOLDERS))


def _refusal_of_our_files(layout: Layout, event: Event) -> str | None:
    written = [path for edit in event.edits for path in (edit.path, edit.target)]
    for command in event.commands:
        if "hardwon" in command or "hardwon" in event.cwd:
            from hardwon.core.shell.commands import written_paths

            written += written_paths(command[:MAX_COMMAND_CHARS])
    if not written:
        return None
    shelf, user = _folded(layout.shelf), _folded(user_folder())
    forbidden = [
        *map(_folded, {layout.shared, layout.local}),  # The same, but in a linked work tree.
        *(os.path.join(user, it, "") for it in ("trusted", "team", "receipts")),
    ]
    forbidden += [os.path.join(folder, name, "") for folder in (shelf, user) for name in _FOR_A_PERSON]
    for path in set(written):
        target = _folded(os.path.join(event.cwd, path.replace("\0", "")).partition("**")[0].rstrip("*"))
        if target == shelf or target.startswith(tuple(forbidden)):
            return (
                "hardwon refused this change: its reviews, settings and receipts are for a person to change. "
                "Propose a lesson with `hardwon add` or `hardwon update`, and ask them to run `hardwon review`."
            )
    return None


def _folded(path: str) -> str:
    # Many file systems ignore case.
    path = path if len(path) <= MAX_PATH_CHARS else os.path.abspath(path)[:MAX_PATH_CHARS]
    return os.path.join(os.path.realpath(path), "").lower()
