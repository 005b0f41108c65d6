"""Planning a run, and carrying it out: its turn, a worktree, the recipe, the agent."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from hardwon.agents import headless, registry
from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.gate.person import pass_gate
from hardwon.playbooks.issue import Issue
from hardwon.playbooks.issues import obstacle_to
from hardwon.playbooks.profile.recipe import run_setup
from hardwon.playbooks.records import Playbook
from hardwon.playbooks.runs import readiness, storage
from hardwon.playbooks.runs.storage import Run
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace
from hardwon.system import files, locks
from hardwon.system.git.run import environment, git, split_paths
from hardwon.system.git.status import status
from hardwon.system.streaming import stream

# Clients skip untrusted hooks in silence. An agent that runs without ours has no guards, so it is stopped.
HOOK_TIMEOUT_SECONDS = 60.0
_POLL_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class Plan:
    """Only the run's process has this: the prompt and the arguments are not stored."""

    run: Run
    prompt: str
    argv: list[str]
    variables: dict[str, str]
    lessons: list[str]  # What the worktree must have.


class _CancelledError(Exception):
    pass


def plan_run(
    workspace: Workspace, actor: Actor, playbook: Playbook, issue: Issue, arguments: Sequence[str] = ()
) -> Plan:
    """Refuses what could not launch. `arguments` are the person's own, for their agent."""
    layout, agent = workspace.layout, playbook.workflow.agent
    pass_gate(layout, actor, "run a playbook", [], in_words=True)
    if obstacle := obstacle_to(playbook, issue, storage.all_runs(layout)):
        raise RefusedError(
            f"Issue #{issue.number} cannot launch. {obstacle}",
            NextAction(f"See `hardwon playbook issues {playbook.name}`.", page="See the playbook's issues."),
        )
    arguments = [*readiness.own_arguments(registry.client(agent).NAME), *arguments]
    with suppress(OSError):  # The remedy may be to trust this folder.
        os.makedirs(readiness.worktrees_folder(layout), exist_ok=True)
    if found := readiness.obstacles_to_runs(workspace, agent, arguments):
        raise RefusedError(" ".join([*map(str, found[:-1]), found[-1].problem]), found[-1].advice)
    pinned = playbook.to_json()
    base = git(layout.root, "rev-parse", "HEAD").decode().strip()
    return Plan(
        Run(files.random_id(8), playbook.name, pinned, issue.number, redact(issue.title), base, files.now()),
        playbook.prompt(issue),
        headless.command(agent, arguments),
        {
            "HARDWON_WORKFLOW": playbook.workflow.name,
            "HARDWON_SKILLS": " ".join(f"{slug}={state}" for slug, state in pinned["skills"].items()),
        },
        readiness.in_force(workspace),
    )


def carry_out(workspace: Workspace, plan: Plan, on_line: Callable[[str], None] | None = None) -> Run:
    """Returns when the run has ended, however it did. The first line comes once it is in the queue."""
    launch = _Launch(workspace, plan, on_line)
    with storage.owning(workspace.layout, plan.run):
        try:
            with launch.turn():
                launch.work()
        except _CancelledError:
            launch.end("cancelled", "It was cancelled.")
        except (HardwonError, OSError) as error:
            launch.end("failed", str(error))
        except (KeyboardInterrupt, SystemExit):
            launch.end("cancelled", "It was interrupted.")
            raise
        except Exception as error:
            launch.end("failed", f"This is a bug in hardwon: {error!r}.")
            raise
        else:
            launch.end("done", None)
    return launch.run


