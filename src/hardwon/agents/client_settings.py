"""The files, beside the instruction files, that decide which of them a client loads. The hook imports this."""

from __future__ import annotations

import os
from os.path import dirname, join

_CLAUDE_FILES = ("CLAUDE.md", "CLAUDE.local.md", join(".claude", "CLAUDE.md"))


def deciding_files(root: str) -> list[str]:
    """Git may ignore them, or they lie outside the repository."""
    settings = [*of_claude_code(root), *of_codex(root), *of_gemini(root)]
    return [*settings, *claude_files_from(root), join(root, "AGENTS.override.md")]


def of_claude_code(root: str) -> list[str]:
    """The strongest first, as for each client."""
    own = [join(root, ".claude", name) for name in ("settings.local.json", "settings.json")]
    return [*own, join(os.environ.get("CLAUDE_CONFIG_DIR") or _in_home(".claude"), "settings.json")]


def of_codex(root: str) -> list[str]:
    folders = (join(root, ".codex"), os.environ.get("CODEX_HOME") or _in_home(".codex"))
    return [join(folder, "config.toml") for folder in folders]


def of_gemini(root: str) -> list[str]:
    folders = (root, os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"))
    return [join(folder, ".gemini", "settings.json") for folder in folders]


def claude_files_from(root: str) -> list[str]:
    """Any of these, in the root or above it, keeps Claude Code from reading AGENTS.md. The user's own does not."""
    folders = [root]
    while dirname(folders[-1]) != folders[-1]:
        folders.append(dirname(folders[-1]))
    users = _in_home(join(".claude", "CLAUDE.md"))
    return [path for folder in folders for name in _CLAUDE_FILES if (path := join(folder, name)) != users]


def _in_home(name: str) -> str:
    return join(os.path.expanduser("~"), name)
