"""What in a client's own settings keeps it from running our hooks. These are only ever read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from hardwon.agents import codex, copilot, registry
from hardwon.core import toml
from hardwon.core.errors import HardwonError
from hardwon.store import files, jsonc

Obstacle = tuple[str, str]  # The problem, and how to mend it.


def obstacles(agent: str, root: str) -> list[Obstacle]:
    return list(_CHECKS[agent](root)) if agent in _CHECKS else []


def _claude_code(root: str) -> Iterator[Obstacle]:
    home = _home("CLAUDE_CONFIG_DIR", "~/.claude")
    nearest_first = (
        f"{root}/.claude/settings.local.json",
        f"{root}/.claude/settings.json",
        f"{home}/settings.json",
    )
    yield from _switched_off(nearest_first, ("disableAllHooks",), True)
    state = f"{_home('CLAUDE_CONFIG_DIR', '~')}/.claude.json"
    projects = _mapping(_setting(state, "projects"))
    if not _within(
        root, (path for path, its in projects.items() if _mapping(its).get("hasTrustDialogAccepted"))
    ):
        yield (
            "The folder is not trusted yet, so only `claude -p` runs hooks.",
            "Start `claude` here and accept.",
        )


def _codex(root: str) -> Iterator[Obstacle]:
    config = f"{_home('CODEX_HOME', '~/.codex')}/config.toml"
    yield from _switched_off((f"{root}/.codex/config.toml", config), ("features", "hooks"), False)
    projects = _mapping(_setting(config, "projects"))
    if not _within(
        root, (path for path, its in projects.items() if _mapping(its).get("trust_level") == "trusted")
    ):
        yield "The project is not trusted.", "Start `codex` here and trust it."
    states = _mapping(_setting(config, "hooks", "state"))
    waiting = []
    for kind in codex.EVENTS:
        groups = _setting(f"{root}/{codex.HOOKS}", "hooks", kind)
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
    home = f"{_home('GEMINI_CLI_HOME', '~')}/.gemini"
    nearest_first = (f"{root}/.gemini/settings.json", f"{home}/settings.json")
    yield from _switched_off(nearest_first, ("hooksConfig", "enabled"), False)
    for path in nearest_first:
        if "hardwon" in _strings(_setting(path, "hooksConfig", "disabled")):
            yield f"{path} lists our hook as disabled.", "Run `/hooks enable hardwon` in Gemini CLI."
    folders = _mapping(_setting(f"{home}/trustedFolders.json"))
    trusted = [path for path, level in folders.items() if level == "TRUST_FOLDER"]
    trusted += [os.path.dirname(path) for path, level in folders.items() if level == "TRUST_PARENT"]
    asks = _setting(f"{home}/settings.json", "security", "folderTrust", "enabled") is not False
    if asks and (folders.get(root) == "DO_NOT_TRUST" or not _within(root, trusted)):
        yield "The folder is not trusted.", "Start `gemini` here and trust it."


def _copilot(root: str) -> Iterator[Obstacle]:
    home = copilot.home(os.environ)
    nearest_first = (f"{root}/{copilot.HOOKS}", f"{home}/settings.json", f"{home}/config.json")
    yield from _switched_off(nearest_first, ("disableAllHooks",), True)
    if not _within(root, _strings(_setting(f"{home}/config.json", "trustedFolders"))):
        yield "The folder is not trusted.", "Start `copilot` here, and trust it for future sessions too."


_CHECKS: dict[str, Callable[[str], Iterator[Obstacle]]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
}


def _switched_off(nearest_first: Iterable[str], keys: tuple[str, ...], off: bool) -> Iterator[Obstacle]:
    for path in nearest_first:
        value = _setting(path, *keys)
        if value is off:
            yield f"Hooks are disabled in {path}.", f"Remove `{'.'.join(keys)}` there."
        if value is not None:
            return


def _setting(path: str, *keys: str) -> Any:
    try:
        text = files.read_text(path, 16 * registry.MAX_SETTINGS_BYTES)
        value = toml.loads(text) if path.endswith(".toml") else jsonc.parse(text)
    except (HardwonError, OSError, ValueError):
        return None
    for key in keys:
        value = _mapping(value).get(key)
    return value


def _home(variable: str, usual: str) -> str:
    return os.environ.get(variable) or os.path.expanduser(usual)


def _within(root: str, folders: Iterable[str]) -> bool:
    return any(
        os.path.join(root, "").startswith(os.path.join(os.path.realpath(each), "")) for each in folders
    )


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: Any) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []
