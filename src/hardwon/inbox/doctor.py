"""What each client can carry here, and how to mend each gap."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from hardwon.agents import registry
from hardwon.agents.settings import entries, install
from hardwon.agents.settings.hook_removal import tools_seen
from hardwon.agents.settings.obstacles import obstacles
from hardwon.agents.settings.switches import parse_settings
from hardwon.agents.settings.trial_events import Fired, fire_hooks, missing_program, scratch_repository
from hardwon.agents.tools import changing
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import open_ledger
from hardwon.store.spool.events import spool_folder

# Each, with the events of ours that it rests on.
CAPABILITIES = {
    "start": ("start",),
    "prompt": ("prompt",),
    "path": ("after_tool",),
    "guard": ("before_tool",),
    "subagents": ("start", "after_tool"),
    "compaction": ("start", "compacted"),
    "send back": ("stop",),
    "MCP": (),
    "MCP credit": ("before_tool",),
}
FROM_DOCUMENTATION = "built from its documentation; never run against the client"
_RECENT = timedelta(days=7)


@dataclass(slots=True)
class Checkup:
    agent: str
    wired: bool
    states: dict[str, str] = field(default_factory=dict)
    fired: list[Fired] = field(default_factory=list)
    gaps: list[tuple[str, str]] = field(default_factory=list)  # The problem, and how to mend it.
    last_seen: str | None = None

    @property
    def note(self) -> str | None:
        return FROM_DOCUMENTATION if self.agent == "cursor" else None

    def to_json(self) -> dict[str, Any]:
        cannot = registry.client(self.agent).CANNOT
        return {
            "agent": self.agent,
            "wired": self.wired,
            "note": self.note,
            "elsewhere": list(registry.client(self.agent).ELSEWHERE),
            "last_seen": self.last_seen,
            "capabilities": {
                name.lower().replace(" ", "_"): {"state": it, "reason": cannot.get(name)}
                for name, it in self.states.items()
            },
            "hooks": [{"event": it.kind, "command": it.command, "problem": it.problem} for it in self.fired],
            "gaps": [{"problem": problem, "fix": fix} for problem, fix in self.gaps],
        }


def examine(layout: Layout) -> list[Checkup]:
    wired, in_use = entries.wired_agents(layout), install.agents_in_use(layout)
    checkups = [Checkup(agent, agent in wired) for agent in registry.NAMES]
    with scratch_repository() as scratch:
        for checkup in checkups:
            client = registry.client(checkup.agent)
            if checkup.wired:
                _examine_wired(layout, scratch, client, checkup)
            else:
                checkup.states = dict.fromkeys(CAPABILITIES, "not wired")
                if checkup.agent in in_use:
                    checkup.gaps.append(
                        ("It is in use, but not wired.", f"Run `hardwon init --agent {client.NAME}`.")
                    )
            checkup.states |= dict.fromkeys(client.CANNOT, "cannot carry")
    if os.path.isdir(spool_folder(layout)):  # Opening the ledger would create one.
        _add_history(layout, checkups)
    for checkup in checkups:
        if checkup.wired and not checkup.last_seen and not checkup.gaps:
            checkup.gaps.append(("It has not called the hook yet.", _start_it(checkup.agent)))
    return checkups


def _examine_wired(layout: Layout, scratch: Layout, client: registry.Client, checkup: Checkup) -> None:
    try:
        checkup.fired = fire_hooks(layout, scratch, client)
        mcp_gaps = _mcp_gaps(layout, client)
        outdated = _outdated(layout, client, checkup.fired)
    except (HardwonError, OSError, UnicodeError) as error:
        cause = error.problem if isinstance(error, HardwonError) else str(error)
        checkup.gaps.append((f"Its settings cannot be read. {cause}", "Mend them, and run `hardwon init`."))
        checkup.states = dict.fromkeys(CAPABILITIES, "broken")
        return
    failures = [(each.problem, each.fix) for each in checkup.fired if each.problem]
    blocks = obstacles(client.NAME, layout.root)
    checkup.gaps = list(dict.fromkeys([*failures, *outdated, *mcp_gaps, *blocks]))
    failed = {client.EVENTS[each.kind] for each in checkup.fired if each.problem}
    if "prompt" in failed and "start" not in client.EVENTS.values():
        failed.add("start")  # One callback serves both.
    if blocks:
        working = "blocked"
    elif checkup.note:
        working = "from docs"
    else:
        working = "ok"
    for name, events in CAPABILITIES.items():
        broken = failed & set(events) or (name.startswith("MCP") and mcp_gaps)
        checkup.states[name] = "broken" if broken else working
    if checkup.states["MCP"] != "broken" and not checkup.note:
        checkup.states["MCP"] = "wired"  # The server is looked up, not started.


def _outdated(layout: Layout, client: registry.Client, fired: list[Fired]) -> list[tuple[str, str]]:
    """What hooks that answer still get wrong, because an earlier `init` wrote them or someone narrowed them."""
    problems = []
    event = next(kind for kind, ours in client.EVENTS.items() if ours == "before_tool")
    written = parse_settings(client.HOOKS, install.settings_text(layout, client.HOOKS))
    seen = tools_seen(client, written, event)
    unseen = [tool for tool in changing(client.TOOLS) if tool not in seen]
    if seen and unseen:
        problems.append(f"Guards do not see these tools: {', '.join(unseen)}.")
    if client.NAME == "claude-code" and any("||" in (each.command or "") for each in fired):
        problems.append("Our commands fail in PowerShell, where Copilot on Windows then refuses every tool.")
    return [(problem, f"Run `hardwon init --agent {client.NAME}`.") for problem in problems]


def _mcp_gaps(layout: Layout, client: registry.Client) -> list[tuple[str, str]]:
    wire = next(it for it in client.wires(entries.ANY_PROGRAMS) if it.shape in ("member", "table"))
    wire = install.located(layout, wire)
    entry = next(iter(entries.our_entries(install.settings_text(layout, wire.path), wire)), None)
    command = entry.get("command") if isinstance(entry, dict) else None
    program = command[0] if command and isinstance(command, list) else command
    if not isinstance(program, str):
        return [(f"{wire.path} does not list our MCP server.", f"Run `hardwon init --agent {client.NAME}`.")]
    return [] if shutil.which(program) else [missing_program(program)]


def _add_history(layout: Layout, checkups: list[Checkup]) -> None:
    with open_ledger(layout) as ledger:
        attempts, errors = ledger.attempts(), ledger.events(("hook-error",), newest=1000)
        latest = ledger.events(("attempt", "delivered", "guard-ran", "stop"), newest=5000)
    seen = [(each.get("agent"), each["started"]) for each in attempts.values()]
    seen += [(attempts[each.attempt].get("agent"), each.at) for each in latest if each.attempt in attempts]
    since = (datetime.now(UTC) - _RECENT).isoformat()
    for checkup in checkups:
        checkup.last_seen = max((at for agent, at in seen if agent == checkup.agent), default=None)
        if checkup.wired and checkup.last_seen and checkup.last_seen < since:
            problem = f"It has gone quiet: its last hook call was on {checkup.last_seen[:10]}."
            checkup.gaps.append((problem, f"If you have used it since: {_start_it(checkup.agent)}"))
        if recent := [
            each for each in errors if each.data.get("agent") == checkup.agent and each.at >= since
        ]:
            problem = (
                f"{counted(len(recent), 'hook error')} this week. The last: {recent[0].data.get('message')}"
            )
            checkup.gaps.append((problem, "See `hardwon receipt list --kind hook-error`."))


def _start_it(agent: str) -> str:
    return registry.client(agent).TRUST or "Start it in this repository."
