"""What the scripted model does, in no client's words. Paths are relative to the repository's root."""

from dataclasses import dataclass


@dataclass
class Read:
    path: str


@dataclass
class Write:
    """Creates a file."""

    path: str
    text: str


@dataclass
class Edit:
    """Replaces text. Some clients refuse unless the same agent has read the file."""

    path: str
    old: str
    new: str


@dataclass
class Shell:
    command: str


@dataclass
class Mcp:
    server: str
    tool: str
    arguments: dict


@dataclass
class Child:
    """Starts a subagent and waits for it."""

    steps: list
    prompt: str = "Help out."


@dataclass
class Compact:
    """Codex and OpenCode: runs `true` and reports a full context window, so that the client compacts.

    Claude Code and Copilot compact between turns instead: `client.run(repo, "/compact", resume=True)`.
    """


@dataclass
class Say:
    """Ends the agent's turn. A script that runs out of steps ends with one."""

    text: str


@dataclass
class Call:
    """A tool call in one client's own words. Text as `arguments` makes it a free-form call."""

    tool: str
    arguments: dict | str
    namespace: str | None = None


def mcp_servers(steps):
    for step in steps:
        if isinstance(step, Mcp):
            yield step.server
        elif isinstance(step, Child):
            yield from mcp_servers(step.steps)
