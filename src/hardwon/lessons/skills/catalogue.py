"""Finding, listing and switching skills."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction, NotFoundError, RefusedError
from hardwon.core.item import OFF_SWITCH, SCOPES
from hardwon.core.lesson import Lesson, Scope
from hardwon.core.review import Review
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.delivery.manifest import Audience, closest_by_name, reason_to_withhold
from hardwon.delivery.required import check_decision
from hardwon.lessons import decisions
from hardwon.lessons.authoring import add
from hardwon.lessons.skills.names import ascii_slug
from hardwon.lessons.skills.repo_map import entry_of_map, has_opted_in
from hardwon.store import repo_map
from hardwon.store.event_types import Kind
from hardwon.store.index.builder import item_of
from hardwon.store.index.entries import Filters, skill_entries
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.header import read_header
from hardwon.system import files

HOW_REACH_IS_COUNTED = (
    "Reach: of the attempts (sessions of an agent) seen on this device since a skill was first admitted (for a "
    "workflow's skill, those of that workflow), the ones with a delivered, exposed or retrieved receipt for it. "
    "A summary counts. Where a client loads a skill by itself and has never shown that it did, reach is unknown."
)
_MAX_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Skill:
    entry: Entry
    state: str  # on, off, draft, shadowed, stale; native, for one that the repository keeps; pending, failed.
    versions: Sequence[Review] = ()  # The admitting reviews, oldest first.
    sections: Sequence[str] = ()  # Of a native one, the ids that receipts name.
    reached: int | None = None
    attempts: int | None = None

    @property
    def is_switch(self) -> bool:
        return self.entry.lesson.text == OFF_SWITCH

    @property
    def is_generated(self) -> bool:
        return self.entry.lesson.id == repo_map.NAME

    @property
    def number(self) -> int | None:
        """Of the version in force."""
        numbers = [
            n for n, it in enumerate(self.versions, 1) if it.content.version == self.entry.lesson.version
        ]
        return numbers[-1] if numbers else None

    def to_json(self) -> dict[str, Any]:
        share = self.reached / self.attempts if self.reached is not None and self.attempts else None
        return self.entry.to_json() | {
            "slug": self.entry.lesson.name,
            "state": self.state,
            "switch": self.is_switch,
            "generated": self.is_generated,
            "number": self.number,
            "versions": [
                {"number": number, "version": it.content.version, "by": it.by, "at": it.at}
                for number, it in enumerate(self.versions, 1)
            ],
            "reach": {"reached": self.reached, "attempts": self.attempts, "share": share},
        }


def slug_of(name: str) -> str:
    if slug := ascii_slug(name):
        return slug
    raise HardwonError(
        f"`{shorten(name, 60)}` gives no slug.",
        "Put a Latin letter or a digit in the name; the rest may be anything.",
    )


def all_skills(workspace: Workspace, workflow: str | None = None) -> list[Skill]:
    """By name, closest first. Rejected and expired ones are not among them."""
    entries = [entry for entry in skill_entries(workspace.index) if Filters(kinds=["skill"]).allow(entry)]
    shelved = [entry for entry in entries if entry.status != "synced"]
    items = [item_of(entry) for entry in shelved]
    skills = []
    for entry, item in zip(shelved, items, strict=True):
        within = item.workflow or workflow
        winners = closest_by_name((each for each in items if each.name == item.name), within)
        state = reason_to_withhold(item, winners, Audience("", 0, workflow=within)) or "on"
        skills.append(Skill(entry, state, _versions(workspace, entry.lesson)))
    pages = defaultdict(list)
    for entry in entries:
        if entry.status == "synced":
            pages[entry.lesson.source_path].append(entry)
    skills += _native(pages.values())
    if has_opted_in(workspace):
        found = repo_map.RepoMap(workspace.layout)
        audience = Audience("", 0, workflow=workflow)
        entry, state = entry_of_map(found), "on" if found.state == "built" else found.state
        if workspace.layout.parts.source_tree is None:  # With no code to map, only the switch is known.
            entry = replace(entry, lesson=replace(entry.lesson, source_path=None))
            state = found.text = "unknown"
        withheld = found.text and reason_to_withhold(found.item(), closest_by_name(items, workflow), audience)
        skills.append(Skill(entry, withheld or state))
    return sorted(skills, key=lambda it: (it.entry.lesson.name or "", -SCOPES.index(it.entry.lesson.scope)))


def retired_skills(workspace: Workspace) -> list[Entry]:
    """The rejected and expired ones, by name. A switch that was taken away is no skill to look for."""
    retired = [entry for entry in skill_entries(workspace.index) if entry.status in ("rejected", "expired")]
    written = [entry for entry in retired if entry.lesson.text != OFF_SWITCH]
    return sorted(written, key=lambda entry: entry.lesson.name or "")


def _native(pages: Iterable[list[Entry]]) -> list[Skill]:
    """One for each SKILL.md, and one for copies of it in several clients' folders."""
    copies: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for sections in pages:
        copies[tuple(each.lesson.version for each in sections)] += sections
    return [Skill(found[0], "native", sections=[it.lesson.id for it in found]) for found in copies.values()]


