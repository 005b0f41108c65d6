"""Where the lessons of an instruction file apply."""

from __future__ import annotations

import posixpath
import re

from hardwon.core.paths import is_literal
from hardwon.sync.instructions.file_names import TOOL_FOLDERS

# These speak of the folder that they lie in, even if that is .github/workflows.
_FOLDER_FILES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md", "LEARNINGS.md", "CORRAL.md")
_RULE_FOLDERS = ("rules", "instructions", "steering")


def applies_to(path: str, globs: tuple[str, ...]) -> tuple[str, ...]:
    """Globs from the repository's root; none means everywhere."""
    folder = re.sub(r"[\[*?]", r"[\g<0>]", _home_folder(path))
    folder = re.sub(r"^!|[{}]", "?", folder)  # No escape keeps these from being read as syntax.
    wanted = [_rooted(folder, glob) for glob in globs if not glob.startswith("!")]
    unwanted = ["!" + (_rooted(folder, glob[1:]) or "**") for glob in globs if glob.startswith("!")]
    if not wanted or folder in wanted:
        wanted = [folder or "**"] if folder or unwanted else []
    return tuple(dict.fromkeys(wanted + unwanted))


def _home_folder(path: str) -> str:
    *parts, name = path.split("/")
    if parts[-2:] == ["docs", "corral"]:
        del parts[-2:]
    elif parts[-1:] == ["learnings"]:
        del parts[-1]
    tool = max((index for index, part in enumerate(parts) if part in TOOL_FOLDERS), default=None)
    if tool is not None:
        inside = parts[tool + 1 :]
        if not inside or name not in _FOLDER_FILES or inside[0] in _RULE_FOLDERS:
            del parts[tool:]
    return "/".join(parts)


def _rooted(folder: str, glob: str) -> str:
    relative = posixpath.normpath(glob.lstrip("/"))
    if glob.endswith("*/"):
        relative += "/**"
    if relative in (".", "**", "**/*") or glob == "*":
        return folder
    if "/" not in glob:
        relative = f"**/{relative}"
    elif folder and relative.startswith(f"{folder}/"):  # Already written from the root.
        return relative
    rooted = posixpath.normpath(posixpath.join(folder, relative))
    return rooted if "/" in rooted or is_literal(rooted) else f"/{rooted}"  # `*.py` would mean any depth.
