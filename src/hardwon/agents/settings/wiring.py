"""How a client says which entries of ours belong in its settings."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

from hardwon.agents.tools import MCP_SERVER

TIMEOUT_SECONDS = 60  # For test guards at a stop. The hook keeps a much shorter deadline of its own.
PLUGIN_MARK = "// Written by `hardwon init`"


@dataclass(frozen=True, slots=True)
class Wire:
    """One entry of ours in a settings file.

    item     an element of the JSON array under `keys`
    member   the JSON object under `keys`
    default  a top-level JSON value that the file needs, set only where it has none
    table    the TOML table under `keys`
    file     the whole file, which starts with PLUGIN_MARK
    """

    shape: Literal["item", "member", "default", "table", "file"]
    path: str  # From the repository's root; absolute for a file of the user's that all repositories share.
    keys: Sequence[str]
    value: Any
    other_path: str = ""  # The client also reads the file under this name, so one that exists is extended.


@dataclass(frozen=True, slots=True)
class Programs:
    """Our two programs as settings should name them: bare when on PATH, otherwise in full."""

    hook: str
    cli: str

    def bare_call(self, *args: str) -> str:
        """The hook and its arguments, spelled so that sh and PowerShell both run it."""
        return " ".join([_program_word(self.hook), *args])

    def hook_command(self, *args: str) -> str:
        """For sh and PowerShell alike. A teammate without hardwon must lose no tool, so it always exits 0.

        `|| exit 0` would not do: PowerShell 5 cannot parse it, and 7 looks for a program called `exit`.
        """
        return f"{self.bare_call(*args)} ; exit 0"

    def hook_command_for_own_shell(self, *args: str) -> str:
        """For a file that only one client reads, which on Windows always uses PowerShell.

        Codex asks for approval again whenever this spelling changes.
        """
        if PureWindowsPath(self.hook).drive:
            return self.powershell_command(*args)
        return f"{shlex.join([self.hook, *args])}; exit 0"

    def powershell_command(self, *args: str) -> str:
        quoted = re.sub("['‘’‚‛]", r"\g<0>\g<0>", self.hook)  # It takes each of these for a quote.
        return f"try {{ & '{quoted}' {' '.join(args)} }} catch {{}}; exit 0"

    def mcp_server(self, path: str) -> Wire:
        return Wire("member", path, ("mcpServers", MCP_SERVER), {"command": self.cli, "args": ["mcp"]})

    def plugin(self, agent: str, path: str, seconds: float) -> Wire:
        """A JavaScript plugin: the part that all share, then the client's own."""
        folder = Path(__file__).with_name("plugins")
        settings = {"HOOK": self.hook, "AGENT": agent, "SECONDS": seconds}
        parts = [
            f"{PLUGIN_MARK}, which replaces any edit. `hardwon uninstall` removes it.",
            *(f"const {name} = {json.dumps(value)}" for name, value in settings.items()),
            "",
            *((folder / f"{name}.js").read_text("utf-8") for name in ("ask", agent)),
        ]
        return Wire("file", path, (), "\n".join(parts))


def _program_word(program: str) -> str:
    """PowerShell takes a word that opens with a quote for a string, so the path's root stays outside."""
    if shlex.quote(program) == program:
        return program
    root = re.match(r"([A-Za-z]:)?/?", program)
    start = root.end() if root else 0
    quoted = re.sub("['‘’‚‛]", "'\"\\g<0>\"'", program[start:])
    return f"{program[:start]}'{quoted}'"


def plugin_program(text: str) -> str:
    """The hook program that a plugin's text names."""
    try:
        return str(json.loads(text.partition("const HOOK = ")[2].partition("\n")[0]))
    except ValueError:
        return ""


def hook_group(path: str, event: str, matcher: str | None, hook: dict[str, Any]) -> Wire:
    """Claude Code's way to list a hook, which Codex and Gemini CLI follow."""
    group = {"matcher": matcher} if matcher else {}
    return Wire("item", path, ("hooks", event), group | {"hooks": [{"type": "command", **hook}]})
