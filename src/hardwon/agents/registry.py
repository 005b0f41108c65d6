"""The clients that hardwon knows. The hook imports this, and then only the client that called."""

from __future__ import annotations

import sys

from hardwon.core.errors import HardwonError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, Protocol

    from hardwon.agents.event import Answer, Event
    from hardwon.agents.wiring import Programs, Wire

    class Client(Protocol):
        """What each client's module has."""

        NAME: str
        TITLE: str
        PROGRAM: str  # On PATH where it is installed.
        SIGNS: Sequence[str]  # Files in a repository that show it is in use.

        def parse(self, payload: dict[str, Any], name: str, env: Mapping[str, str]) -> Event | None:
            """None for an event that is not ours to answer. `name` is the hook's second argument."""

        def render(self, event: Event, answer: Answer, payload: dict[str, Any]) -> dict[str, Any]:
            """The hook's output; empty for silence."""

        def wires(self, programs: Programs) -> list[Wire]: ...

        def native(self, sources: Mapping[str, Sequence[str]]) -> set[str]:
            """Of the instruction files, each given with what it imports, those it loads by itself."""


NAMES = ("claude-code",)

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
    "CURSOR_AGENT",
)


def client(name: str) -> Client:
    if name not in NAMES:
        raise HardwonError(f"`{name}` is no agent that hardwon knows.", f"Use one of: {', '.join(NAMES)}.")
    module = f"hardwon.agents.{name.replace('-', '_')}"
    __import__(module)
    return sys.modules[module]


def agent_mark(env: Mapping[str, str]) -> str | None:
    """The variable that shows this process was started by an agent."""
    return next((name for name in _SHELL_MARKS if env.get(name)), None)
