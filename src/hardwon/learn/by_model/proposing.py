"""Stores drafts that rest on items. Whoever drafted it, a lesson is only proposed, and its guard only warns."""

from __future__ import annotations

from dataclasses import dataclass

from hardwon.core.actor import Actor
from hardwon.core.lesson import Scope
from hardwon.learn.by_model.drafts import Draft
from hardwon.learn.by_model.handed_out import note_answered
from hardwon.lessons.authoring import checked
from hardwon.lessons.exchange.json_lines import Incoming, apply_import, plan_import
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Stored:
    id: str | None = None  # Of the lesson that the items now stand behind.
    is_new: bool = False


def store_draft(workspace: Workspace, actor: Actor, draft: Draft, scope: Scope = "repo") -> Stored:
    stored = _proposed(workspace, actor, draft, scope) if draft.fields else Stored(draft.repeats)
    note_answered(workspace.layout, [item.key for item in draft.items], stored.id)
    return stored


def _proposed(workspace: Workspace, actor: Actor, draft: Draft, scope: Scope) -> Stored:
    # Whoever imports it did not write it. And their name, or their branch's, would say whose words lie behind it.
    author = actor.name if actor.is_agent else f"hardwon learn, from {draft.source}"
    fields = {**draft.fields, "author": author, "branch": ""}
    plan = plan_import(workspace, actor, [Incoming("The draft", fields)], scope)
    if plan.new:
        return Stored(apply_import(workspace, plan)[0], is_new=True)
    version = checked(fields, "draft")[0].version
    lessons = (entry.lesson for entry in shelved_entries(workspace.index))
    return Stored(next(lesson.id for lesson in lessons if lesson.version == version))
