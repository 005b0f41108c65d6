"""What all clients' drivers share."""

import json
import os
import platform
from pathlib import Path

from hardwon.agents import registry
from tests.clients.harness import sandbox
from tests.clients.harness.protocols import Reply
from tests.clients.harness.script import Run
from tests.clients.harness.steps import Call, Compact, Say, Shell

ARCH = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine())
KEY = "dummy"


class Driver:
    """A driver writes only the user's model and trust settings. The project's are the test's business."""

    name: str
    program: str  # Under the client's node_modules.
    in_a_run = False
    full_window = None  # A reported token count that makes the client compact at once.

    def __init__(self, code_cache):
        """A folder that outlasts the test, for what a client unpacks or compiles of its own code."""
        self.code_cache = code_cache

    def configure(self):
        """Writes the settings, and returns the environment that points the client at the scripted model."""
        raise NotImplementedError

    def arguments(self, prompt, steps, resume):
        raise NotImplementedError

    def call(self, step):
        """The client's own tool call for a step."""
        raise NotImplementedError

    @property
    def executable(self):
        return sandbox.CLIENTS / self.name / "node_modules" / self.program

    def obstacle(self):
        """Why this client cannot run here, or None."""
        if not self.executable.exists():
            return f"{self.name} is not installed: run scripts/install-clients {self.name}"
        return sandbox.obstacle()

    def run(self, repo, prompt, steps=(), *, resume=False, env=None, cwd=".", status=0, timeout=180):
        """One turn of the real client. `resume` continues the last session; `status=None` accepts any."""
        self.root, self.home = repo.root, Path(repo.env["HOME"])
        run, self.in_a_run = Run(self, steps), False
        command = [self.executable, *self.arguments(prompt, run.steps, resume)]
        return self._sandboxed(repo, run, command, env, cwd, status, timeout)

    def hardwon(self, repo, *arguments, steps=(), status=0, timeout=180):
        """A hardwon command that starts the client itself. The client's name on PATH leads to ours."""
        self.root, self.home = repo.root, Path(repo.env["HOME"])
        link = self.home_file(f"client-bin/{registry.client(self.name).PROGRAM}")
        if not link.exists():
            link.symlink_to(self.executable)
        self.in_a_run = True
        env = {"PATH": f"{link.parent}:{repo.env['PATH']}"}
        return self._sandboxed(repo, Run(self, steps), ["hardwon", *arguments], env, ".", status, timeout)

    def _sandboxed(self, repo, run, command, env, cwd, status, timeout):
        run.status, run.output = sandbox.run(
            command,
            cwd=self.root / cwd,
            env=repo.env
            | {"TERM": "dumb", "SHELL": "/bin/bash", "DO_NOT_TRACK": "1"}
            | self.configure()
            | (env or {}),
            folders=[self.root.parent, self.home, self.code_cache],
            route=run.route,
            timeout=timeout,
        )
        assert status in (None, run.status), f"{self.name} exited with {run.status}:\n{run.output}"
        return run

    def replies(self, step, agent):
        """The model's replies for one step. Each is made only when its request has arrived."""
        match step:
            case Say(text):
                yield Reply(text)
            case Call():
                yield Reply(call=step)
            case Compact():
                assert self.full_window, f"{self.name} cannot be made to compact within a turn."
                yield Reply(call=self.call(Shell("true")), tokens=self.full_window)
            case _:
                call = self.call(step)
                assert call, f"{self.name} has no tool for {step!r}"
                yield Reply(call=call)

    def absolute(self, path):
        return str(self.folder / path)

    @property
    def folder(self):
        """Where the client works: in the newest worktree of a playbook's run, if it was started in one."""
        made = self.home.glob(".local/share/hardwon/worktrees/*/*/.git") if self.in_a_run else ()
        return max(made, key=os.path.getmtime, default=self.root / ".git").parent

    def home_file(self, path):
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        return file

    def default_settings(self, path, settings):
        """Writes a JSON file in the home folder, unless the test or an earlier run has."""
        file = self.home_file(path)
        if not file.exists():
            file.write_text(json.dumps(settings))
