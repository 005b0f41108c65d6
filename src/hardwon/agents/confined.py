"""How each client runs with the tools of one MCP server and no others.

It starts in an empty folder, so it loads none of the repository's settings, hooks or servers. The user's own
settings still choose the model and the sign-in. The arguments that the user keeps for playbooks are not passed,
since they may grant permissions.
"""

from __future__ import annotations

import json
import os
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import tomlkit

from hardwon.agents import headless, registry
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.system import files

SERVER = "drafting"
_CALL_SECONDS = 300
_CODEX_FEATURES = (
    "shell_tool",
    "view_image",
    "image_generation",
    "browser_use",
    "computer_use",
    "multi_agent",
    "multi_agent_v2",
    "goals",
    "apps",
    "plugins",
    "hooks",
    "memories",
)


@dataclass(frozen=True, slots=True)
class Server:
    command: str
    args: Sequence[str]
    env: Mapping[str, str]
    tools: Sequence[str]

    def to_json(self) -> dict[str, object]:
        return {"command": self.command, "args": list(self.args), "env": dict(self.env)}


@dataclass(frozen=True, slots=True)
class Launch:
    arguments: Sequence[str]  # After those that make the client headless.
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)  # To be written in the empty folder.


def require(agent: str) -> None:
    """Raises unless the client is installed and can be confined."""
    client = registry.client(agent)
    if agent not in _LAUNCHES:
        raise RefusedError(
            f"hardwon cannot keep {client.TITLE} from running commands and editing files, so it will not start it.",
            f"Use one of {', '.join(NAMES)}; or give {client.TITLE} what `--brief` prints.",
        )
    if not headless.program(agent):
        raise HardwonError(
            f"`{client.PROGRAM}` is not on PATH.",
            f"Install {client.TITLE}, name another agent, or give any model what `--brief` prints.",
        )


def launch(agent: str, server: Server) -> Launch:
    return _LAUNCHES[agent](server)


def _claude_code(server: Server) -> Launch:
    return Launch(
        [
            "--tools=",
            "--strict-mcp-config",
            "--mcp-config=servers.json",
            f"--allowedTools=mcp__{SERVER}",
            "--permission-mode=dontAsk",
            "--setting-sources=user",
            "--settings=settings.json",
            "--disable-slash-commands",
            "--no-session-persistence",
        ],
        files={
            "servers.json": json.dumps({"mcpServers": {SERVER: server.to_json()}}),
            "settings.json": json.dumps({"disableAllHooks": True}),
        },
    )


def _codex(server: Server) -> Launch:
    """No option takes away `apply_patch`, but the read-only sandbox refuses every patch."""
    ours = server.to_json() | {
        "required": True,
        "default_tools_approval_mode": "approve",
        "startup_timeout_sec": 60,
        "tool_timeout_sec": _CALL_SECONDS,
    }
    servers = tomlkit.inline_table()
    servers.update({name: {"enabled": False} for name in _codex_servers()} | {SERVER: ours})
    settings = [
        f"mcp_servers={servers.as_string()}",
        'approval_policy="never"',
        'web_search="disabled"',
        *(f"features.{name}=false" for name in _CODEX_FEATURES),  # `--disable` fails on one that it lacks.
    ]
    options = ["--sandbox=read-only", "--skip-git-repo-check", "--ephemeral"]
    return Launch([*options, *(f"--config={setting}" for setting in settings)])


def _codex_servers() -> list[str]:
    """The user's own, which can only be switched off by name."""
    path = os.path.join(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"), "config.toml")
    try:
        return list(tomllib.loads(files.read_text(path, registry.MAX_SETTINGS_BYTES)).get("mcp_servers", ()))
    except FileNotFoundError:
        return []
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise HardwonError(f"{path} is not valid: {error}.", "Mend it, and run this again.") from None


def _gemini(server: Server) -> Launch:
    settings = {
        "mcpServers": {SERVER: server.to_json()},
        "hooksConfig": {"enabled": False},
        "skills": {"enabled": False},
    }
    rules = [
        {"toolName": "*", "decision": "deny", "priority": 998},
        {"toolName": "*", "mcpName": SERVER, "decision": "allow", "priority": 999},
    ]
    return Launch(
        [
            "--approval-mode=default",
            "--extensions=none",
            f"--allowed-mcp-server-names={SERVER}",
            "--policy=policy.toml",  # In place of the user's policies, which may allow more.
        ],
        env={"GEMINI_CLI_TRUST_WORKSPACE": "true"},  # The empty folder, for this run alone.
        files={".gemini/settings.json": json.dumps(settings), "policy.toml": tomlkit.dumps({"rule": rules})},
    )


def _copilot(server: Server) -> Launch:
    ours = server.to_json() | {"tools": ["*"], "timeout": _CALL_SECONDS * 1000}
    return Launch(
        [
            "--additional-mcp-config=@servers.json",
            "--disable-builtin-mcps",
            f"--available-tools={','.join(f'{SERVER}-{tool}' for tool in server.tools)}",
            f"--allow-tool={SERVER}",
            "--no-ask-user",
            "--silent",
        ],
        files={"servers.json": json.dumps({"mcpServers": {SERVER: ours}})},
    )


def _opencode(server: Server) -> Launch:
    """An agent's permissions outrank the user's, and of these the last that matches counts."""
    permission = {"*": "deny"} | {f"{SERVER}_{tool}": "allow" for tool in server.tools}
    ours = {
        "type": "local",
        "command": [server.command, *server.args],
        "environment": dict(server.env),
        "timeout": _CALL_SECONDS * 1000,
    }
    settings = {
        "mcp": {SERVER: ours},
        "agent": {"hardwon-drafting": {"mode": "primary", "permission": permission}},
        "share": "disabled",
    }
    return Launch(["--agent=hardwon-drafting"], env={"OPENCODE_CONFIG_CONTENT": json.dumps(settings)})


_LAUNCHES: dict[str, Callable[[Server], Launch]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
    "opencode": _opencode,
}
NAMES = tuple(_LAUNCHES)
