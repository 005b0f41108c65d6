"""Search and near, across the projects that a caller may see."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten
from hardwon.search.near import near
from hardwon.search.ranking import search
from hardwon.server.node import Node
from hardwon.server.people.access import Caller
from hardwon.server.projects import Project, find_project, visible_projects
from hardwon.team.push.paths import is_plain


@dataclass(frozen=True, slots=True)
class Hit:
    project: str  # Where it was found. An organisation's lesson is in each.
    entry: Entry
    why: str | None = None

    @property
    def id(self) -> str:
        lesson = self.entry.lesson
        return lesson.id if lesson.scope == "org" else f"{self.project}:{lesson.id}"

    def to_json(self) -> dict[str, Any]:
        project = None if self.entry.lesson.scope == "org" else self.project
        return (
            self.entry.to_json()
            | {"id": self.id, "project": project}
            | ({"why": self.why} if self.why else {})
        )


@dataclass(frozen=True, slots=True)
class Hits:
    lessons: list[Hit]
    omitted: int = 0
    by_meaning: bool = False
    notice: str | None = None


def search_visible(node: Node, caller: Caller, query: str, limit: int, project: str | None = None) -> Hits:
    projects = _projects(node, caller, project)
    found = {
        it.name: search(node.copy_of(it).open(), query, limit=limit, among=len(projects)) for it in projects
    }
    hits = _in_turn({name: [Hit(name, entry) for entry in it.entries] for name, it in found.items()})
    notice = next((it.notice for it in found.values() if it.notice), None)
    return Hits(hits[:limit], by_meaning=any(it.by_meaning for it in found.values()), notice=notice)


def near_visible(
    node: Node, caller: Caller, paths: Sequence[str], limit: int, project: str | None = None
) -> Hits:
    rooted = [_from_root(path) for path in paths]
    found = {each.name: near(node.copy_of(each).open(), rooted) for each in _projects(node, caller, project)}
    hits = _in_turn({name: [Hit(name, it.entry, it.why) for it in nearby] for name, nearby in found.items()})
    hits.sort(key=lambda hit: not (hit.why or "").startswith("on "))  # Before any project's general ones.
    return Hits(hits[:limit], omitted=len(hits[limit:]))


def _projects(node: Node, caller: Caller, named: str | None) -> list[Project]:
    with node.database.reading() as db:
        return [find_project(db, caller, named)] if named else visible_projects(db, caller)


def _in_turn(ranked: Mapping[str, list[Hit]]) -> list[Hit]:
    """Each project's best, then each one's second: scores of two indexes cannot be compared."""
    once: dict[str, Hit] = {}
    for hit in (hit for rank in zip_longest(*ranked.values()) for hit in rank if hit):
        once.setdefault(hit.id, hit)
    return list(once.values())


def _from_root(given: str) -> str:
    path = posixpath.normpath(given.strip().replace("\\", "/").lstrip("/"))
    if path == ".":
        return ""
    # A name that git reads cannot be stored, but a lesson can be about it.
    if not is_plain(path.replace(".git", "git")):
        raise HardwonError(f"{shorten(given, 120)!a} is no path in a repository.", "Write it from the root.")
    return path
