"""Where a team's pages get their data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from typing_extensions import override

from hardwon.core.lesson import Lesson
from hardwon.server.node import Node
from hardwon.server.packages.waiting import waiting_notice
from hardwon.server.people.access import REVIEW, Caller
from hardwon.server.projects import Project
from hardwon.server.records.change import Change
from hardwon.server.records.senders import how_lesson_came
from hardwon.store.workspace import Workspace
from hardwon.web.place import Area, LocalPlace, Team


class Lobby:
    """Before a project is chosen, or anyone has signed in."""

    def __init__(self, caller: Caller | None) -> None:
        self.name = caller.workspace_name if caller else ""
        self.read_only = None
        self.team = _team(caller, None, []) if caller else Team()

    def problems(self) -> list[str]:
        return []

    def waiting(self) -> int:
        return 0

    def notice(self, note: str) -> str:
        return note

    def how_it_came(self, lesson: Lesson) -> str | None:
        return None


class ProjectPlace(LocalPlace):
    """One project, for one caller and the length of one request."""

    def __init__(
        self, node: Node, caller: Caller, project: Project, others: Sequence[Project], change: Change | None
    ) -> None:
        self.node, self.caller, self.project, self.change = node, caller, project, change
        self.copy = node.copy_of(project)
        super().__init__(self.copy.layout, caller.actor)
        self.team = _team(caller, project, others)
        self._opened: Workspace | None = None

    @property
    @override
    def workspace(self) -> Workspace:
        """Before Python 3.12, a `cached_property` has one lock: a waiting reader would hold it against a change."""
        self._opened = self._opened or (self.change.open() if self.change else self.copy.open())
        return self._opened

    @property
    @override
    def name(self) -> str:
        return self.project.name

    @property
    @override
    def read_only(self) -> str | None:
        return None if REVIEW in self.caller.scopes else "You can read these pages, and change nothing."

    @override
    def notice(self, note: str) -> str:
        return (self.change and waiting_notice(self.change)) or note

    @override
    def how_it_came(self, lesson: Lesson) -> str | None:
        with self.node.database.reading() as db:
            return how_lesson_came(db, self.project, lesson)

    @override
    def require(self, scope: str) -> None:
        self.caller.require(scope)

    @override
    @contextmanager
    def changing(self, action: str) -> Iterator[None]:
        with self.node.changing(self.project, self.caller, action) as change:
            self.change = change
            self._opened = None  # One that was opened before is not the change's.
            yield


class OnServer(Area):
    """The first base of each override: `class ServerCase(OnServer, CaseArea)`."""

    _place: ProjectPlace

    def writable_scopes(self) -> list[str]:
        return ["repo", "org"] if self._place.caller.projects is None else ["repo"]


def _team(caller: Caller, project: Project | None, projects: Sequence[Project]) -> Team:
    names = [each.name for each in projects]
    shown, is_limited = project.name if project else None, caller.projects is not None
    return Team(caller.name, caller.role, caller.scopes, shown, names, is_limited)
