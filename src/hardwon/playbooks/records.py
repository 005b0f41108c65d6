"""Workflows and playbooks, and the prompt that they make of an issue."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hardwon.core.errors import HardwonError, NextAction
from hardwon.core.text import digest, shorten
from hardwon.playbooks.issue import MAX_CHARS, Issue

DEFAULT_TEMPLATE = """\
Resolve issue #{number} in this repository. Keep the change small, test it, and end by saying what you changed.

{steering}

{issue}"""


@dataclass(frozen=True, slots=True)
class Workflow:
    name: str  # Empty for the built-in one.
    agent: str
    template: str = DEFAULT_TEMPLATE

    @property
    def version(self) -> str:
        return digest(f"{self.agent}\n{self.template}")

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "version": self.version, "agent": self.agent, "template": self.template}


@dataclass(frozen=True, slots=True)
class Playbook:
    name: str
    workflow: Workflow  # As it was when it was pinned.
    description: str = ""
    labels: tuple[str, ...] = ()  # It accepts an issue that has any of these. With none, all.
    skills: Mapping[str, bool] = field(default_factory=dict)  # On or off for its runs, by slug.
    steering: tuple[str, ...] = ()
    attempt: str = ""
    author: str = ""
    created: str = ""

    def declines(self, issue: Issue) -> str | None:
        """Why this issue is not one for this playbook."""
        if issue.is_pull_request:
            return "It is a pull request."
        if not issue.is_open:
            return "It is closed."
        wanted = {label.casefold() for label in self.labels}
        if wanted and wanted.isdisjoint(label.casefold() for label in issue.labels):
            return f"It has none of the playbook's labels: {', '.join(self.labels)}."
        return None

    def prompt(self, issue: Issue) -> str:
        """Filled in one pass, so that no placeholder in the issue is. A template cannot leave a part out."""
        notes = "\n".join("- " + note.replace("\n", "\n  ") for note in self.steering)
        parts = {
            "{steering}": notes and f"Follow these notes from an earlier run:\n{notes}",
            "{issue}": issue.fenced(),
        }
        template = self.workflow.template
        template = "\n\n".join([template, *(name for name in parts if name not in template)])
        if not notes:
            template = template.replace("{steering}\n\n", "")
        parts["{number}"] = str(issue.number)
        return re.sub(r"\{(?:steering|issue|number)\}", lambda found: parts[found[0]], template).strip()

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "description": self.description,
            "labels": list(self.labels),
            "skills": {slug: "on" if on else "off" for slug, on in sorted(self.skills.items())},
            "steering": list(self.steering),
            "workflow": self.workflow.to_json(),
            "attempt": self.attempt,
            "author": self.author,
            "created": self.created,
        }


def unfit(issue: Issue) -> str | None:
    """Why no agent can be given this issue."""
    if len(issue.text) > MAX_CHARS:
        return f"It has more than {MAX_CHARS:,} characters."
    return None if issue.text else "It has no title and no text."


def workflow_from(data: object, name: str) -> Workflow:
    fields = data if isinstance(data, dict) else {}
    if not (agent := _text(fields, "agent")):
        raise HardwonError("The workflow names no agent.", "Add a line such as `agent: claude-code`.")
    return Workflow(name, agent, _text(fields, "template") or DEFAULT_TEMPLATE)


def playbook_from(data: Mapping[str, Any], name: str) -> Playbook:
    pinned, skills = data.get("workflow"), data.get("skills") or {}
    if not isinstance(skills, dict) or any(state not in ("on", "off") for state in skills.values()):
        raise HardwonError("`skills` is not a mapping to on or off.", "Write each as `SLUG: off`.")
    if odd := next((slug for slug in skills if not re.fullmatch(r"[^\s=\0]+", slug)), None):
        raise HardwonError(
            f"`{shorten(odd, 60)}` is no skill's slug.",
            NextAction("See `hardwon skill list`.", page="See Skills."),
        )
    return Playbook(
        name,
        workflow_from(pinned, _text(pinned, "name") if isinstance(pinned, dict) else ""),
        labels=_texts(data, "labels"),
        skills={slug: state == "on" for slug, state in skills.items()},
        steering=_texts(data, "steering"),
        **{key: _text(data, key) for key in ("description", "attempt", "author", "created")},
    )


def _text(data: Mapping[str, Any], key: str) -> str:
    value = data.get(key) or ""
    if not isinstance(value, str) or "\0" in value:
        raise HardwonError(f"`{key}` is not text.", "Put it in quotes.")
    return value.strip()


def _texts(data: Mapping[str, Any], key: str) -> tuple[str, ...]:
    value = data.get(key) or []
    return tuple(
        filter(None, (_text({key: it}, key) for it in (value if isinstance(value, list) else [value])))
    )
