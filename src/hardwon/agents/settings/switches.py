"""The settings with which each client stops running our hooks, and the files that it reads them from."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.agents import registry
from hardwon.agents.clients import copilot
from hardwon.agents.settings import jsonc
from hardwon.core import toml
from hardwon.core.errors import HardwonError
from hardwon.system import files


@dataclass(frozen=True, slots=True)
class Switch:
    agent: str
    # The file that wins comes first. A path is from the repository's root, or absolute.
    files: Sequence[str]
    keys: Sequence[str]
    off: bool | str  # The value that stops hooks. A string does so as an item of a list.

    @property
    def name(self) -> str:
        return ".".join(self.keys)

    def is_off(self, settings: Any) -> bool:
        value = value_at(settings, *self.keys)
        if isinstance(self.off, str):
            return isinstance(value, list) and self.off in value
        return value is self.off


def switches() -> list[Switch]:
    """Those that a user, and so an agent, can set."""
    claude_here = (".claude/settings.local.json", ".claude/settings.json")
    claude = (*claude_here, f"{home('CLAUDE_CONFIG_DIR', '~/.claude')}/settings.json")
    codex = (".codex/config.toml", f"{home('CODEX_HOME', '~/.codex')}/config.toml")
    gemini = (".gemini/settings.json", f"{home('GEMINI_CLI_HOME', '~')}/.gemini/settings.json")
    copilot_home = copilot.home(os.environ)
    copilot_settings = (
        ".github/copilot/settings.local.json",
        ".github/copilot/settings.json",
        *claude_here,
        f"{copilot_home}/settings.json",
        f"{copilot_home}/config.json",
    )
    vs_code = (".vscode/settings.json",)
    return [
        Switch("claude-code", claude, ("disableAllHooks",), True),
        Switch("codex", codex, ("features", "hooks"), False),
        Switch("codex", codex, ("features", "codex_hooks"), False),
        Switch("gemini", gemini, ("hooksConfig", "enabled"), False),
        *(Switch("gemini", (file,), ("hooksConfig", "disabled"), "hardwon") for file in gemini),
        Switch("copilot", (copilot.HOOKS,), ("disableAllHooks",), True),
        Switch("copilot", copilot_settings, ("disableAllHooks",), True),
        Switch("copilot", vs_code, ("chat.useHooks",), False),
        Switch("copilot", vs_code, ("chat.hookFilesLocations", ".github/hooks"), False),
    ]


def managed_switches() -> list[Switch]:
    """Those that only an administrator can set."""
    claude_folder = _system_folder("claude-code")
    claude = (
        f"{home('CLAUDE_CONFIG_DIR', '~/.claude')}/remote-settings.json",
        *sorted(glob.glob(f"{glob.escape(claude_folder)}/managed-settings.d/*.json"), reverse=True),
        f"{claude_folder}/managed-settings.json",
    )
    codex = [f"{_system_folder('codex')}/{name}.toml" for name in ("requirements", "managed_config")]
    gemini = (home("GEMINI_CLI_SYSTEM_SETTINGS_PATH", f"{_system_folder('gemini')}/settings.json"),)
    return [
        Switch("claude-code", claude, ("disableAllHooks",), True),
        Switch("claude-code", claude, ("allowManagedHooksOnly",), True),
        Switch("claude-code", claude, ("strictPluginOnlyCustomization",), True),
        Switch("claude-code", claude, ("strictPluginOnlyCustomization",), "hooks"),
        Switch("codex", codex, ("allow_managed_hooks_only",), True),
        Switch("codex", codex, ("features", "hooks"), False),
        Switch("gemini", gemini, ("hooksConfig", "enabled"), False),
        Switch("gemini", gemini, ("hooksConfig", "disabled"), "hardwon"),
    ]


SYSTEM_FOLDERS = {
    "linux": {"claude-code": "/etc/claude-code", "codex": "/etc/codex", "gemini": "/etc/gemini-cli"},
    "darwin": {
        "claude-code": "/Library/Application Support/ClaudeCode",
        "codex": "/etc/codex",
        "gemini": "/Library/Application Support/GeminiCli",
    },
    "win32": {
        "claude-code": "C:/Program Files/ClaudeCode",
        "codex": "C:/ProgramData/OpenAI/Codex",
        "gemini": "C:/ProgramData/gemini-cli",
    },
}


def _system_folder(agent: str) -> str:
    return SYSTEM_FOLDERS.get(sys.platform, SYSTEM_FOLDERS["linux"])[agent]


def home(variable: str, usual: str) -> str:
    return os.environ.get(variable) or os.path.expanduser(usual)


def parse_settings(path: str, text: str) -> Any:
    """None if the text is malformed."""
    try:
        return toml.loads(text) if path.endswith(".toml") else jsonc.parse(text)
    except (HardwonError, ValueError):
        return None


def setting_in(path: str, *keys: str) -> Any:
    try:
        text = files.read_text(path, 16 * registry.MAX_SETTINGS_BYTES)
    except (HardwonError, OSError, ValueError):
        return None
    return value_at(parse_settings(path, text), *keys)


def first_setting(paths: Sequence[str], *keys: str) -> Any:
    """From the first of the files that states it."""
    return next((value for path in paths if (value := setting_in(path, *keys)) is not None), None)


def strings_in(value: Any) -> list[str]:
    """Of a list, or of one string in its place."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def value_at(settings: Any, *keys: str) -> Any:
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings
