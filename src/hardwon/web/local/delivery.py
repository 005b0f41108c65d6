"""Delivery, from this device's index and ledger."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from hardwon.agents import registry
from hardwon.capture.publishing import Publication
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.lesson_query import LessonQuery
from hardwon.core.manifest import closest_by_name
from hardwon.core.team_words import status_rows
from hardwon.deliver.install import detected_agents
from hardwon.deliver.installed import installed_by_agent
from hardwon.deliver.loaded import in_plugins
from hardwon.deliver.occasions import CONSUMERS
from hardwon.deliver.preview import preview
from hardwon.deliver.recorded import told_in
from hardwon.deliver.settings import wired_agents
from hardwon.evidence.arrival import catch_up
from hardwon.evidence.trail import trail
from hardwon.review import why
from hardwon.store import lesson_pages
from hardwon.store.entries import entries_at
from hardwon.store.files import now
from hardwon.store.index_builder import item_of
from hardwon.store.ledger import open_ledger
from hardwon.team.status import team_status
from hardwon.web.forms import Paged, paged
from hardwon.web.local.kept import kept, lessons_state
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
        rows = lesson_pages.matching_rows(index, LessonQuery(status=status, flag=flag), skills=True)
        return Paged(entries_at(index, rows[:_TROUBLES_SHOWN]), 1, len(rows))

    def shadowed(self) -> Sequence[tuple[Entry, Entry]]:
        entries = {it.lesson.id: it for it in lesson_pages.sharing_a_name(self.workspace.index)}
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
