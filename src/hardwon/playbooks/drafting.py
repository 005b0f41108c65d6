"""From a finished attempt to a saved playbook.

Skill overrides compare the attempt's receipts with what is told today: `on` is a skill that it got and that is off,
and `off` one that it did not get and that is given at the start, even if admitted since. The hook records a
workflow's name but not its version, so a file written after the attempt began gets a warning.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from hardwon.agents import registry, transcripts
from hardwon.agents.transcripts.passage import UnreadableError
from hardwon.cases.timeline import cleaned
from hardwon.core.actor import Actor
from hardwon.core.errors import NextAction, NotFoundError, RefusedError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.delivery import occasions
from hardwon.delivery.recorded import told_to
from hardwon.gate.person import pass_gate
from hardwon.lessons.skills import catalogue
from hardwon.playbooks.records import Playbook, Workflow, playbook_from
from hardwon.playbooks.runs import storage
from hardwon.playbooks.storage import PLAYBOOKS, WORKFLOWS
from hardwon.store.ledger.database import open_ledger
from hardwon.store.setup import ensure_config
from hardwon.store.workspace import Workspace
from hardwon.system import files

_MAX_NOTE_CHARS = 4000

_STOPS_AN_ATTEMPT = 100  # Turns and subagents, generously.


@dataclass(frozen=True, slots=True)
class Finished:
    id: str
    agent: str
    workflow: str | None
    ended: str
    task: str | None  # None where the transcript cannot be read.
    steering: int | None

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class Draft:
    playbook: Playbook  # With no name yet.
    notices: list[str]  # What could not be captured as it was.

    def to_json(self) -> dict[str, Any]:
        return self.playbook.to_json() | {"warnings": self.notices}


def finished_attempts(workspace: Workspace, limit: int = 10) -> list[Finished]:
    """The last to end comes first. A subagent has no steering of its own, so none is among them."""
    with open_ledger(workspace.layout) as ledger:
        stops = ledger.events(("stop",), newest=limit * _STOPS_AN_ATTEMPT)
        ends = {event.attempt: event.at for event in reversed(stops) if event.attempt}
        attempts = {}
        for id in ends:
            with suppress(NotFoundError):
                attempts[id] = ledger.attempt(id)
    ids = [id for id, attempt in attempts.items() if not attempt.get("parent")]
    found = []
    for id in sorted(ids, key=ends.__getitem__, reverse=True)[:limit]:
        attempt, task, steering = attempts[id], None, None
        with suppress(UnreadableError):
            first, *rest = transcripts.typed_prompts(attempt) or [""]
            task, steering = shorten(redact(first), 200), len(rest)
        found.append(
            Finished(id, attempt.get("agent", ""), attempt.get("workflow"), ends[id], task, steering)
        )
    if not found:
        raise NotFoundError(
            "No attempt has finished in this repository yet.",
            "Let an agent do a task here first; `hardwon init` wires one.",
        )
    return found


def draft_from(workspace: Workspace, attempt_id: str, workflow: str | None = None) -> Draft:
    """What a playbook would keep of the attempt. `workflow` pins that one instead. Nothing is written."""
    attempt = _finished(workspace, attempt_id)
    notices: list[str] = []
    run = next((run for run in storage.all_runs(workspace.layout) if run.attempt == attempt["id"]), None)
    earlier = playbook_from(run.pinned, run.playbook) if run else None
    if workflow:
        pinned = WORKFLOWS.read(workspace.layout, workflow)
    else:
        pinned = earlier.workflow if earlier else _workflow_of(workspace, attempt, notices)
    registry.client(pinned.agent)
    steering = (*(earlier.steering if earlier else ()), *_steering(attempt, notices))
    switches = dict(earlier.skills if earlier else {}) | _switches(workspace, attempt, notices)
    return Draft(Playbook("", pinned, skills=switches, steering=steering, attempt=attempt["id"]), notices)


def revised(
    workspace: Workspace,
    playbook: Playbook,
    *,
    steering: Sequence[str] | None = None,
    switches: Mapping[str, bool] | None = None,
) -> Playbook:
    """With the person's own notes in place of the captured ones, and with more skills on or off."""
    chosen = dict(playbook.skills)
    for name, on in (switches or {}).items():
        skill = catalogue.find_skill(workspace, name, None, playbook.workflow.name)
        lesson = skill.entry.lesson
        loaded_by = workspace.index.item(lesson.id).native.split() if skill.versions else []
        refusals = {
            "is a draft, which no agent gets": skill.state == "draft",
            "is required": lesson.required and not on,
            "is loaded by the agent itself": skill.state == "native" or playbook.workflow.agent in loaded_by,
            "belongs to another workflow": lesson.workflow not in (None, playbook.workflow.name),
        }
        if why := next((why for why, holds in refusals.items() if holds), None):
            raise RefusedError(f"`{lesson.name}` {why}, so a playbook cannot switch it.", "Leave it out.")
        chosen[lesson.name or ""] = on
    notes = playbook.steering if steering is None else steering
    return replace(playbook, skills=chosen, steering=tuple(filter(None, map(cleaned, notes))))


