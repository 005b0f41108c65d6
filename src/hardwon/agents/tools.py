"""Reads a tool's arguments. Clients' tools do the same few things under different names. The hook imports this."""

from __future__ import annotations

import os

from hardwon.agents.event import Edit, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hardwon.agents.event import Event

MCP_SERVER = "hardwon"

_PATH = ("file_path", "filePath", "notebook_path", "path", "dir_path")
_PATH_LISTS = ("files", "paths", "file_paths")
_CONTENT = ("content", "contents", "file_text", "new_text")
_OLD = ("old_string", "oldString", "old_str", "old_text")
_NEW = ("new_string", "newString", "new_str", "new_text")
_EVERYWHERE = ("replace_all", "replaceAll", "allow_multiple")
_PATCH = ("command", "patchText", "patch", "input")
_FOLDER = ("workdir", "dir_path", "working_directory")


def read_tool(event: Event, does: str | None, given: Any) -> None:
    """`does` is read, write, patch, shell or mcp; None for a tool that is of no concern."""
    if does == "mcp":
        event.mcp_arguments = given if isinstance(given, dict) else {}
    elif does == "read":
        listed = (_text(each, _PATH) for each in _listed(given, _PATH_LISTS))
        event.reads = [path for path in (_text(given, _PATH), *listed) if path]
    elif does == "shell":
        listed = (_text(each, ("command",)) for each in _listed(given, ("commands",)))
        event.commands = [command for command in (_text(given, ("command",)), *listed) if command]
        if isinstance(given, dict) and (folder := _text(given, _FOLDER)) and "\0" not in folder:
            event.cwd = os.path.abspath(os.path.join(event.cwd, folder))
    elif does == "patch" or (does == "write" and isinstance(given, str)):
        event.edits = patch_edits(_text(given, _PATCH) or "")
    elif does == "write" and (path := _text(given, _PATH)) and (edit := _edit(path, given)):
        event.edits = [edit]


def patch_edits(text: str, folder: str = "") -> list[Edit]:
    from hardwon.core.patch import parse_patch

    patches = parse_patch(text)
    for patch in patches:
        patch.moved_to = patch.moved_to and os.path.join(folder, patch.moved_to)
    return [Edit(os.path.join(folder, patch.path), patch=patch) for patch in patches]


def _edit(path: str, given: dict[str, Any]) -> Edit | None:
    if "new_source" in given:  # A notebook's cell.
        return Edit(path, inserted=(1, text_at(given, "new_source")))
    if isinstance(given.get("insert_line"), int):
        return Edit(path, inserted=(given["insert_line"], _text(given, _NEW) or ""))
    if not _text(given, _OLD) and (content := _text(given, _CONTENT)) is not None:
        return Edit(path, content=content)
    replacements = [
        (old, _text(step, _NEW) or "", any(step.get(key) in (True, "true") for key in _EVERYWHERE))
        for step in _listed(given, ("edits",)) or [given]
        if isinstance(step, dict) and (old := _text(step, _OLD)) is not None
    ]
    return Edit(path, replacements=replacements) if replacements else None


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