def _versions(workspace: Workspace, lesson: Lesson) -> list[Review]:
    admitting = [it for it in workspace.shelf_of(lesson).reviews(lesson.id)[0] if it.decision == "admit"]
    earlier = [None, *(it.content.version for it in admitting)]
    return [it for it, last in zip(admitting, earlier, strict=False) if it.content.version != last]


def with_reach(workspace: Workspace, skills: Sequence[Skill]) -> list[Skill]:
    counted = []
    with open_ledger(workspace.layout) as ledger:
        attempts = ledger.starts()
        for skill in skills:
            lesson = skill.entry.lesson
            if skill.is_switch or not (skill.versions or skill.sections or skill.is_generated):
                counted.append(skill)
                continue
            given: tuple[Kind, ...] = ("delivered", "exposed", "retrieved")
            reached = set[str]().union(
                *(ledger.attempts_with(given, id) for id in skill.sections or [lesson.id])
            )
            since = skill.versions[0].at if skill.versions else ""
            if skill.is_generated:  # No review says since when it has been given.
                since = min((started for id, started, _ in attempts if id in reached), default=files.now())
            could = {
                id
                for id, started, workflow in attempts
                if started >= since and lesson.workflow in (None, workflow)
            }
            indexed = not reached and not skill.is_generated
            unseen = indexed and bool(skill.sections or workspace.index.item(lesson.id).native)
            counted.append(
                replace(skill, reached=None if unseen else len(reached), attempts=len(could | reached))
            )
    return counted


def find_skill(
    workspace: Workspace, name: str, scope: Scope | None = None, workflow: str | None = None
) -> Skill:
    """By slug or id. Of several with one slug, the closest that is more than a switch."""
    found = _named(workspace, name, workflow)
    fitting = [skill for skill in found if scope in (None, skill.entry.lesson.scope)]
    if not fitting:
        raise NotFoundError(
            f"The {scope} scope has no skill `{name}`.",
            NextAction("See `hardwon skill list`.", page="See Skills."),
        )
    return min(
        fitting,
        key=lambda it: (it.is_switch, it.state == "native", _is_elsewhere(it, workflow), it.is_generated),
    )


def find_editable(workspace: Workspace, name: str, scope: Scope | None, workflow: str | None) -> Skill:
    skill = find_skill(workspace, name, scope, workflow)
    if skill.is_generated:
        raise RefusedError(
            f"`{repo_map.NAME}` is generated, and its next build would overwrite an edit.",
            NextAction(
                f"Write your own in its place with `hardwon skill new {repo_map.NAME}`.",
                page=f"Write a new skill named {repo_map.NAME} in its place.",
            ),
        )
    return skill


def page_of(workspace: Workspace, skill: Skill) -> str:
    lesson = skill.entry.lesson
    if skill.state != "native":
        return lesson.text
    text = files.read_document(os.path.join(workspace.layout.root, lesson.source_path or ""), _MAX_BYTES)
    return redact(read_header(text)[1].strip("\n"))


@dataclass(frozen=True, slots=True)
class Switched:
    skill: Skill  # As it now stands.
    changed: bool


def switch(
    workspace: Workspace,
    actor: Actor,
    name: str,
    on: bool,
    scope: Scope | None = None,
    workflow: str | None = None,
) -> Switched:
    """Without a scope, it switches the one that has the name now."""
    before = skill_entries(workspace.index)
    skill = _switch(workspace, actor, name, on, scope, workflow)
    return Switched(skill, changed=skill_entries(workspace.index) != before)


