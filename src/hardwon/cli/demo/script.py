"""The demo's made-up repository, and the real commands that are run in it."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hardwon.core.errors import GitError, HardwonError

_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "TZ", "GIT_EXEC_PATH")
_FIX = "Stop the worker hanging when billing is down"
TIMEOUT = ", timeout=10"


def module(name: str, option: str) -> str:
    return f"import requests\n\n\ndef {name}(url):\n    return requests.get(url{option}).json()\n"


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    story: str
    command: str | None
    output: str


class Demo:
    """Its commands get an environment of their own, which has no agent's marks and reaches only `folder`."""

    def __init__(self, folder: Path) -> None:
        self.root = folder / "demo-shop"
        self.lesson = ""
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "HOME": str(folder / "home"),
            "HARDWON_HOME": str(folder / "home" / "hardwon"),
            "HARDWON_EMBEDDINGS": "off",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "PYTHONUTF8": "1",
            "PYTHONUSERBASE": str(sysconfig.get_config_var("userbase") or ""),
        }

    def steps(self) -> Iterator[Step]:
        self._create()
        self._commit(_FIX, invoices=TIMEOUT)
        diff = self._run("git", "show", "--format=", "--unified=0").splitlines()
        yield Step("fix", f'A bug is fixed: "{_FIX}".', None, "\n".join(diff[-2:]))
        yield self._hardwon("learn", "One command drafts a lesson and a guard.", "learn HEAD --mode block")
        self.lesson = self.ask("list")["lessons"][0]["id"]
        yield self._hardwon("admit", "A person admits it.", f"review admit {self.lesson}")
        refusal = self.agent_writes("demo-agent", "refunds", module("refunds", ""))
        if refusal is None or self.agent_writes("demo-agent", "refunds", module("refunds", TIMEOUT)):
            raise HardwonError(
                "The hook did not judge the demo's writes as it should.", "Please report this."
            )
        story = "An agent (scripted here) repeats the mistake in app/refunds.py. The hook answers:"
        said = [line for line in refusal.splitlines() if line.startswith(("hardwon refused", "Found at"))]
        yield Step("block", story, None, "\n".join(said))
        story = "It adds the timeout, and that write goes through. Both are on record."
        yield self._hardwon("receipts", story, "receipt list --kind delivered --kind guard-ran")

    def _create(self) -> None:
        if not shutil.which("git"):
            raise GitError("git was not found.", "Install it, or put it on PATH.")
        (self.root / "app").mkdir(parents=True)
        self._run("git", "init", "--quiet", "--template=")
        self._run("git", "config", "user.name", "Demo")
        self._run("git", "config", "user.email", "demo@example.org")
        self._commit("Fetch invoices", invoices="")
        self._commit("Fetch prices", prices="")

    def _commit(self, subject: str, **options: str) -> None:
        for name, option in options.items():
            (self.root / "app" / f"{name}.py").write_bytes(module(name, option).encode())
        self.commit_all(subject)

    def _hardwon(self, name: str, story: str, arguments: str) -> Step:
        return Step(name, story, f"hardwon {arguments}", self._run(*HARDWON, *shlex.split(arguments)))

    def ask(self, *arguments: str) -> Any:
        return json.loads(self._run(*HARDWON, *arguments, "--json"))

    def commit_all(self, subject: str) -> None:
        self._run("git", "add", "--all")
        self._run("git", "commit", "--quiet", "--message", subject)

    def agent_writes(self, session: str, name: str, content: str) -> str | None:
        """Sends the hook the events of Claude Code's Write tool. Returns the reason for a refusal."""
        file = self.root / "app" / f"{name}.py"
        call = {"tool_name": "Write", "tool_input": {"file_path": str(file), "content": content}}
        if reason := self.agent_sends(session, "PreToolUse", **call).get("permissionDecisionReason"):
            return reason
        file.write_bytes(content.encode())
        self.agent_sends(session, "PostToolUse", **call)
        return None

    def agent_sends(self, session: str, moment: str, **fields: object) -> dict[str, str]:
        event = {"session_id": session, "cwd": str(self.root), "model": "scripted", "hook_event_name": moment}
        answer = self._run(*_hook_program(), "claude-code", input=json.dumps(event | fields))
        return dict(json.loads(answer or "{}").get("hookSpecificOutput", {}))

    def _run(self, *argv: str, input: str = "") -> str:
        done = subprocess.run(
            argv, cwd=self.root, env=self.env, input=input, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            problem = f"The demo's `{shlex.join(argv)}` failed: {done.stderr.strip()[-400:]}"
            raise HardwonError(problem, "Run it again with --keep, and look in its repository.")
        return done.stdout.rstrip()


HARDWON = (sys.executable, "-m", "hardwon")


def _hook_program() -> list[str]:
    """This installation's own, whatever PATH holds."""
    script = shutil.which("hardwon-hook", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-c", "from hardwon.hook.main import main; main()"]
