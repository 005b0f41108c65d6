"""A repository on this device, for the length of one request."""

from __future__ import annotations

import importlib
import os
from functools import cached_property
from typing import Any

from hardwon.core.actor import Actor
from hardwon.learn.sweep.run import survey
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import ledger_warnings
from hardwon.store.waiting import count_waiting
from hardwon.store.workspace import Workspace
from hardwon.sync.run import open_workspace
from hardwon.web.local.cache import kept, sweep_state
from hardwon.web.place import Team


class LocalPlace:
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
        kept(workspace, "survey", sweep_state(workspace), lambda: survey(workspace))  # It notes its part.
        return count_waiting(self.layout, workspace.index)

    def notice(self, note: str) -> str:
        return note

    def area(self, name: str) -> Any:
        return importlib.import_module(f"hardwon.web.local.{name}").Data(self)


class Local:
    """The base of each area's `Data`."""

    def __init__(self, place: LocalPlace) -> None:
        self._place = place

    @property
    def workspace(self) -> Workspace:
        return self._place.workspace

    @property
    def actor(self) -> Actor:
        return self._place.actor
