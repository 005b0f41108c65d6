"""The one most useful thing to do next."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hardwon.agents.settings.entries import wired_agents
from hardwon.core.text import counted
from hardwon.gate.person import current_actor
from hardwon.inbox.status import overview
from hardwon.inbox.to_commit import commit_command
from hardwon.lessons.git_tracking import commit_reminder
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class NextStep:
    why: str
    command: str

    @property
    def line(self) -> str:
        return f"Next, {self.why}: {self.command}"


def next_step(
    workspace: Workspace | None, status: Mapping[str, Any] | None = None, *, commit_is_said: bool = False
) -> NextStep:
    """The first that holds. Outside a repository there is no workspace. `status` is its `overview`."""
    if workspace is None:
        return NextStep(
            "go to a git repository, or make one with `git init`, and start there", "hardwon init"
        )
    layout = workspace.layout
    if not wired_agents(layout):
        return NextStep("wire your agent, so that guards run as it works", "hardwon init")

    status = status or overview(workspace)
    last, error = status["last_hook"], status["last_hook_error"]
    if error and (not last or error["at"] > last["at"]):
        return NextStep("find out why the last hook failed", "hardwon doctor")
    if status["waiting"]:
        return NextStep(f"decide on {counted(status['waiting'], 'waiting item')}", "hardwon review")
    if not status["guards"]:
        return _to_a_first_guard(workspace, status["rules"]["not_drafted"])
    if not commit_is_said and commit_reminder(layout) and (command := commit_command(layout)):
        return NextStep("commit, so that your team and CI get the same guards", command)
    if not last:
        return NextStep("work with your agent as usual. To see first that its hooks run", "hardwon doctor")
    return NextStep("see how often each rule is broken", "hardwon report")


def _to_a_first_guard(workspace: Workspace, open_rules: int) -> NextStep:
    # These are slow to import, and not needed once there is a guard.
    from hardwon.evidence.replayed.attempts import past_attempts
    from hardwon.learn.by_model.drafters import available_drafters
    from hardwon.learn.rules.run import learn_rules

    drafter = next(iter(available_drafters()), None)
    by_model = f" --agent {drafter}" if drafter else ""
    if open_rules and learn_rules(workspace, current_actor(workspace.layout), dry_run=True).drafts:
        return NextStep("draft guards from your rules", "hardwon learn --rules")
    if open_rules:
        return NextStep(
            "have a model draft guards from your rules", f"hardwon learn --rules{by_model or ' --brief'}"
        )
    if past_attempts(workspace.layout):
        return NextStep("learn from what you have told agents here", f"hardwon learn --transcripts{by_model}")
    return NextStep('write a rule in AGENTS.md, such as "Never run `git push --force`." Then', "hardwon init")
