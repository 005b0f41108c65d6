"""Runs that this device's member queued on the server. Nothing here starts one unless a person does."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NotFoundError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.playbooks.issue import Issue, issues_from
from hardwon.playbooks.records import Playbook, playbook_from
from hardwon.playbooks.runs import launch, storage
from hardwon.store.layout import Layout
from hardwon.store.workspace import Workspace
from hardwon.team.binding import Binding

REPORT_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class Queued:
    id: str
    playbook: Playbook
    issue: Issue
    queued: str

    def to_json(self) -> dict[str, Any]:
        about = {"id": self.id, "queued": self.queued, "issue": self.issue.number, "title": self.issue.title}
        return about | {"playbook": self.playbook.to_json(), "prompt": self.playbook.prompt(self.issue)}


def waiting_runs(layout: Layout, binding: Binding) -> list[Queued]:
    """Oldest first. It also reports the end of any run that the server has not heard of yet."""
    with binding.connect() as server:
        answer = server.get(f"{binding.path}/runs")
    try:
        listed = [(_queued(each), each["state"]) for each in answer["runs"]]
    except (LookupError, TypeError, ValueError):
        raise HardwonError(f"{binding.server} listed runs as hardwon does not.", "Update both.") from None
    for claimed in (it for it, state in listed if state == "running"):
        if (run := storage.read_run(layout, claimed.id)) and not run.is_active:
            _report_end(layout, binding, run)
    return [it for it, state in listed if state == "queued"]


def find_queued(waiting: Sequence[Queued], prefix: str) -> Queued:
    found = [it for it in waiting if prefix and it.id.startswith(prefix)]
    if len(found) != 1:
        raise NotFoundError(
            f"`{shorten(prefix, 80)}` names no one run that waits for you.", "See `hardwon team run`."
        )
    return found[0]


def plan_queued(workspace: Workspace, actor: Actor, queued: Queued, arguments: Sequence[str]) -> launch.Plan:
    """With every check of a local run. A refusal leaves it in the queue."""
    plan = launch.plan_run(workspace, actor, queued.playbook, queued.issue, arguments)
    return replace(plan, run=replace(plan.run, id=queued.id))


def carry_out(
    workspace: Workspace, binding: Binding, plan: launch.Plan, on_line: Callable[[str], None]
) -> storage.Run:
    """Claims it, so that no other device does. From then on, it goes on whether or not the server answers."""
    layout, id, ended = workspace.layout, plan.run.id, threading.Event()
    with binding.connect() as server:
        server.call("POST", f"{binding.path}/runs/{id}/claim")

    def keep_in_touch() -> None:
        while not ended.wait(REPORT_SECONDS):
            with suppress(HardwonError, OSError):
                if _report(binding, id, {"state": "running"}).get("cancel"):
                    storage.ask_to_cancel(layout, id)

    threading.Thread(target=keep_in_touch, daemon=True).start()
    try:
        return launch.carry_out(workspace, plan, on_line)
    finally:
        ended.set()
        try:
            if run := storage.read_run(layout, id):
                _report_end(layout, binding, run)
        except HardwonError as error:
            on_line(f"{error.problem} The next `hardwon team run` reports the result.")


def _report_end(layout: Layout, binding: Binding, run: storage.Run) -> None:
    said: dict[str, Any] = {"state": run.state}
    if binding.sharing:
        reason = run.reason and run.reason.replace(layout.root, ".").replace(os.path.expanduser("~"), "~")
        said |= {"reason": reason and shorten(redact(reason), 1000), "base": run.base, "branch": run.branch}
        said |= {"attempt": run.attempt, "changed": len(run.changed) if run.attempt else None}
    _report(binding, run.id, said)


def _report(binding: Binding, id: str, said: dict[str, Any]) -> dict[str, Any]:
    with binding.connect(seconds=10) as server:
        return server.call("POST", f"{binding.path}/runs/{id}/report", said)


def _queued(given: dict[str, Any]) -> Queued:
    id, pinned = str(given["id"]), dict(given["playbook"])
    if not (id.isascii() and id.isalnum()):  # It becomes part of a path and of a branch's name.
        raise ValueError(id)
    [issue] = issues_from(json.dumps(given["issue"]))
    return Queued(id, playbook_from(pinned, str(pinned["name"])), issue, str(given["queued"]))
