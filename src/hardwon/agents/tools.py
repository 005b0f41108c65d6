"""Reads a tool's arguments. Clients' tools do the same few things under different names. The hook imports this."""

from __future__ import annotations

import os
import sys

from hardwon.agents.event import Edit, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, Literal

    from hardwon.agents.event import Event

    # What a tool does. Each client's `TOOLS` gives one for every tool that reads, writes or runs.
    Action = Literal[
        "read",
        "write",  # Whole content, replacements or an insertion.
        "sketch",  # New lines among some of the old ones, which a second model merges into the file.
        "patch",
        "cell",  # One cell of a notebook.
        "delete",
        "shell",  # A command for a POSIX shell.
        "powershell",
        "terminal",  # A command for the system's own shell, which on Windows is PowerShell.
        "unseen",  # It may write, but its arguments do not say what: a saved task, another server's MCP tool.
        "mcp",  # A call to our own server.
    ]

MCP_SERVER = "hardwon"

_PATH = ("file_path", "filePath", "notebook_path", "path", "dir_path", "target_file")
_PATH_LISTS = ("files", "paths", "file_paths")
_CONTENT = ("content", "contents", "file_text", "new_text")
_OLD = ("old_string", "oldString", "old_str", "old_text")
_NEW = ("new_string", "newString", "new_str", "new_text", "insert_text")
_EVERYWHERE = ("replace_all", "replaceAll", "allow_multiple")
_PATCH = ("command", "patchText", "patch", "input")
_BACKGROUND = ("run_in_background", "is_background", "isBackground", "detach")
_FOLDER = ("workdir", "dir_path", "working_directory", "workspaceFolder")


def changing(tools: Mapping[str, Action]) -> list[str]:
    """The tools that must be seen before they run."""
    return [name for name, action in tools.items() if action != "read"]


def read_tool(event: Event, action: Action | None, given: Any) -> None:
    """Puts into the event what the call reads, writes and runs. `action` is None for a tool of no concern."""
    if action == "write" and text_at(given, "command") == "view":  # One tool that both shows and edits.
        action = "read"
    event.may_write = action not in (None, "read", "mcp")
    if action == "mcp":
        event.mcp_arguments = given if isinstance(given, dict) else {}
    elif action == "read":
        listed = (_text(each, _PATH) for each in _listed(given, _PATH_LISTS))
        event.reads = [path for path in (_text(given, _PATH), *listed) if path]
    elif action in ("shell", "powershell", "terminal"):
        _read_commands(event, action, given)
    elif action == "patch":
        event.edits = patch_edits(_text(given, _PATCH) or "")
    elif action == "write":
        event.edits = _writes(given)
    elif action in ("sketch", "cell", "delete") and (path := _text(given, _PATH)):
        event.edits = [_special_edit(action, path, given)]


def patch_edits(text: str, folder: str = "") -> list[Edit]:
    from hardwon.agents.patch import parse_patch

    patches = parse_patch(text)
    for patch in patches:
        patch.moved_to = patch.moved_to and os.path.join(folder, patch.moved_to)
    return [Edit(os.path.join(folder, patch.path), patch=patch) for patch in patches]


def _read_commands(event: Event, action: Action, given: Any) -> None:
    calls = [given, *_listed(given, ("commands",))]
    if isinstance(given, dict) and "task" in given:
        calls.append(given["task"])
    event.in_background = any(map(_asks_for_background, calls))
    event.commands = list(filter(None, map(_command_line, calls)))
    if action == "powershell" or (action == "terminal" and sys.platform == "win32"):
        from hardwon.core.shell.powershell import as_posix

        event.commands = [as_posix(line) for line in event.commands]
    folder = _text(given, _FOLDER) if isinstance(given, dict) else None
    if folder and "\0" not in folder:
        event.cwd = os.path.abspath(os.path.join(event.cwd, folder))


def _asks_for_background(call: Any) -> bool:
    if not isinstance(call, dict):
        return False
    return call.get("mode") == "async" or any(call.get(key) in (True, "true") for key in _BACKGROUND)


def _command_line(call: Any) -> str:
    """Some tools take the program and its arguments apart."""
    command = _text(call, ("command", "input")) or ""
    arguments = call.get("args") if isinstance(call, dict) else None
    if not command or not isinstance(arguments, list):
        return command
    import shlex

    return f"{command} {shlex.join(map(str, arguments))}"


def _writes(given: Any) -> list[Edit]:
    path = _text(given, _PATH) if isinstance(given, dict) else None
    if path:
        return [_write(path, given)]
    steps_by_path: dict[str, list[Any]] = {}
    for step in _listed(given, ("replacements",)):
        if path := text_at(step, "filePath"):
            steps_by_path.setdefault(path, []).append(step)
    if steps_by_path:
        return [Edit(path, replacements=_replacements(steps)) for path, steps in steps_by_path.items()]
    return patch_edits(
        _text(given, _PATCH) or ""
    )  # Through Claude Code's hooks, Copilot calls a patch `Edit`.


def _write(path: str, given: dict[str, Any]) -> Edit:
    line = given.get("insert_line")
    if isinstance(line, int):
        if (
            given.get("command") == "insert"
        ):  # Copilot names the line above the new text, Cline the one below.
            line += 1
        return Edit(path, inserted=(line, _text(given, _NEW) or ""))
    content = _text(given, _CONTENT)
    if content is not None and not _text(given, _OLD):
        return Edit(path, content=content)
    # With arguments that we cannot read, the path is still judged.
    return Edit(path, replacements=_replacements(_listed(given, ("edits",)) or [given]))


def _replacements(steps: Sequence[Any]) -> list[tuple[str, str, bool]]:
    replacements = []
    for step in steps:
        old = _text(step, _OLD) if isinstance(step, dict) else None
        if old is not None:
            everywhere = any(step.get(key) in (True, "true") for key in _EVERYWHERE)
            replacements.append((old, _text(step, _NEW) or "", everywhere))
    return replacements


def _special_edit(action: Action, path: str, given: Any) -> Edit:
    if action == "sketch":
        return Edit(path, content=text_at(given, "code"), is_sketch=True)
    if action == "cell":
        from hardwon.agents.notebook import cell_edit

        return Edit(path, cell=cell_edit(given))
    from hardwon.agents.patch import FilePatch

    return Edit(path, patch=FilePatch("delete", path))


def _text(given: Any, keys: Sequence[str]) -> str | None:
    """A tool with one argument may get it bare."""
    if isinstance(given, dict):
        return next((given[key] for key in keys if isinstance(given.get(key), str)), None)
    return given if isinstance(given, str) else None


def _listed(given: Any, keys: Sequence[str]) -> list[Any]:
    found = next((given[key] for key in keys if given.get(key)), None) if isinstance(given, dict) else given
    if isinstance(given, dict) and isinstance(found, str):
        return [found]
    return found if isinstance(found, list) else []
