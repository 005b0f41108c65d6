"""Lessons, from this device's index and shelves."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from hardwon.core.entry import Entry
from hardwon.core.errors import StoreError
from hardwon.core.lesson import KINDS, Lesson
from hardwon.core.review import standing
from hardwon.inbox.items import settle
from hardwon.lessons import authoring, decisions
from hardwon.lessons import listing as lesson_pages
from hardwon.lessons.catalogue import find_lesson, list_lessons
from hardwon.lessons.decided import Forgotten, Settled
from hardwon.lessons.query import Branch, LessonQuery
from hardwon.store.index.entries import Filters, entries_at
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace
from hardwon.web.forms import PAGE_SIZE, Paged, paged
from hardwon.web.local.cache import kept, lessons_state
from hardwon.web.local.lesson_card import kept_replaced
from hardwon.web.local.place import Local
from hardwon.web.notices import quoted
from hardwon.web.pages.lessons import LessonData, Record, Saved, Use


class Data(Local, LessonData):
    def listing(self, query: LessonQuery, number: int) -> Paged[Entry]:
        if query.status == "retracted":  # Only the ledger has them.
            gone = list_lessons(self.workspace, _filters(query))
            words = query.words.casefold()
            return paged(
                [it for it in gone if words in f"{it.lesson.id} {it.lesson.text}".casefold()], number
            )
        rows = paged(lesson_pages.matching_rows(self.workspace.index, query), number)
        return Paged(entries_at(self.workspace.index, rows.rows), rows.number, rows.total)

    def by_meaning(self, query: LessonQuery) -> tuple[Paged[Entry], str | None]:
        from hardwon.search.ranking import search

        found = search(self.workspace, query.words, filters=_filters(query), limit=PAGE_SIZE)
        return paged(found.entries, 1), found.notice

    def counts(self) -> Mapping[str, int]:
        index, state = self.workspace.index, lessons_state(self.workspace)
        return kept(self.workspace, "lesson counts", state, lambda: lesson_pages.lesson_counts(index))

    def branches(self, under: str) -> Sequence[Branch]:
        workspace = self.workspace
        state = lessons_state(workspace), under
        level = kept(workspace, "tree", state, lambda: lesson_pages.branches(workspace.index, under))
        found = [
            replace(it, is_folder=self._is_folder(it.path))
            for it in level
            if it.name.strip(".") and ("::" in it.path or self._is_there(it.path))
        ]
        return sorted(found, key=lambda it: (not it.is_folder, it.name.casefold()))

    def use(self, ids: Sequence[str]) -> Use:
        try:
            with open_ledger(self.workspace.layout) as ledger:
                return Use(ledger.pages.use_counts(ids))
        except StoreError as error:
            return Use({}, error.on_page)

    def record(self, id: str) -> Record:
        return record_of(self.workspace, find_lesson(self.workspace, id))

    def scopes(self) -> Sequence[str]:
        return list(self.workspace.index.summary["shelves"])

    def add(self, fields: Mapping[str, Any], scope: str) -> Saved:
        return saved(authoring.add(self.workspace, self.actor, rooted(self.workspace, fields), scope=scope))

    def update(self, current: Lesson, fields: Mapping[str, Any], scope: str) -> Saved:
        workspace = self.workspace
        fields = rooted(workspace, fields, current)
        if workspace.shelf(scope) == workspace.shelf(current.scope):
            return saved(authoring.update(workspace, current.id, fields))
        scope = "workflow" if scope == "repo" and fields["workflow"] else scope
        moved = decisions.rescope(workspace, self.actor, current.id, scope, fields)
        return replace(saved(authoring.update(workspace, moved.lesson.id, fields)), changed=True)

    def decide(self, lesson: Lesson, decision: str, reason: str) -> Settled:
        seen = {lesson.id: lesson.version}
        return settle(self.workspace, self.actor, decision, [lesson.id], reason=reason, seen=seen)[0]

    def repropose(self, id: str) -> Saved:
        (new,) = decisions.repropose(self.workspace, self.actor, [id])
        dropped = [f"`{each}` names nothing now, so it is not watched." for each in new["dropped_watches"]]
        return Saved(self.workspace.find(new["id"]), warnings=dropped)

    def forget(self, id: str, reason: str) -> Forgotten:
        return decisions.forget(self.workspace, self.actor, id, reason=reason or None)

    def _is_there(self, path: str) -> bool:
        return self.workspace.exists(path) or lesson_pages.placed_within(self.workspace.index, path)

    def _is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.workspace.layout.root, path))


def record_of(workspace: Workspace, entry: Entry) -> Record:
    lesson = entry.lesson
    if entry.status in ("synced", "retracted"):
        return Record(entry, lesson)
    again = None
    if entry.status == "expired":
        again = lesson_pages.successor(workspace.index, decisions.REPROPOSED_FROM, lesson.id)
    latest = lesson if entry.pending == "unreadable" else decisions.under_review(workspace, entry)
    reviews = workspace.shelf_of(lesson).reviews(lesson.id)[0]
    admitted = standing(reviews).decided if entry.status == "admitted" else None
    replaced = kept_replaced(workspace, admitted.content) if admitted else []
    return Record(entry, latest, reviews, again.lesson if again else None, replaced)


def rooted(workspace: Workspace, fields: Mapping[str, Any], current: Lesson | None = None) -> dict[str, Any]:
    """Paths that were there already keep their spelling, which the version covers."""
    changed = dict(fields)
    for name, from_root in (("paths", authoring.rooted), ("watch", authoring.rooted_watches)):
        if name in fields:
            before = getattr(current, name, ())
            changed[name] = [it if it in before else from_root(workspace, [it])[0] for it in fields[name]]
    return changed


def saved(written: authoring.Written) -> Saved:
    warnings = ["Something in it looked like a secret, and was stored as [REDACTED]."] * written.redacted
    warnings += [f"It is a near-duplicate of {quoted([it.lesson.title])}." for it in written.similar[:2]]
    return Saved(written.entry, written.changed, warnings)


def _filters(query: LessonQuery) -> Filters:
    statuses, kinds, scopes = ([it] if it else [] for it in (query.status, query.kind, query.scope))
    return Filters(statuses, kinds or KINDS, scopes)