def free_name(workspace: Workspace, name: str) -> str:
    PLAYBOOKS.check_free(workspace.layout, slug := catalogue.slug_of(name))
    return slug


def save_playbook(
    workspace: Workspace,
    actor: Actor,
    playbook: Playbook,
    name: str,
    *,
    description: str = "",
    labels: Sequence[str] = (),
) -> Playbook:
    pass_gate(workspace.layout, actor, "save a playbook", [], in_words=True)
    saved = replace(
        revised(workspace, playbook),
        name=free_name(workspace, name),
        workflow=replace(playbook.workflow, template=cleaned(playbook.workflow.template)),
        description=cleaned(description),
        labels=tuple(dict.fromkeys(filter(None, map(cleaned, labels)))),
        author=cleaned(actor.name),
        created=files.now(),
    )
    ensure_config(workspace.layout)
    PLAYBOOKS.add(workspace.layout, saved)
    return saved


def _finished(workspace: Workspace, prefix: str) -> dict[str, Any]:
    with open_ledger(workspace.layout) as ledger:
        if not ledger.count(("stop",)):
            finished_attempts(workspace)
        attempt = ledger.attempt(prefix)
        stopped = ledger.count(("stop",), attempt=attempt["id"])
    if attempt.get("parent"):
        raise RefusedError("That attempt is a subagent.", f"Use its parent, {attempt['parent']}.")
    if not stopped:
        raise RefusedError(
            "That attempt has not finished.",
            NextAction("Wait for it, or see `hardwon playbook new`.", page="Wait for it, or choose another."),
        )
    return attempt


def _workflow_of(workspace: Workspace, attempt: Mapping[str, Any], notices: list[str]) -> Workflow:
    """The hook records a workflow's name, not its version."""
    name, agent = attempt.get("workflow", ""), attempt.get("agent", "")
    if name not in WORKFLOWS.names(workspace.layout):
        return Workflow(name, agent)
    workflow = WORKFLOWS.read(workspace.layout, name)
    if WORKFLOWS.changed_at(workspace.layout, name) > attempt["started"]:
        notices.append(
            f"{WORKFLOWS.path_of(name)} was written after the attempt began. It is pinned as it is now."
        )
    if workflow.agent != agent:
        notices.append(f"The attempt ran in {agent}, and the workflow's runs will use {workflow.agent}.")
    return workflow


def _steering(attempt: Mapping[str, Any], notices: list[str]) -> list[str]:
    try:
        typed = transcripts.typed_prompts(attempt)[1:]
    except UnreadableError as error:
        notices.append(f"The steering messages are unknown: {error}.")
        return []
    notes = [redact(text) for text in typed]
    if any(len(note) > _MAX_NOTE_CHARS for note in notes):
        notices.append(f"A steering message was cut to {_MAX_NOTE_CHARS:,} characters.")
    return list(dict.fromkeys(filter(None, (cleaned(note[:_MAX_NOTE_CHARS]) for note in notes))))


def _switches(workspace: Workspace, attempt: Mapping[str, Any], notices: list[str]) -> dict[str, bool]:
    """Where the attempt's receipts differ from what its agent and workflow would be told today."""
    told, index, workflow = told_to(workspace.layout, attempt["id"]), workspace.index, attempt.get("workflow")
    given = {receipt.lesson for receipt in told.receipts}
    wanted = given | {id for telling in told.tellings for id in telling.trimmed}
    today = occasions.at_start(
        index, occasions.audience_for(index, attempt["agent"], workflow=workflow or "")
    )
    selected = [each.item for each in today.selected]
    at_start = {item.name for item in selected if item.kind == "skill" and not item.required}
    switches: dict[str, bool] = {}
    known = catalogue.all_skills(workspace, workflow)
    had = {it.entry.lesson.name for it in known if it.entry.lesson.id in wanted}
    for skill in known:
        name = skill.entry.lesson.name or ""
        if skill.state == "off" and skill.entry.lesson.id in given:
            switches[name] = True
        # Of a skill for some paths, no receipt means only that the attempt did not go there.
        # The repo-map, which has no versions, may only have been unbuilt.
        elif skill.state == "on" and skill.versions and name in at_start - had:
            switches[name] = False
            if skill.versions[0].at > attempt["started"]:
                notices.append(f"`{name}` is off because it was admitted after the attempt began.")
    return switches
