"""Claude Code reads its own files and their imports, and AGENTS.md only where it finds none of its own."""

from __future__ import annotations

import os
from pathlib import PurePath

from hardwon.agents.client_settings import claude_files_from, of_claude_code
from hardwon.agents.native_files import Instructions, Loaded, with_imports
from hardwon.agents.settings.switches import first_setting, setting_in, strings_in
from hardwon.core import globs
from hardwon.core.errors import HardwonError
from hardwon.core.paths import applies

_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")
_PLUGIN_IDS = ("cc-plugin-agents-md@builtin", "agents-md@builtin")  # The second is its earlier name.


def loaded(found: Instructions) -> Loaded:
    settings = of_claude_code(found.root)
    mode = _mode(settings)
    both = mode == "claude-md-and-agents-md"

    def has_own_file(folder: str) -> bool:
        return any(folder + name in found.paths for name in _OWN_FILES)

    root_has_own = has_own_file("") or any(map(os.path.exists, claude_files_from(found.root)))
    reads_agents_md = not found.basic and (both or (mode == "claude-md-or-agents-md" and not root_has_own))

    def loads(path: str) -> bool:
        rooted = f"/{path}"
        if "/.claude/skills/" in rooted:
            return path.endswith("/SKILL.md")
        if mode == "managed-only":
            return False
        if rooted.endswith("/AGENTS.md"):
            folder = path.removesuffix("AGENTS.md").removesuffix(".claude/")
            return reads_agents_md and (both or not has_own_file(folder))
        return rooted.endswith("/CLAUDE.md") or ("/.claude/rules/" in rooted and path.endswith(".md"))

    excluded = _excluded(found, settings)
    direct = set(filter(loads, found.paths)) - excluded
    skills = {
        path for path in direct if path.endswith("/SKILL.md")
    }  # Until one is used, only its description.
    return Loaded(skills | (with_imports(direct - skills, found.imports, hops=4) - excluded))


def _mode(settings: list[str]) -> str:
    """Its "Project instructions" setting, which it takes only from the user's file."""
    for id in _PLUGIN_IDS:
        if first_setting(settings, "enabledPlugins", id) is False:
            return "claude-md"
    stated = (
        setting_in(settings[-1], "pluginConfigs", id, "options", "instructionFiles") for id in _PLUGIN_IDS
    )
    return str(next(filter(None, stated), "claude-md-or-agents-md"))


def _excluded(found: Instructions, settings: list[str]) -> set[str]:
    """`claudeMdExcludes` has globs over absolute paths, and the lists of all its files add up."""
    stated = [glob for path in settings for glob in strings_in(setting_in(path, "claudeMdExcludes")) if glob]
    if not stated:
        return set()
    try:
        plain = globs.expand(stated)
    except HardwonError:
        return set(found.paths)
    root = PurePath(found.root).as_posix().strip("/")
    return {path for path in found.paths if applies(plain, f"{root}/{path}")}
