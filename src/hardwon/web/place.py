"""Where one request's data lives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Protocol

from fastapi import Depends, Request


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

    def area(self, name: str) -> Any:
        """What implements the protocol of that module of `pages`."""


async def _place(request: Request) -> Place:
    place: Place = request.state.place
    return place


Here = Annotated[Place, Depends(_place)]


def area(name: str) -> Any:
    """For a view's argument: `Annotated[LessonData, area("lessons")]`."""

    async def provide(place: Here) -> Any:
        return place.area(name)

    return Depends(provide)
