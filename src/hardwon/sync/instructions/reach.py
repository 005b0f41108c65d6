"""When the rules of a file are meant to be loaded, as the tool that owns the file reads its front matter."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hardwon.sync.instructions.applicability import applies_to
from hardwon.sync.instructions.header import Header

Trigger = Literal["always", "paths", "description", "name"]

# By tool folder: the key that says when a rule is loaded, and what its values mean.
_WINDSURF: dict[str, Trigger] = {
    "always_on": "always",
    "glob": "paths",
    "model_decision": "description",
    "manual": "name",
}
_TRIGGER_KEYS: dict[str, tuple[str, dict[str, Trigger]]] = {
    ".windsurf": ("trigger", _WINDSURF),
    ".devin": ("trigger", _WINDSURF),
    ".agent": ("trigger", _WINDSURF),  # Antigravity.
    ".agents": ("trigger", _WINDSURF),
    ".kiro": (
        "inclusion",
        {"always": "always", "filematch": "paths", "auto": "description", "manual": "name"},
    ),
    ".augment": (
        "type",
        {"always_apply": "always", "agent_requested": "description", "auto": "description", "manual": "name"},
    ),
    ".aiassistant": (
        "apply",
        {
            "always": "always",
            "by file patterns": "paths",
            "by model decision": "description",
            "manually": "name",
            "off": "name",
        },
    ),
}
# Their docs give `*.py` the files of one folder. For the other tools it is a kind of file, at any depth.
_ANCHORING_TOOLS = (".claude", ".github", ".cline", ".clinerules")
_TOOL = re.compile(r"(?:.*/)?(\.[a-z]+)/")
# A person calls these up: a Cline workflow, or a mode other than the one that writes code.
_CALLED_UP = re.compile(
    r"(?:^|/)(?:\.clinerules/(?:workflows|hooks)|\.(?:roo|kilocode)/rules-(?!code/)[^/]+)/"
)
_CODING_AGENTS = ("coding-agent", "cloud-agent")  # Copilot's two names for it.


@dataclass(frozen=True, slots=True)
class Reach:
    paths: tuple[str, ...] = ()  # Globs from the repository's root; none means everywhere.
    on_request: bool = False
    description: str | None = None  # What a task must match to request it. Without one, only its name does.


def reach_of(path: str, header: Header | None) -> Reach:
    tool = found[1] if (found := _TOOL.match(path)) else ""
    trigger = _trigger(path, tool, header)
    header = header or Header()
    globs = header.globs if trigger == "paths" else ()
    if tool in _ANCHORING_TOOLS:
        globs = tuple(map(_anchored, globs))
    return Reach(
        paths=applies_to(path, globs),
        on_request=trigger in ("description", "name"),
        description=header.description if trigger == "description" else None,
    )


def widest(reaches: Sequence[Reach]) -> Reach:
    """Of a file that several others bring in. Those that are loaded unasked decide, if there are any."""
    unasked = [reach for reach in reaches if not reach.on_request]
    deciding = unasked or reaches
    globs = dict.fromkeys(glob for reach in deciding for glob in reach.paths)
    kept = (glob for glob in globs if glob[0] != "!" or all(glob in reach.paths for reach in deciding))
    return Reach(
        paths=tuple(kept) if all(reach.paths for reach in deciding) else (),
        on_request=not unasked,
        description=next((reach.description for reach in deciding if reach.description), None),
    )


def _trigger(path: str, tool: str, header: Header | None) -> Trigger:
    if _CALLED_UP.search(path):
        return "name"
    is_copilots = path.endswith(".instructions.md")
    if header is None:
        return "description" if is_copilots else "always"
    if any(agent in header.stated.get("excludeAgent", "") for agent in _CODING_AGENTS):
        return "name"  # It is for code review alone.
    key, meanings = _TRIGGER_KEYS.get(tool, ("", {}))
    stated = meanings.get(header.stated.get(key, ""))
    if stated and stated != "paths":
        return stated
    if header.globs:
        return "paths"
    if stated:
        return "name"  # By path, and no path is given.
    if header.always_apply:
        return "always"
    is_cursors = posixpath.splitext(path)[1] == ".mdc"
    is_switched_off = tool in (".continue", ".trae") and "alwaysApply" in header.stated
    return "description" if is_copilots or is_cursors or is_switched_off else "always"


def _anchored(glob: str) -> str:
    """A lone `*` stays as it is: people write it for all files, and the clients read it so."""
    if "/" in glob or glob == "*" or "**" in glob:
        return glob
    return f"!/{glob[1:]}" if glob.startswith("!") else f"/{glob}"
