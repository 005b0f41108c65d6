"""The sweep: what keeps happening becomes one proposal. It recounts everything each time."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from typing import Any

from hardwon.cases.recurrence import Possible, possible_recurrences
from hardwon.cases.sighting import Sighting
from hardwon.cases.sightings import stored_sightings
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson
from hardwon.learn.sweep import drafts
from hardwon.learn.sweep.plan import Plan, plan, reviews_of
from hardwon.learn.sweep.repeated import lesson_for_rule
from hardwon.learn.sweep.thresholds import seed_of
from hardwon.learn.sweep.topics import Topic, find_topics
from hardwon.lessons.authoring import save, written_lesson
from hardwon.store.index.entries import shelved_entries
from hardwon.store.ledger.database import ledger_warnings, open_ledger
from hardwon.store.waiting import note_waiting
from hardwon.store.workspace import Workspace
from hardwon.sync.run import refresh
from hardwon.system.locks import Locked


@dataclass(frozen=True, slots=True)
class Swept:
    topics: list[Topic]
    recurrences: list[Possible]
    plan: Plan  # What is still to be written.
    warnings: list[str]
    proposed: list[str] = field(default_factory=list)  # This run's, by the id of each inbox item.
    revised: list[str] = field(default_factory=list)

    @property
    def folded(self) -> set[str]:
        """Lessons and skills that another inbox item stands for."""
        return {it.lesson.id for topic in self.topics for it in (*topic.offered[1:], *topic.stands_for)}

    def to_json(self) -> dict[str, Any]:
        return {
            "proposed": self.proposed,
            "revised": self.revised,
            "more": self.plan.more,
            "recurrences": len(self.recurrences),
            "warnings": self.warnings,
        }


def run_sweep(workspace: Workspace) -> Swept:
    """A damaged ledger or a read-only checkout gives a warning, never an error."""
    found = survey(workspace)
    if not found.plan.due:
        return found
    try:
        with Locked(os.path.join(workspace.layout.local, "sweep.lock")):
            refresh(workspace)  # Whoever held the lock may have written the same.
            due = plan(workspace, find_topics(workspace, readable_sightings(workspace)[0]))
            proposed = _propose(workspace, due.propose)
            revised = [id for topic in due.revise if (id := _revise(workspace, topic))]
    except (HardwonError, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else str(error)
        found = survey(workspace)
        return replace(found, warnings=[*found.warnings, f"The sweep could not write its proposals: {cause}"])
    return replace(survey(workspace), proposed=proposed, revised=revised)


def survey(workspace: Workspace) -> Swept:
    """Leaves the work tree alone, and notes the count for the line at an agent's start."""
    sightings, warnings = readable_sightings(workspace)
    topics = find_topics(workspace, sightings)
    recurrences = possible_recurrences(workspace) if sightings else []
    found = Swept(topics, recurrences, plan(workspace, topics), warnings)
    coming = found.plan if workspace.layout.parts.sweeps_on_review else Plan([], [], 0)
    note_waiting(workspace.layout, list(found.folded | coming.merges), len(recurrences) + coming.due)
    return found


def readable_sightings(workspace: Workspace) -> tuple[list[Sighting], list[str]]:
    """The sightings, or none, and what is to be said of the ledger."""
    try:
        with open_ledger(workspace.layout) as ledger:
            return stored_sightings(ledger), ledger_warnings(workspace.layout)
    except (HardwonError, OSError) as error:
        return [], [f"Sightings and recurrences are left out. {error}"]


def _propose(workspace: Workspace, topics: list[Topic]) -> list[str]:
    shelf = workspace.shelf("repo")
    writable = os.access(shelf.folder if os.path.isdir(shelf.folder) else workspace.layout.root, os.W_OK)
    ask = writable and workspace.layout.parts.has_chat_model
    ids = []
    for topic in topics:
        if for_rule := lesson_for_rule(workspace, topic.key, len(topic.drafts)):
            ids += _save_new(workspace, [for_rule])
            continue
        draft = _draft(topic)
        better = drafts.worded(draft, topic.seen) if ask else None
        ask = better is not None  # One time-out is wait enough.
        live = (it for it in shelved_entries(workspace.index) if it.status in ("proposed", "admitted"))
        names = {it.lesson.name or "" for it in live if it.lesson.kind == "skill"}
        pair = drafts.records(better or draft, len(topic.drafts), names)
        ids += _save_new(workspace, pair)
    return ids


def _save_new(workspace: Workspace, records: list[Lesson]) -> list[str]:
    """Returns the id of their inbox item, if they were written."""
    shelf = workspace.shelf("repo")
    # A file can be there and not in the topic: it is damaged, or a person changed its `source`.
    if any(os.path.lexists(os.path.join(shelf.folder, shelf.path_of(it.id))) for it in records):
        return []
    save(workspace, records, "repo")
    return [records[0].id]


def _draft(topic: Topic) -> drafts.Draft:
    if not (seed := seed_of(topic.key)):
        return drafts.of_signature(topic.key, topic.seen)
    members = [it.lesson for it in topic.members]
    return drafts.of_lessons(topic.key, next((it for it in members if it.id == seed), members[0]), members)


def _revise(workspace: Workspace, topic: Topic) -> str | None:
    entry = topic.with_status("admitted")[0]
    written = written_lesson(workspace, entry)
    if written is None or written.version != entry.lesson.version:  # A person has just changed it.
        return None
    save(workspace, [drafts.revised(written, len(reviews_of(workspace, entry)))], entry.lesson.scope)
    return written.id
