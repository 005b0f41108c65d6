"""Stores drafts that rest on items. Whoever drafted it, a lesson is only proposed, and its guard only warns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hardwon.core.actor import Actor
from hardwon.core.entry import SEARCHABLE
from hardwon.core.lesson import Scope
from hardwon.evidence.repeats import record_repeat, record_taught
from hardwon.learn.by_model.drafts import Draft
from hardwon.learn.by_model.fixes import learn_from_draft
from hardwon.learn.by_model.handed_out import items_behind, note_answered
from hardwon.learn.by_model.known import Repeated
from hardwon.learn.by_model.source import Item
from hardwon.lessons.authoring import checked
from hardwon.lessons.exchange.json_lines import Incoming, apply_import, plan_import
from hardwon.store.index.entries import shelved_entries
from hardwon.store.layout import Layout
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Stored:
    id: str | None = None  # Of the lesson that the items now stand behind.
    is_new: bool = False
    is_revised: bool = False  # A commit has one lesson, so a draft from a fix may revise it.


def store_draft(workspace: Workspace, actor: Actor, draft: Draft, scope: Scope = "repo") -> Stored:
    stored = Stored()
    if draft.repeats:
        _record_repeats(workspace.layout, draft.repeats, draft.items)
        stored = Stored(draft.repeats.entry.lesson.id)
    if draft.fields:
        stored = _proposed(workspace, actor, draft, scope)
        if stored.id and stored.is_new and draft.source == "transcripts":
            for attempt, at in _first_said(draft.items).items():
                record_taught(workspace.layout, stored.id, attempt, at)
    note_answered(workspace.layout, [item.key for item in draft.items], stored.id)
    return stored


def _record_repeats(layout: Layout, repeated: Repeated, items: Sequence[Item]) -> None:
    """Only a transcript has attempts behind it, and only a lesson that still stands can have failed."""
    lesson = repeated.entry.lesson
    if items[0].source != "transcripts" or repeated.entry.status not in SEARCHABLE:
        return
    # The words that a lesson was drafted from do not repeat it.
    counted_before = {item.key for item in items_behind(layout, lesson.id)}
    for attempt, at in _first_said([item for item in items if item.key not in counted_before]).items():
        record_repeat(layout, lesson, attempt, at=at, rule=repeated.rule)


def _first_said(items: Sequence[Item]) -> dict[str, str]:
    """When, by attempt. An error that attempts ran into is no correction, and has no words."""
    times: dict[str, str] = {}
    for item in sorted(items, key=lambda item: item.at):
        for attempt in item.origins if item.words else ():
            times.setdefault(attempt, item.at)
    return times


def _proposed(workspace: Workspace, actor: Actor, draft: Draft, scope: Scope) -> Stored:
    # Whoever imports it did not write it. And their name, or their branch's, would say whose words lie behind it.
    author = actor.name if actor.is_agent else f"hardwon learn, from {draft.source}"
    if draft.source == "fixes":
        drafter = replace(actor, name=author, is_agent=True)
        learned = learn_from_draft(workspace, drafter, {**draft.fields, "scope": scope}, draft.given)
        assert learned.lesson
        return Stored(learned.lesson.id, learned.outcome == "proposed", learned.outcome == "revised")
    fields = {**draft.fields, "author": author, "branch": ""}
    plan = plan_import(workspace, actor, [Incoming("The draft", fields)], scope)
    if plan.new:
        return Stored(apply_import(workspace, plan)[0], is_new=True)
    version = checked(fields, "draft")[0].version
    lessons = (entry.lesson for entry in shelved_entries(workspace.index))
    return Stored(next(lesson.id for lesson in lessons if lesson.version == version))