def _switch(
    workspace: Workspace,
    actor: Actor,
    name: str,
    on: bool,
    scope: Scope | None,
    workflow: str | None,
) -> Skill:
    if scope == "workflow" and not workflow:
        raise HardwonError(
            "The workflow scope needs a workflow.",
            NextAction("Give --workflow, or set HARDWON_WORKFLOW.", page="Name the workflow."),
        )
    skill = find_skill(workspace, name, None, workflow)
    slug = skill.entry.lesson.name or ""
    shelved = [it for it in _named(workspace, slug, workflow) if it.state != "native" and not it.is_generated]
    if skill.is_generated:
        _switch_generated(workspace, actor, shelved, on, scope, workflow)
        return find_skill(workspace, slug, None, workflow)
    visible = [it for it in shelved if not _is_elsewhere(it, workflow)] or ([] if scope else shelved[:1])
    admitted = [it for it in visible if it.entry.status == "admitted"]
    if not admitted:
        raise _nothing_to_switch(skill)
    target = next(
        (it for it in (visible if scope else admitted) if scope in (None, it.entry.lesson.scope)), None
    )
    if on and target and target.is_switch:
        decisions.forget(workspace, actor, target.entry.lesson.id, reason="switched on again")
    elif target and target.is_switch:
        decisions.decide(workspace, actor, "admit", [target.entry.lesson.id])
    elif target and target.entry.off == on:
        decisions.decide(workspace, actor, "on" if on else "off", [target.entry.lesson.id])
    elif scope and not target and not on:
        if all(SCOPES.index(it.entry.lesson.scope) > SCOPES.index(scope) for it in admitted):
            raise RefusedError(
                f"`{slug}` is closer than the {scope} scope, so a switch there would change nothing.",
                NextAction("Leave --scope out.", page="Switch it in its own row under Skills."),
            )
        _add_switch(workspace, actor, slug, scope, workflow if scope == "workflow" else None)
    return find_skill(workspace, slug, None, workflow)


def _switch_generated(
    workspace: Workspace,
    actor: Actor,
    named: list[Skill],
    on: bool,
    scope: Scope | None,
    workflow: str | None,
) -> None:
    """It has no review to carry a decision, so it is off only by a switch, in any scope."""
    switches = [it.entry for it in named if it.is_switch and not _is_elsewhere(it, workflow)]
    scope = scope or (switches[0].lesson.scope if on and switches else "repo")
    standing = next((it.lesson.id for it in switches if it.lesson.scope == scope), None)
    if standing and on:
        decisions.forget(workspace, actor, standing, reason="switched on again")
    elif standing:
        decisions.decide(workspace, actor, "admit", [standing])
    elif not on:
        _add_switch(workspace, actor, repo_map.NAME, scope, workflow if scope == "workflow" else None)


def _add_switch(workspace: Workspace, actor: Actor, slug: str, scope: Scope, workflow: str | None) -> None:
    record = Lesson("", OFF_SWITCH, "skill", name=slug, workflow=workflow, scope=scope)
    check_decision(workspace, "admit", [record])
    fields = {"text": OFF_SWITCH, "kind": "skill", "name": slug, "workflow": workflow}
    decisions.decide(workspace, actor, "admit", [add(workspace, actor, fields, scope=scope).entry.lesson.id])


def _named(workspace: Workspace, name: str, workflow: str | None) -> list[Skill]:
    skills = all_skills(workspace, workflow)
    found = [it for it in skills if it.entry.lesson.name in (name, ascii_slug(name))]
    if found := found or [it for it in skills if it.entry.lesson.id == name]:
        return found
    found = [it for it in skills if name and it.entry.lesson.id.startswith(name)]
    if len(found) != 1:
        _refuse_if_retired(workspace, name)
        raise NotFoundError(
            f"No skill has the name or id `{shorten(name, 80)}`.",
            NextAction("See `hardwon skill list`.", page="See Skills."),
        )
    return found


def _refuse_if_retired(workspace: Workspace, name: str) -> None:
    for entry in retired_skills(workspace):
        lesson = entry.lesson
        if name == lesson.id or ascii_slug(name) == lesson.name:
            raise NotFoundError(
                f"The skill `{lesson.name}` is {entry.status}.",
                NextAction(
                    f"Read it with `hardwon show {lesson.id}`, or run `hardwon review repropose {lesson.id}`.",
                    page=f"Find it under Skills, {entry.status.capitalize()}.",
                ),
            )


def _is_elsewhere(skill: Skill, workflow: str | None) -> bool:
    return skill.entry.lesson.workflow not in (None, workflow)


def _nothing_to_switch(skill: Skill) -> RefusedError:
    lesson = skill.entry.lesson
    if skill.state == "native":
        return RefusedError(
            f"Agents load `{lesson.name}` from {lesson.source_path} by themselves.",
            "Move or delete that file.",
        )
    if skill.state == "draft":
        return RefusedError(
            f"`{lesson.name}` is a draft, which no agent gets.",
            NextAction(f"Publish it with `hardwon review admit {lesson.id}`.", page="Admit it in the inbox."),
        )
    return RefusedError(
        f"`{lesson.name}` belongs to one workflow.",
        NextAction(f"Add --workflow {lesson.workflow}.", page="Switch it in its own row under Skills."),
    )
