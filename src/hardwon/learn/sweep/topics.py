"""Topics: a signature or a group of similar proposals, with its evidence and what the sweep drafted for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.cases.sighting import Sighting
from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson
from hardwon.core.text import counted
from hardwon.learn.sweep.repeated import lesson_of, repeats_by_key
from hardwon.learn.sweep.thresholds import (
    REPEATED,
    SIMILAR,
    TO_REVISE,
    Seen,
    alike,
    alike_groups,
    by_signature,
    key_of,
    seed_of,
)
from hardwon.search.negation import are_opposed
from hardwon.store.index.entries import shelved_entries
from hardwon.store.index.terms import terms
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.pieces import IMPORTED

EVIDENCE_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Topic:
    key: str
    seen: Sequence[Seen]  # Oldest first.
    drafts: Sequence[Entry] = ()  # Lessons before skills, whatever their status.
    members: Sequence[Entry] = ()  # The similar lessons, rejected ones included.

    def with_status(self, *statuses: str) -> list[Entry]:
        return [entry for entry in self.drafts if entry.status in statuses]

    @property
    def is_repeated(self) -> bool:
        return self.key.startswith(REPEATED)

    @property
    def wants_guard(self) -> bool:
        """Words alone have not been enough."""
        return self.is_repeated and any(it.lesson.guard is None for it in self.offered[:1])

    @property
    def offered(self) -> list[Entry]:
        """What admitting covers: a lesson, a skill or both, or else a revision. The first names the item."""
        proposed = self.with_status("proposed")
        lessons = [it for it in proposed if it.lesson.kind != "skill"]
        skills = [it for it in proposed if it.lesson.kind == "skill"]
        # After a merge there may be two of each: take the skill that was drafted with the lesson.
        skills.sort(key=lambda it: not (lessons and it.lesson.text.startswith(lessons[0].lesson.text)))
        revised = [it for it in self.with_status("admitted")[:1] if it.pending == "edited"]
        return lessons[:1] + skills[:1] or revised

    @property
    def stands_for(self) -> list[Entry]:
        """Proposals that a decision on this one settles: similar ones, and another clone's drafts."""
        offered = self.offered
        others = [it for it in (*self.drafts, *self.members) if it.status == "proposed" and it not in offered]
        if not offered or (offered[0].status == "admitted" and len(others) < TO_REVISE):
            return []
        return others

    @property
    def summary(self) -> str:
        if self.is_repeated:
            return f"said again in {counted(len(self.seen), 'attempt')}"
        if seed_of(self.key):
            return counted(len(self.seen), "similar proposal")
        times = f"seen {counted(len(self.seen), 'time')}" if self.seen else "not seen on this device"
        return f"{self.key}, {times}"

    def to_json(self) -> dict[str, Any]:
        newest = self.seen[::-1][:EVIDENCE_SHOWN]
        return {
            "key": self.key,
            "count": len(self.seen),
            "evidence": [{"id": it.id, "at": it.at, "where": it.where, "text": it.text} for it in newest],
            "offered": [{"id": it.lesson.id, "part": part_of(it)} for it in self.offered],
            "stands_for": [it.lesson.id for it in self.stands_for],
        }


def part_of(entry: Entry) -> str:
    return "skill" if entry.lesson.kind == "skill" else "lesson"


def find_topics(workspace: Workspace, sightings: Sequence[Sighting]) -> list[Topic]:
    """Most frequent first. The organisation's lessons are no part of any, and a person's own only if repeated."""
    entries = [it for it in shelved_entries(workspace.index) if it.lesson.scope == "repo"]
    drafts: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda it: (it.lesson.kind == "skill", it.lesson.id)):
        if key := key_of(entry.lesson):
            drafts[key].append(entry)
    seen = by_signature(sightings)
    keys = seen.keys() | {key for key in drafts if not seed_of(key) and not key.startswith(REPEATED)}
    topics = [Topic(key, seen.get(key, ()), drafts.get(key, ())) for key in keys]
    topics += _similar(entries, drafts) + repeated_topics(workspace, drafts)
    return sorted(topics, key=lambda topic: (-len(topic.seen), topic.key))


def repeated_topics(workspace: Workspace, drafts: Mapping[str, Sequence[Entry]]) -> list[Topic]:
    topics = []
    for key, seen in repeats_by_key(workspace).items():
        entry = lesson_of(workspace, key)
        own_key = key_of(entry.lesson) if entry and entry.status == "proposed" else None
        if own_key and not own_key.startswith(REPEATED):
            continue  # It waits under another topic, which has its skill too.
        topics.append(Topic(key, seen, [entry] if entry else drafts.get(key, ())))
    return topics


def _similar(entries: Sequence[Entry], drafts: Mapping[str, Sequence[Entry]]) -> list[Topic]:
    by_id = {it.lesson.id: it for it in entries}
    free = {
        it.lesson.id: _terms(it.lesson)
        for it in entries
        if it.status in ("proposed", "rejected") and _is_only_words(it.lesson)
    }

    def agree(one: str, other: str) -> bool:
        return not are_opposed(by_id[one].lesson.text, by_id[other].lesson.text)

    groups = {}
    for key in sorted(drafts):  # These choose first, so a group keeps its key as it grows.
        if seed := seed_of(key):
            first = by_id.get(seed, drafts[key][0]).lesson
            like = _terms(first)
            near = (id for id, each in free.items() if alike(like, each))
            groups[key] = {id for id in near if not are_opposed(first.text, by_id[id].lesson.text)}
            free = {id: each for id, each in free.items() if id not in groups[key]}
    proposed = {id: each for id, each in free.items() if by_id[id].status == "proposed"}
    groups |= {SIMILAR + seed: set(ids) for seed, ids in alike_groups(proposed, agree).items()}
    topics = []
    for key, ids in groups.items():
        members = sorted((by_id[id] for id in ids), key=lambda it: (it.lesson.created or "", it.lesson.id))
        seen = [
            Seen(it.id, it.created or "", ", ".join(it.paths), it.text) for it in (m.lesson for m in members)
        ]
        topics.append(Topic(key, seen, drafts.get(key, ()), members))
    return topics


def _terms(lesson: Lesson) -> frozenset[str]:
    return frozenset(terms(lesson.text).split())


def _is_only_words(lesson: Lesson) -> bool:
    """Merging anything else would lose its guard, its case, or its tie to a name, a file or a waiver."""
    tied = (
        lesson.guard or lesson.case or lesson.name or lesson.required or lesson.watch or lesson.alternatives
    )
    waiver = (lesson.source or "").startswith("waiver:")
    return not (tied or waiver or key_of(lesson) or IMPORTED in lesson.extra or lesson.note("rule"))
