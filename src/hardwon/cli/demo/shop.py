"""The demo's scratch repository, and how commands and the hook are run in it."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from hardwon.core.errors import GitError, HardwonError

HARDWON = (sys.executable, "-m", "hardwon")
TIMEOUT = ", timeout=10"
_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "TZ", "GIT_EXEC_PATH")


def module(name: str, option: str) -> str:
    return f"import requests\n\n\ndef {name}(url):\n    return requests.get(url{option}).json()\n"


def days_ago(days: float) -> str:
    return (datetime.now(UTC) - timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:%SZ")


class Shop:
    """Its commands get an environment of their own, which has no agent's marks and reaches only `folder`."""

    def __init__(self, folder: Path) -> None:
        self.root = folder / "made-up"  # Every page shows this name.
        self.home = folder / "home"
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "HARDWON_HOME": str(self.home / "hardwon"),
            "HARDWON_EMBEDDINGS": "off",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "PYTHONUTF8": "1",
            "PYTHONUSERBASE": str(sysconfig.get_config_var("userbase") or ""),
        }

    def create(self) -> None:
        if not shutil.which("git"):
            raise GitError("git was not found.", "Install it, or put it on PATH.")
        self.root.mkdir()
        self.run("git", "init", "--quiet", "--template=")
        self.run("git", "config", "user.name", "Demo")
        self.run("git", "config", "user.email", "demo@example.org")

    def write(self, path: str, content: str) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode())

    def commit_all(self, subject: str, *, age_in_days: int = 0) -> None:
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--message", subject, "--date", days_ago(age_in_days))

    def ask(self, *arguments: str, input: str = "") -> Any:
        return json.loads(self.run(*HARDWON, *arguments, "--json", input=input))

    def run(self, *argv: str, input: str = "") -> str:
        done = subprocess.run(
            argv, cwd=self.root, env=self.env, input=input, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            problem = f"The demo's `{shlex.join(argv)}` failed: {done.stderr.strip()[-400:]}"
            raise HardwonError(problem, "Run it again with --keep, and look in its repository.")
        return done.stdout.rstrip()


class ScriptedAgent:
    """One attempt. It sends the hook the events that Claude Code would."""

    def __init__(self, shop: Shop, session: str) -> None:
        self._shop = shop
        self._session = session

    def writes(self, path: str, content: str) -> str | None:
        """Returns the reason for a refusal."""
        given = {"file_path": str(self._shop.root / path), "content": content}
        refusal = self._asks("Write", given)
        if refusal is None:
            self._shop.write(path, content)
            self.sends("PostToolUse", tool_name="Write", tool_input=given)
        return refusal

    def runs(self, line: str) -> str | None:
        """Returns the reason for a refusal. The hook is told of the line, and nothing runs it."""
        refusal = self._asks("Bash", {"command": line})
        if refusal is None:
            self.sends("PostToolUse", tool_name="Bash", tool_input={"command": line})
        return refusal

    def sends(self, moment: str, **fields: object) -> dict[str, str]:
        about = {"session_id": self._session, "cwd": str(self._shop.root), "model": "scripted"}
        event = json.dumps({**about, "hook_event_name": moment, **fields})
        answer = self._shop.run(*_hook_program(), "claude-code", input=event)
        return dict(json.loads(answer or "{}").get("hookSpecificOutput", {}))

    def _asks(self, tool: str, given: dict[str, str]) -> str | None:
        return self.sends("PreToolUse", tool_name=tool, tool_input=given).get("permissionDecisionReason")


def _hook_program() -> list[str]:
    """This installation's own, whatever PATH holds."""
    script = shutil.which("hardwon-hook", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-c", "from hardwon.hook.main import main; main()"]
