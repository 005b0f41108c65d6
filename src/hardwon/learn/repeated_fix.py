"""A fix of a mistake that an admitted guard is already about. Its lines are evidence on that guard."""

from __future__ import annotations

from dataclasses import dataclass

from hardwon.cases.records import Signature
from hardwon.cases.sightings import record_sighting
from hardwon.core.changes import line_hash
from hardwon.core.lesson import Lesson
from hardwon.guards.active import guards_in_force
from hardwon.guards.judge import judge
from hardwon.learn.drafter.records import Candidate, Site
from hardwon.store.workspace import Workspace
from hardwon.system.git.commits import Commit

_MOST_SIGHTINGS = 20


@dataclass(frozen=True, slots=True)
class Repeat:
    lesson: Lesson
    sites: list[Site]
    caught: bool  # Its guard fires on every fixed line, so a second one would add nothing.


def repeats_in(workspace: Workspace, commit: Commit, fixed: Candidate) -> list[Repeat]:
    """A guard is about the mistake if the fix ended a match of its own, or if its lesson gives the same advice."""
    found = []
    for active in guards_in_force(workspace.index):
        sites = [site for site in fixed.sites if active.covers(site.path)]
        lesson = workspace.find(active.lesson).lesson if sites else None
        if lesson is None or lesson.commit == commit.id:
            continue
        files = (file for file in commit.files if any(site.path == file.path for site in sites))
        # What undoing the fix would add is what the fix ended.
        ended = {
            (hit.path, hit.line) for it in files for hit in judge([active], it.path, it.after, it.before).hits
        }
        same_advice = bool(fixed.advice) and lesson.text.startswith(fixed.advice)
        if about := [site for site in sites if same_advice or (site.path, site.line) in ended]:
            found.append(Repeat(lesson, about, all((site.path, site.line) in ended for site in fixed.sites)))
    return found


def record_repeat(workspace: Workspace, commit: Commit, repeat: Repeat) -> None:
    for site in repeat.sites[:_MOST_SIGHTINGS]:
        record_sighting(
            workspace,
            source="fix",
            signature=Signature("guard", repeat.lesson.id),
            path=site.path,
            line=site.line,
            hash=line_hash(site.text),
            commit=commit.parent,
            lesson=repeat.lesson.id,
        )
