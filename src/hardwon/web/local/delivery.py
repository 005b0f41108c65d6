"""Delivery, from this device's index and ledger."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from hardwon.agents import registry
from hardwon.agents.settings.entries import wired_agents
from hardwon.agents.settings.install import detected_agents
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.delivery.installed import installed_by_agent
from hardwon.delivery.loaded import in_plugins
from hardwon.delivery.manifest import closest_by_name
from hardwon.delivery.occasions import CONSUMERS
from hardwon.delivery.preview import preview
from hardwon.delivery.recorded import told_in
from hardwon.evidence.arrival import catch_up
from hardwon.evidence.trail import trail
from hardwon.inbox import why
from hardwon.lessons import listing
from hardwon.lessons.exchange.publishing import Publication
from hardwon.lessons.query import LessonQuery
from hardwon.store.index.builder import item_of
from hardwon.store.index.entries import entries_at
from hardwon.store.ledger.database import open_ledger
from hardwon.system.files import now
from hardwon.team.status import team_status
from hardwon.team.status_words import status_rows
from hardwon.web.forms import Paged, paged
from hardwon.web.local.cache import kept, lessons_state
from hardwon.web.local.place import Local
from hardwon.web.pages.delivery import Asked, Attempt, Carrier, DeliveryData, Drift, Previewed

_TROUBLES_SHOWN = 8


class Data(Local, DeliveryData):
    @property
    def consumers(self) -> Sequence[str]:
        return CONSUMERS

    def agents(self) -> Mapping[str, str]:
        return {name: registry.client(name).TITLE for name in registry.NAMES}

    def preview(self, asked: Asked) -> Previewed:
        workspace, workflow = self.workspace, asked.workflow or None
        if asked.consumer not in CONSUMERS:
            raise HardwonError("There is no such consumer.", f"Use one of: {', '.join(CONSUMERS)}.")
        shown = preview(
            workspace,
            paths=[asked.path] if asked.path else [],
            prompt=asked.prompt or None,
            agent=asked.agent or None,
            workflow=workflow,
            consumer=asked.consumer,
        )
        answer = why.why(workspace, why.subject(workspace, asked.why, workflow), shown) if asked.why else None
        explained = asdict(answer) if answer else None
        return Previewed(shown.agent, shown.audience.budget, shown.manifests, shown.earlier, explained)

    def attempts(self, number: int) -> tuple[Paged[str], Sequence[Mapping[str, Any]]]:
        with open_ledger(self.workspace.layout) as ledger:
            roots = paged(ledger.pages.root_attempts(), number)
            return roots, ledger.pages.families(roots.rows)

    def attempt(self, id: str) -> Attempt:
        with open_ledger(self.workspace.layout) as ledger:
            told = told_in(ledger, self.workspace.layout, id)
            found = trail(self.workspace, ledger, told.attempt["id"])
            children = ledger.pages.families(found["children"]) if found["children"] else []
        return Attempt(found, told.to_json()["manifests"], children)

    def read_transcripts(self) -> int:
        return catch_up(self.workspace)

    def carriers(self) -> Sequence[Carrier]:
        workspace, layout = self.workspace, self.workspace.layout
        wired = wired_agents(layout)

        def count() -> dict[str, Counter[str]]:
            found = installed_by_agent(layout, workspace.index)
            return {agent: Counter(channel for channel, _, _ in set(each)) for agent, each in found.items()}

        state = lessons_state(workspace), wired, detected_agents(layout), list(in_plugins(layout))
        installed = kept(workspace, "installed", state, count)
        return [
            Carrier(
                title,
                name in wired,
                installed.get(name, {}),
                registry.client(name).CANNOT,
            )
            for name, title in self.agents().items()
        ]

    def drift(self) -> Drift:
        try:
            return Drift([(change.path, change.action) for change in self._publication().drift])
        except HardwonError as error:
            return Drift([], error.on_page)

    def mend_drift(self) -> int:
        publication = self._publication()
        publication.apply()
        return len(publication.drift)

    def troubled(self, status: str = "", flag: str = "") -> Paged[Entry]:
        index = self.workspace.index
        rows = listing.matching_rows(index, LessonQuery(status=status, flag=flag), skills=True)
        return Paged(entries_at(index, rows[:_TROUBLES_SHOWN]), 1, len(rows))

    def shadowed(self) -> Sequence[tuple[Entry, Entry]]:
        entries = {it.lesson.id: it for it in listing.sharing_a_name(self.workspace.index)}
        rivals = defaultdict(list)
        for item in map(item_of, entries.values()):
            rivals[item.kind == "skill", item.name or ""].append(item)
        return [
            (entries[item.id], entries[winner.id])
            for name, items in rivals.items()
            for item in items
            if (winner := closest_by_name(items, item.workflow)[name]) is not item
        ]

    def team_standing(self) -> Mapping[str, str]:
        status = team_status(self.workspace.layout)
        return status_rows(status, now()) if status["bound"] else {}

    def _publication(self) -> Publication:
        publication = Publication(self.workspace)
        for file in publication.in_use("block"):
            publication.add_block(file)
        for folder in publication.in_use("skill-folder"):
            publication.add_skills(folder)
        return publication
