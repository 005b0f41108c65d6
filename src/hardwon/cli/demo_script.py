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

from hardwon.core.errors import GitError, HardwonError

_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "TZ", "GIT_EXEC_PATH")
_MODULE = "import requests\n\n\ndef {name}(url):\n    return requests.get(url{option}).json()\n"
_FIX = "Stop the worker hanging when billing is down"
_TIMEOUT = ", timeout=10"


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    story: str
    command: str | None
    output: str


class Demo:
    """Its commands get an environment of their own, which has no agent's marks and reaches only `folder`."""

    def __init__(self, folder: Path) -> None:
        self.root = folder / "shop"
        self.lesson = ""
        self._env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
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
        self._commit(_FIX, invoices=_TIMEOUT)
        diff = self._run("git", "show", "--format=", "--unified=0").splitlines()
        yield Step("fix", f'A bug is fixed: "{_FIX}".', None, "\n".join(diff[-2:]))
        yield self._hardwon("learn", "One command drafts a lesson and a guard.", "learn HEAD --mode block")
        self.lesson = json.loads(self._run(*_HARDWON, "list", "--json"))["lessons"][0]["id"]
        yield self._hardwon("admit", "A person admits it.", f"review admit {self.lesson}")
        refusal = self._agent_writes("refunds", "")
        if refusal is None or self._agent_writes("refunds", _TIMEOUT) is not None:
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
            (self.root / "app" / f"{name}.py").write_bytes(_MODULE.format(name=name, option=option).encode())
        self._run("git", "add", "app")
        self._run("git", "commit", "--quiet", "--message", subject)

    def _hardwon(self, name: str, story: str, arguments: str) -> Step:
        return Step(name, story, f"hardwon {arguments}", self._run(*_HARDWON, *shlex.split(arguments)))

    def _agent_writes(self, name: str, option: str) -> str | None:
        """Sends the hook the events of Claude Code's Write tool. Returns the reason for a refusal."""
        file, content = self.root / "app" / f"{name}.py", _MODULE.format(name=name, option=option)
        event = {"session_id": "demo-agent", "cwd": str(self.root), "tool_name": "Write"}

        def send(moment: str) -> dict[str, str]:
            given = {"hook_event_name": moment, "tool_input": {"file_path": str(file), "content": content}}
            answer = self._run(*_hook_program(), "claude-code", input=json.dumps({**event, **given}))
            return dict(json.loads(answer or "{}").get("hookSpecificOutput", {}))

        if reason := send("PreToolUse").get("permissionDecisionReason"):
            return reason
        file.write_bytes(content.encode())
        send("PostToolUse")
        return None

    def _run(self, *argv: str, input: str = "") -> str:
        done = subprocess.run(
            argv, cwd=self.root, env=self._env, input=input, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            problem = f"The demo's `{shlex.join(argv)}` failed: {done.stderr.strip()[-400:]}"
            raise HardwonError(problem, "Run it again with --keep, and look in its repository.")
        return done.stdout.rstrip()


_HARDWON = (sys.executable, "-m", "hardwon")


def _hook_program() -> list[str]:
    """This installation's own, whatever PATH holds."""
    script = shutil.which("hardwon-hook", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-c", "from hardwon.hook.main import main; main()"]
