"""What in a client's own settings keeps it from running our hooks. These are only ever read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from hardwon.agents import registry
from hardwon.agents.clients import codex, copilot
from hardwon.agents.settings.switches import (
    Switch,
    home,
    managed_switches,
    setting_in,
    strings_in,
    switches,
    value_at,
)

Obstacle = tuple[str, str]  # The problem, and how to mend it.


def obstacles(agent: str, root: str) -> list[Obstacle]:
    found = []
    for switch in managed_switches():
        if switch.agent == agent and (file := _file_that_is_off(switch, root)):
            problem = f"Managed settings stop this repository's hooks: `{switch.name}` in {file}."
            found.append((problem, "Ask your administrator to allow them, or to add ours to that file."))
    for switch in switches():
        if switch.agent == agent and (file := _file_that_is_off(switch, root)):
            found.append((f"Hooks are disabled in {file}.", _switch_on(switch)))
    if agent in _TRUST_CHECKS:
        found += _TRUST_CHECKS[agent](root)
    return found


def _file_that_is_off(switch: Switch, root: str) -> str | None:
    """The first file that has the setting decides."""
    for path in switch.files:
        file = os.path.join(root, path)
        settings = setting_in(file)
        if value_at(settings, *switch.keys) is not None:
            return file if switch.is_off(settings) else None
    return None


def _switch_on(switch: Switch) -> str:
    if isinstance(switch.off, str):
        return f"Take `{switch.off}` out of `{switch.name}` there."
    return f"Remove `{switch.name}` there."


def _claude_code(root: str) -> Iterator[Obstacle]:
    state = f"{home('CLAUDE_CONFIG_DIR', '~')}/.claude.json"
    projects = _mapping(setting_in(state, "projects"))
    if not _within(
        root, (path for path, its in projects.items() if _mapping(its).get("hasTrustDialogAccepted"))
    ):
        yield (
            "The folder is not trusted yet, so only `claude -p` runs hooks.",
            "Start `claude` here and accept.",
        )


def _codex(root: str) -> Iterator[Obstacle]:
    config = f"{home('CODEX_HOME', '~/.codex')}/config.toml"
    projects = _mapping(setting_in(config, "projects"))
    if not _within(
        root, (path for path, its in projects.items() if _mapping(its).get("trust_level") == "trusted")
    ):
        yield "The project is not trusted.", "Start `codex` here and trust it."
    states = _mapping(setting_in(config, "hooks", "state"))
    waiting = []
    for kind in codex.EVENTS:
        groups = setting_in(f"{root}/{codex.HOOKS}", "hooks", kind)
        for at, group in enumerate(groups if isinstance(groups, list) else ()):
            key = f"{root}/{codex.HOOKS}:{re.sub('(?<=.)(?=[A-Z])', '_', kind).lower()}:{at}:0"
            state = _mapping(states.get(key))
            if registry.HOOK_PROGRAM in str(group) and (
                not state.get("trusted_hash") or state.get("enabled") is False
            ):
                waiting.append(kind)
    if waiting:
        yield (
            f"{len(waiting)} of our hooks are not trusted or are switched off, so it skips them in silence.",
            "Approve them under /hooks in Codex.",
        )


def _gemini(root: str) -> Iterator[Obstacle]:
    own = f"{home('GEMINI_CLI_HOME', '~')}/.gemini"
    folders = _mapping(setting_in(f"{own}/trustedFolders.json"))
    trusted = [path for path, level in folders.items() if level == "TRUST_FOLDER"]
    trusted += [os.path.dirname(path) for path, level in folders.items() if level == "TRUST_PARENT"]
    asks = setting_in(f"{own}/settings.json", "security", "folderTrust", "enabled") is not False
    if asks and (folders.get(root) == "DO_NOT_TRUST" or not _within(root, trusted)):
        yield "The folder is not trusted.", "Start `gemini` here and trust it."


def _copilot(root: str) -> Iterator[Obstacle]:
    config = f"{copilot.home(os.environ)}/config.json"
    if not _within(root, strings_in(setting_in(config, "trustedFolders"))):
        yield "The folder is not trusted.", "Start `copilot` here, and trust it for future sessions too."


_TRUST_CHECKS: dict[str, Callable[[str], Iterator[Obstacle]]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
}


def _within(root: str, folders: Iterable[str]) -> bool:
    return any(
        os.path.join(root, "").startswith(os.path.join(os.path.realpath(each), "")) for each in folders
    )


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
