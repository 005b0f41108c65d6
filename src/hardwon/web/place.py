"""Where one request's data lives, and how a route gets the object that reads and changes it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Protocol

from fastapi import Depends, Request

from hardwon.core.actor import Actor
from hardwon.core.errors import NotFoundError
from hardwon.core.lesson import Lesson
from hardwon.learn.sweep.run import survey
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import ledger_warnings
from hardwon.store.waiting import count_waiting
from hardwon.store.workspace import Workspace
from hardwon.sync.run import open_workspace
from hardwon.web.cache import cached, sweep_state


@dataclass(frozen=True, slots=True)
class Team:
    """Who is looking at a server's pages. Until someone has signed in, it is empty."""

    member: str | None = None
    role: str | None = None
    scopes: Sequence[str] = ()
    project: str | None = None
    projects: Sequence[str] = ()
    is_limited: bool = False  # To some of the workspace's projects.

    def bars(self, admins: bool = True, scope: str = "repo") -> str | None:
        """Why a button is off: it is for `admins`, or it changes something of that scope."""
        if admins and "admin" not in self.scopes:
            return "Only an owner or an admin can do this."
        if scope == "org" and self.is_limited:
            return "It is the organisation's, and your role is limited to some repositories."
        return None


class Place(Protocol):
    """What the frame of every page shows. A server has pages to show before any repository is chosen."""

    @property
    def team(self) -> Team | None:
        """None on a device."""

    @property
    def name(self) -> str:
        """Of the repository or project."""

    @property
    def read_only(self) -> str | None:
        """Why nothing can be changed, if so."""

    def problems(self) -> list[str]:
        """Files that could not be read, so that no page looks whole when it is not."""

    def waiting(self) -> int:
        """Items in the inbox. Every page shows it, so it must be quick."""

    def notice(self, note: str) -> str:
        """What to say of the change just made: the page's note, unless a rollout makes that untrue."""

    def how_it_came(self, lesson: Lesson) -> str | None:
        """What is known of who sent it, where its `author` is only a claim."""


class LocalPlace:
    """A repository on this device. The server's `ProjectPlace` extends it."""

    team: Team | None = None

    def __init__(self, layout: Layout, actor: Actor) -> None:
        self.layout = layout
        self.actor = actor

    @cached_property
    def workspace(self) -> Workspace:
        """Opened on first use, because SQLite keeps a connection to the thread that made it."""
        return open_workspace(self.layout.root)

    @property
    def name(self) -> str:
        return os.path.basename(self.layout.root)

    @property
    def read_only(self) -> str | None:
        if not self.actor.is_agent:
            return None
        return "An agent started this page, so it is read-only. Run `hardwon ui` in a terminal of your own."

    def problems(self) -> list[str]:
        return [*ledger_warnings(self.workspace.layout), *self.workspace.index.meta("problems")]

    def waiting(self) -> int:
        workspace = self.workspace
        cached(workspace, "survey", sweep_state(workspace), lambda: survey(workspace))  # It notes its part.
        return count_waiting(self.layout, workspace.index)

    def notice(self, note: str) -> str:
        return note

    def how_it_came(self, lesson: Lesson) -> str | None:
        return None

    def require(self, scope: str) -> None:
        """Raises if the caller lacks that scope. On a device, one person has them all."""

    def changing(self, action: str) -> AbstractContextManager[None]:
        """Surrounds a route that writes. On a device, each function that it calls makes its own change."""
        return nullcontext()


class Area:
    """What one module of `pages` reads and changes, by the functions that the commands call.

    Where a server must answer otherwise, `server/overrides.py` has a subclass.
    """

    def __init__(self, place: LocalPlace) -> None:
        self._place = place

    @property
    def workspace(self) -> Workspace:
        return self._place.workspace

    @property
    def actor(self) -> Actor:
        return self._place.actor


async def _place(request: Request) -> Place:
    place: Place = request.state.place
    return place


Here = Annotated[Place, Depends(_place)]


def repository_of(request: Request) -> LocalPlace:
    place = request.state.place
    if not isinstance(place, LocalPlace):
        raise NotFoundError("There is no project yet.", "An admin can make one under Projects.")
    return place


def opened(area: type[Area]) -> Any:
    """For a route's argument: `Annotated[CaseArea, opened(CaseArea)]`.

    The route gets that class, or the application's override of it.
    """

    async def provide(request: Request) -> Area:
        overrides: Sequence[type[Area]] = request.app.state.overrides
        chosen = next((override for override in overrides if issubclass(override, area)), area)
        return chosen(repository_of(request))

    return Depends(provide)
