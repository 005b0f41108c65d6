"""Whether a change to a client's settings removes or disables our hook.

The hook asks this before an agent's edit, and `check` asks it of a branch. Only a loss counts: a file that had
no hook of ours, or was already switched off, has nothing to lose.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

from hardwon.agents import registry
from hardwon.agents.event import text_at
from hardwon.agents.registry import HOOK_PROGRAM
from hardwon.agents.settings.switches import Switch, parse_settings, switches, value_at
from hardwon.agents.settings.wiring import Programs, plugin_program
from hardwon.core.shell.commands import commands

_ENOUGH_SECONDS = 10  # The hook gives up by itself before that.
_SPELLINGS = ("command", "bash", "powershell")
# With one of these a client runs the hook only sometimes, or does not wait for its answer.
_RESTRICTIONS = ("async", "asyncRewake", "if", "once")
# What may follow the call in a command: each only hides a failure.
_ENDING = re.compile(r"\s*(;|\|\|)\s*(exit 0|true|echo '\{\}')\s*$")
_POWERSHELL_CALL = re.compile(r"try \{ & (.*) \} catch \{\}; exit 0")


@dataclass(frozen=True, slots=True)
class _Entry:
    """One hook of ours in a list of hooks."""

    matcher: str
    hook: dict[str, Any]


def settings_files() -> list[str]:
    """Every file that holds a hook of ours or a switch. A path is from the repository's root, or absolute."""
    hooks = [registry.client(name).HOOKS for name in registry.NAMES]
    return list(dict.fromkeys([*hooks, *(file for switch in switches() for file in switch.files)]))


def hook_removal(path: str, before: str, after: str, wired: Container[str]) -> str | None:
    """What the change does to our hook, as words that follow "it", or None if the hook runs as it did.

    `path` is one of `settings_files`, and a missing file is empty text. `wired` names the clients whose hooks
    were in place.
    """
    for name in registry.NAMES:
        client = registry.client(name)
        if path == client.HOOKS and HOOK_PROGRAM in before and (loss := _loss(client, before, after)):
            return loss
    old, new = parse_settings(path, before), parse_settings(path, after)
    for switch in switches_in(path, wired):
        if switch.is_off(new) and not switch.is_off(old):
            return f"switches hardwon's hook off with `{switch.name}`"
    return None


def switches_in(path: str, wired: Container[str]) -> list[Switch]:
    return [switch for switch in switches() if path in switch.files and switch.agent in wired]


def tools_seen(client: registry.Client, settings: Any, event: str) -> set[str]:
    """The client's tools for which these settings call our hook at this event."""
    return {tool for entry in _entries(settings, event) for tool in _matched(client, entry.matcher)}


def _loss(client: registry.Client, before: str, after: str) -> str | None:
    if HOOK_PROGRAM not in after:
        return "removes hardwon's hook"
    if client.HOOKS.endswith(".js"):
        return None if _is_same_plugin(client, before, after) else "changes the code of hardwon's plugin"
    old, new = parse_settings(client.HOOKS, before), parse_settings(client.HOOKS, after)
    if old is None:
        return None
    takes_comments = client.NAME == "gemini" or not _is_plain_json(before)
    if new is None or not (takes_comments or _is_plain_json(after)):
        return "leaves the file malformed, so that no hook in it runs"
    if value_at(old, "version") not in (None, value_at(new, "version")):
        return "changes the file's `version`, so that no hook in it runs"
    for event in client.EVENTS:
        for entry in _entries(old, event):
            surviving = [
                each for each in _entries(new, event) if _runs_as_well(client, entry.hook, each.hook)
            ]
            if not surviving:
                return f"removes or disables hardwon's {event} hook"
            seen = {name for each in surviving for name in _occasions(client, event, each.matcher)}
            if missed := _occasions(client, event, entry.matcher) - seen:
                return f"keeps hardwon's {event} hook from running for {', '.join(sorted(missed))}"
    return None


def _entries(settings: Any, event: str) -> Iterator[_Entry]:
    """Some clients put hooks into groups that share a matcher, and others list them one by one."""
    items = value_at(settings, "hooks", event)
    for item in items if isinstance(items, list) else ():
        group = value_at(item, "hooks")
        for hook in group if isinstance(group, list) else [item]:
            if any(HOOK_PROGRAM in text_at(hook, key) for key in _SPELLINGS):
                yield _Entry(text_at(item, "matcher"), hook)


def _occasions(client: registry.Client, event: str, matcher: str) -> set[str]:
    """What a matcher lets through: tools, or at other events the words that it lists."""
    if client.EVENTS[event].endswith("_tool"):
        return _matched(client, matcher)
    listed = set(matcher.split("|"))
    if listed & {"", "*", ".*"}:
        return {"every occasion", "manual"}
    return listed & {"manual"}  # The only such matcher that we write.


def _matched(client: registry.Client, matcher: str) -> set[str]:
    if matcher in ("", "*"):
        return set(client.TOOLS)
    try:
        return {tool for tool in client.TOOLS if re.fullmatch(matcher, tool)}
    except re.error:
        return set()


def _runs_as_well(client: registry.Client, old: dict[str, Any], new: dict[str, Any]) -> bool:
    if any(new.get(key) and new[key] != old.get(key) for key in _RESTRICTIONS):
        return False
    if new.get("type", "command") != old.get("type", "command"):
        return False
    if _seconds(client, new) < min(_seconds(client, old), _ENOUGH_SECONDS):
        return False
    changed = [key for key in _SPELLINGS if new.get(key) != old.get(key)]
    return all(_calls_hook(client, text_at(new, key) or text_at(new, "command")) for key in changed)


def _seconds(client: registry.Client, hook: dict[str, Any]) -> float:
    timeout = hook.get("timeoutSec", hook.get("timeout"))
    if timeout is None:
        return _ENOUGH_SECONDS  # Every client's default is longer.
    if not isinstance(timeout, int | float):
        return 0
    return timeout / 1000 if client.NAME == "gemini" else timeout


def _calls_hook(client: registry.Client, line: str) -> bool:
    """Whether a command starts our hook for this client, with the event as its input and its answer heard."""
    in_powershell = _POWERSHELL_CALL.fullmatch(line)
    call = in_powershell[1] if in_powershell else _ENDING.sub("", line)
    if any(sign in call for sign in "|&;<>\n") or "HARDWON_HOOK_DEADLINE" in call:
        return False
    for command in commands(call):
        program = os.path.basename("".join(command.argv[:1])).removesuffix(".exe")
        if program == HOOK_PROGRAM and command.argv[1:2] == [client.NAME]:
            return True
    return False


def _is_plain_json(text: str) -> bool:
    try:
        json.loads(text.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return False
    return True


def _is_same_plugin(client: registry.Client, before: str, after: str) -> bool:
    """A formatter may have been at it, and `init` may have renewed it."""
    wires = client.wires(Programs(plugin_program(after), "hardwon"))
    current = next(wire.value for wire in wires if wire.shape == "file")
    return _code(after) in (_code(before), _code(current))


def _code(script: str) -> str:
    without_comments = re.sub(r"//.*", "", script)
    return re.sub(r"""[\s;,()'"]""", "", without_comments)
