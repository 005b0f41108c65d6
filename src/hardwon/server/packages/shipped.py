"""Which of the reviews that were made on the server a version carries, and which it leaves out.

A version is a snapshot of items, and keeps no list of reviews. So for each lesson, it carries the longest run of
reviews, from the first on, that gives the item it holds; if it holds none, the longest that leaves the lesson out.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import sqlalchemy as sa

from hardwon.core.review import Review
from hardwon.server.packages import versions
from hardwon.server.packages.cutting import item_from, lesson_and_name, review_records, reviews_by_lesson
from hardwon.server.projects import Project
from hardwon.server.tables.packages import package_items
from hardwon.server.tables.projects import records
from hardwon.team.packages.format import Item, ServerReviews


@dataclass(frozen=True, slots=True)
class _Admission:
    """What tells the items of one lesson apart."""

    by: str
    at: str
    off: bool
    needs_revision: str | None


def reviews_in(db: sa.Connection, project: Project, number: int) -> dict[str, ServerReviews]:
    """By lesson, for the repository's scope. `number` is 0 where a device gets no version."""
    own = review_records(project).where(records.c.shelf == project.id, records.c.body.is_not(None))
    listed = own.with_only_columns(records.c.path, records.c.revision, records.c.written.is_not(None))
    last_cut = versions.rollout_of(db, project).revision
    made_here: dict[str, set[str]] = defaultdict(set)
    moved_on = _changed_since(db, project, number)
    for path, revision, is_written_here in db.execute(listed):
        id, name = lesson_and_name(path)
        if is_written_here:
            made_here[id].add(name.removesuffix(".json"))
        if revision > last_cut:
            moved_on.add(id)
    moved_on &= made_here.keys()

    carried = dict(made_here)
    if moved_on:
        rows = [row for row in db.execute(own) if lesson_and_name(row.path)[0] in moved_on]
        packaged = _admissions(db, project, number, moved_on)
        for (_, id), reviews in reviews_by_lesson(rows).items():
            carried[id] = _longest_run(reviews, made_here[id], packaged.get(id))
    return {
        id: ServerReviews(tuple(sorted(carried[id])), tuple(sorted(names - carried[id])))
        for id, names in made_here.items()
    }


def _changed_since(db: sa.Connection, project: Project, number: int) -> set[str]:
    """The lessons that some later version added, changed or removed."""
    item = package_items.c
    later = (item.since > number) | (item.until > number)
    return set(db.scalars(sa.select(item.lesson).where(item.project == project.id, later)))


def _admissions(db: sa.Connection, project: Project, number: int, ids: Set[str]) -> dict[str, _Admission]:
    query = sa.select(package_items.c.lesson, package_items.c.body).where(
        *versions.in_version(project, number)
    )
    found = {}
    for id, body in db.execute(query):
        if id in ids:
            item = json.loads(body)
            admitted = item["admitted"]
            found[id] = _Admission(admitted["by"], admitted["at"], item["off"], item["needs_revision"])
    return found


def _longest_run(reviews: Sequence[Review], made_here: Set[str], packaged: _Admission | None) -> set[str]:
    """The repository's own reviews are in every run: no rollout takes one back."""
    try:
        order = TopologicalSorter({review.id: review.supersedes for review in reviews}).static_order()
        run = [name for name in order if name in made_here]
    except CycleError:
        return set()
    while run:
        left_out = made_here - set(run)
        item = item_from([review for review in reviews if review.id not in left_out])
        if _admission_of(item) == packaged:
            break
        run.pop()
    return set(run)


def _admission_of(item: Item | None) -> _Admission | None:
    if item is None:
        return None
    return _Admission(item.admitted_by, item.admitted_at, item.off, item.needs_revision)