class _Launch:
    def __init__(self, workspace: Workspace, plan: Plan, on_line: Callable[[str], None] | None) -> None:
        self.run = plan.run
        self._workspace = workspace
        self._layout = workspace.layout
        self._plan = plan
        self._on_line = on_line
        self._agent: str = plan.run.pinned["workflow"]["agent"]
        self._worktree: Layout | None = None
        self._last_words = ""

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One run at a time in a repository, in the order that they were queued."""
        ahead = [it.id for it in storage.all_runs(self._layout) if it.is_active and self._is_behind(it)]
        self._say(f"Run {self.run.id} is queued" + (f" behind {', '.join(ahead)}." if ahead else "."))
        descriptor = locks.open_for_append(storage.turn_lock(self._layout))
        try:
            while ahead or not locks.lock(descriptor, 0):
                time.sleep(_POLL_SECONDS)
                self._heed_cancel()
                ahead = [id for id in ahead if (it := storage.read_run(self._layout, id)) and it.is_active]
            yield
        finally:
            os.close(descriptor)

    def work(self) -> None:
        self._heed_cancel()
        name = f"issue-{self.run.issue}-{self.run.id}"
        folder, branch = os.path.join(readiness.worktrees_folder(self._layout), name), f"hardwon/{name}"
        self._note(state="running", started=files.now(), branch=branch, worktree=folder)
        self._say(f"Making the branch {branch} in {folder}")
        self._worktree = readiness.make_worktree(
            self._layout, folder, branch, self.run.base, self._agent, self._plan.lessons
        )
        setup = run_setup(self._workspace, folder, on_line=self._say, cancelled=self._is_cancelled)
        self._heed_cancel()
        if setup.outcome != "done":
            raise HardwonError(f"{setup.summary}.", "Mend the recipe, or the machine.")
        if setup.skipped:
            self._say(setup.summary)
        # Only now are the worktree's own settings there to be read.
        if found := readiness.obstacles_in_client(self._layout, self._agent, folder, self._plan.argv):
            raise found[0]
        self._run_agent(folder)

    def end(self, state: storage.RunState, reason: str | None) -> None:
        if self.run.worktree and not os.path.isdir(self.run.worktree):
            self.run = replace(self.run, branch=None, worktree=None)
        with suppress(HardwonError, OSError):
            if self._worktree:
                self.run = replace(self.run, attempt=self._attempt(), changed=self._changed(self._worktree))
        self._note(state=state, reason=reason and redact(reason), ended=files.now())

    def _run_agent(self, folder: str) -> None:
        title, look_at = registry.client(self._agent).TITLE, time.monotonic()
        give_up = look_at + HOOK_TIMEOUT_SECONDS

        def must_stop() -> bool:
            nonlocal look_at
            if not self.run.attempt and time.monotonic() >= look_at:
                look_at = time.monotonic() + 1
                if attempt := self._attempt():
                    self._note(attempt=attempt)
            return self._is_cancelled() or (not self.run.attempt and time.monotonic() > give_up)

        self._say(f"Starting {title}")
        self._last_words = ""
        allowed = environment()  # Without what would point git at the checkout that we were started in.
        env = {name: value for name, value in os.environ.items() if name in allowed}
        env |= self._plan.variables | {"PWD": folder}
        ended = stream(self._plan.argv, folder, env, self._plan.prompt, self._heard, must_stop)
        if ended is None:
            self._heed_cancel()
        if ended:
            words = f": {self._last_words.rstrip('.')}." if self._last_words else "."
            raise HardwonError(f"{title} exited with status {ended}{words}", "Its worktree is kept.")
        if ended is None or not self._attempt():
            raise HardwonError(
                f"{title} never called hardwon's hooks, so it had no lessons and no guards"
                + (" and was stopped." if ended is None else "."),
                "Run `hardwon doctor`.",
            )

    def _attempt(self) -> str | None:
        """The first that began in this run's worktree."""
        with open_ledger(self._layout) as ledger:
            roots = (it for it in ledger.attempts().values() if not it.get("parent"))
        name = self._worktree.worktree if self._worktree else ""
        return next((str(it["id"]) for it in roots if name and it.get("worktree") == name), None)

    def _changed(self, worktree: Layout) -> list[str]:
        committed = git(worktree.root, "diff-tree", "-r", "-z", "--name-only", self.run.base, "HEAD")
        return sorted({*split_paths(committed), *status(worktree.root)[1]})

    def _is_behind(self, other: Run) -> bool:
        return (other.queued, other.id) < (self.run.queued, self.run.id)

    def _is_cancelled(self) -> bool:
        return storage.is_cancelled(self._layout, self.run.id)

    def _heed_cancel(self) -> None:
        if self._is_cancelled():
            raise _CancelledError

    def _heard(self, line: str) -> None:
        for text in headless.progress(self._agent, line):
            self._say(text.replace(f"{self.run.worktree}{os.sep}", ""))

    def _say(self, text: str) -> None:
        line = self._last_words = shorten(redact(text), 300)
        storage.add_progress(self._layout, self.run.id, line)
        if self._on_line:
            self._on_line(line)

    def _note(self, **facts: Any) -> None:
        self.run = replace(self.run, **facts)
        storage.save_run(self._layout, self.run)
