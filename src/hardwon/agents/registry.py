"""The clients that hardwon knows. The hook imports this, and then only the client that called."""

from __future__ import annotations

import os
import sys

from hardwon.core.errors import HardwonError
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, Protocol

    from hardwon.agents.event import Answer, Event
    from hardwon.agents.settings.wiring import Programs, Wire
    from hardwon.agents.tools import Action

    class Client(Protocol):
        """What each client's module has."""

        NAME: str
        TITLE: str
        PROGRAM: str  # On PATH where it is installed.
        SIGNS: Sequence[str]  # Files in a repository that show it is in use.
        HOOKS: str  # The file that calls our hook.
        EVENTS: Mapping[str, str]  # Its name for each event that we ask for, and ours.
        TOOLS: Mapping[str, Action]  # Its tools that read, write or run, and what each does.
        ELSEWHERE: Sequence[str]  # What its editor and cloud forms do with our hooks.
        TRUST: str  # What the user must do before it runs our hooks, if anything.
        CANNOT: Mapping[str, str]  # What it cannot carry, and why.

        def parse(self, payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
            """None for an event that is not ours to answer. `name` is the hook's second argument."""

        def render(self, event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
            """The hook's output; empty for silence."""

        def wires(self, programs: Programs) -> list[Wire]: ...


HOOK_PROGRAM = "hardwon-hook"
MAX_SETTINGS_BYTES = 4 * 1024 * 1024
NAMES = ("claude-code", "codex", "gemini", "copilot", "opencode", "cline", "cursor")

# From these releases on, a client loads all that `loading` says. Claude Code has read AGENTS.md since 2.1.277,
# but not with every provider until 2.1.281. Of Copilot's forms, only the CLI tells its version.
_FULL_FROM = {"claude-code": (2, 1, 281), "copilot": (1, 0, 102)}

# Set in the shells that agents start.
_SHELL_MARKS = (
    "AI_AGENT",
    "CLAUDECODE",
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_THREAD_ID",
    "CODEX_SESSION_ID",
    "CODEX_SANDBOX",
    "GEMINI_CLI",
    "COPILOT_CLI",
    "COPILOT_AGENT_SESSION_ID",
    "OPENCODE",
    "CLINE_ACTIVE",
    "CLINE_CONNECTOR_CLI_LAUNCH",
    "CURSOR_AGENT",
)


def client(name: str) -> Client:
    if name not in NAMES:
        raise HardwonError(f"`{name}` is no agent that hardwon knows.", f"Use one of: {', '.join(NAMES)}.")
    module = f"hardwon.agents.clients.{name.replace('-', '_')}"
    __import__(module)
    return sys.modules[module]


def loader_of(name: str, version: str | None) -> str:
    """The name by which the index says what this release loads. An old or unknown one loads only the basic files."""
    basic = basic_form(name)
    if basic is None:
        return name
    numbers = tuple(
        int(part) for part in (version or "").partition("-")[0].split(".")[:3] if part.isdecimal()
    )
    return name if numbers >= _FULL_FROM[name] else basic


def basic_form(name: str) -> str | None:
    return f"{name}/basic" if name in _FULL_FROM else None


def is_wired(client: Client, root: str) -> bool:
    """Whether its settings in this repository call our hook, whoever put it there."""
    try:
        return HOOK_PROGRAM in files.read_text(os.path.join(root, client.HOOKS), MAX_SETTINGS_BYTES)
    except (HardwonError, OSError):
        return False


def host_of(name: str, payload: Mapping[str, Any]) -> str:
    """Who really sent an event: Copilot and Cursor also run Claude Code's hooks.

    The payload tells. The environment does not, as one client may be started from another's shell.
    """
    if name != "claude-code":
        return name
    if "cursor_version" in payload or "conversation_id" in payload:
        return "cursor"
    return "copilot" if "timestamp" in payload else name


def attempt_of_call(meta: Mapping[str, Any]) -> str | None:
    """The attempt that an MCP call's `_meta` names. Only Codex names one, and its model cannot forge it."""
    from hardwon.agents.clients import codex

    return codex.attempt_of_call(meta)


def agent_mark(env: Mapping[str, str]) -> str | None:
    """The variable that shows this process was started by an agent."""
    return next((name for name in _SHELL_MARKS if env.get(name)), None)
