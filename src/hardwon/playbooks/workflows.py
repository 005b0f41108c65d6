"""Making and listing workflows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hardwon.agents import registry
from hardwon.agents.settings.entries import wired_agents
from hardwon.cases.timeline import cleaned
from hardwon.core.errors import HardwonError, NextAction
from hardwon.lessons.skills.catalogue import all_skills, slug_of
from hardwon.playbooks.records import DEFAULT_TEMPLATE, Workflow
from hardwon.playbooks.storage import WORKFLOWS
from hardwon.store.setup import ensure_config
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Described:
    workflow: Workflow
    skills: list[str]  # The slugs of those in its scope that are on.

    @property
    def path(self) -> str:
        return WORKFLOWS.path_of(self.workflow.name)

    def to_json(self) -> dict[str, Any]:
        return self.workflow.to_json() | {"skills": self.skills, "path": self.path}


def add_workflow(
    workspace: Workspace, name: str, agent: str | None = None, template: str | None = None
) -> Described:
    """No gate: a workflow's file has no effect until a person pins it in a playbook."""
    if not (agent := agent or next(iter(wired_agents(workspace.layout)), None)):
        raise HardwonError(
            "No agent is set up here.",
            NextAction(
                "Run `hardwon init`, or name one with --agent.",
                page="Run `hardwon init`, or choose an agent.",
            ),
        )
    workflow = Workflow(slug_of(name), registry.client(agent).NAME, cleaned(template) or DEFAULT_TEMPLATE)
    ensure_config(workspace.layout)
    WORKFLOWS.add(workspace.layout, workflow)
    return _described(workspace, workflow)


def list_workflows(workspace: Workspace) -> tuple[list[Described], list[str]]:
    """Those that can be read, and what is wrong with the others."""
    found, problems = WORKFLOWS.read_all(workspace.layout)
    return [_described(workspace, workflow) for workflow in found], problems


def _described(workspace: Workspace, workflow: Workflow) -> Described:
    lessons = (skill.entry.lesson for skill in all_skills(workspace, workflow.name) if skill.state == "on")
    return Described(workflow, [it.name or it.id for it in lessons if it.workflow == workflow.name])
