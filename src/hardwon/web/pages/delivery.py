"""Delivery: what an agent would be told, what each attempt was told, and what stands in the way."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response

from hardwon.agents import registry
from hardwon.agents.settings.entries import wired_agents
from hardwon.agents.settings.install import detected_agents
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.item import Item
from hardwon.core.text import counted, tokens
from hardwon.delivery.installed import installed_by_agent
from hardwon.delivery.loaded import in_plugins
from hardwon.delivery.manifest import Manifest, closest_by_name
from hardwon.delivery.occasions import CONSUMERS
from hardwon.delivery.preview import preview
from hardwon.delivery.recorded import told_in
from hardwon.evidence.arrival import CaughtUp, catch_up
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
from hardwon.web.cache import cached, lessons_state
from hardwon.web.forms import Paged, PageNumber, paged
from hardwon.web.permissions import changes
from hardwon.web.place import Area, opened
from hardwon.web.render import done, page

router = APIRouter()
_TROUBLES_SHOWN = 8


@dataclass(frozen=True, slots=True)
class Asked:
    path: str
    prompt: str
    agent: str
    workflow: str
    consumer: str
    why: str  # The lesson or skill to explain.


@dataclass(frozen=True, slots=True)
class Previewed:
    agent: str | None
    budget: int
    manifests: Mapping[str, Manifest]  # By occasion.
    earlier: Manifest | None  # What it was told at its start, where that is not among them.
    why: Mapping[str, Any] | None  # `id`, `told`, `reason` and `explanation`.


@dataclass(frozen=True, slots=True)
class Attempt:
    trail: Mapping[str, Any]  # As `receipt show --json` has it.
    manifests: Sequence[Mapping[str, Any]]
    children: Sequence[Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class Carrier:
    title: str
    wired: bool
    installed: Mapping[str, int]  # Lessons and skills, by channel.
    cannot: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Drift:
    files: Sequence[tuple[str, str]]  # Path, and what writing it again would do.
    problem: str | None = None


class DeliveryArea(Area):
    """Reads what was and would be delivered, from the index and the ledger."""

    @property
    def consumers(self) -> Sequence[str]:
        return CONSUMERS

    def agents(self) -> Mapping[str, str]:
        """Titles by name."""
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
        """A page of those without a parent, and their rows with their children's."""
        with open_ledger(self.workspace.layout) as ledger:
            roots = paged(ledger.pages.root_attempts(), number)
            return roots, ledger.pages.families(roots.rows)

    def attempt(self, id: str) -> Attempt:
        with open_ledger(self.workspace.layout) as ledger:
            told = told_in(ledger, self.workspace.layout, id)
            found = trail(self.workspace, ledger, told.attempt["id"])
            children = ledger.pages.families(found["children"]) if found["children"] else []
        return Attempt(found, told.to_json()["manifests"], children)

    def read_transcripts(self) -> CaughtUp:
        return catch_up(self.workspace)

    def carriers(self) -> Sequence[Carrier]:
        workspace, layout = self.workspace, self.workspace.layout
        wired = wired_agents(layout)

        def count() -> dict[str, Counter[str]]:
            found = installed_by_agent(layout, workspace.index)
            return {agent: Counter(channel for channel, _, _ in set(each)) for agent, each in found.items()}

        state = lessons_state(workspace), wired, detected_agents(layout), list(in_plugins(layout))
        installed = cached(workspace, "installed", state, count)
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
        """Each with the one that is in force in its place."""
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
        """What `team status` says, by heading. Empty unless this is a bound clone."""
        status = team_status(self.workspace.layout)
        return status_rows(status, now()) if status["bound"] else {}

    def _publication(self) -> Publication:
        publication = Publication(self.workspace)
        for file in publication.in_use("block"):
            publication.add_block(file)
        for folder in publication.in_use("skill-folder"):
            publication.add_skills(folder)
        return publication


ThisArea = Annotated[DeliveryArea, opened(DeliveryArea)]


@router.get("/delivery")
def show_preview(
    request: Request,
    area: ThisArea,
    path: str = "",
    prompt: str = "",
    agent: str = "",
    workflow: str = "",
    consumer: str = "run",
    why: str = "",
) -> Response:
    asked = Asked(path.strip(), prompt.strip(), agent, workflow.strip(), consumer, why.strip())
    shown = problem = None
    try:
        shown = area.preview(asked)
    except HardwonError as error:  # Beside the form that asked.
        problem = error.on_page
    choices = {"agents": area.agents(), "consumers": area.consumers}
    helpers = {"tokens": tokens, "by_reason": _by_reason}
    return page(
        request, "delivery/preview.html", asked=asked, shown=shown, problem=problem, **choices, **helpers
    )


@router.get("/delivery/attempts")
def attempts(request: Request, area: ThisArea, number: PageNumber = 1) -> Response:
    roots, rows = area.attempts(number)
    return page(request, "delivery/attempts.html", roots=roots, rows=rows, agents=area.agents())


@router.post("/delivery/transcripts", dependencies=[changes("admin")])
def read_transcripts(request: Request, area: ThisArea) -> Response:
    caught_up = area.read_transcripts()
    said = []
    if caught_up.read:
        said.append(f"Read {counted(caught_up.read, 'transcript')}.")
    if caught_up.unreadable:
        said.append(f"{counted(caught_up.unreadable, 'transcript')} could not be read to the end.")
    note = " ".join(said) or "Nothing changed: no transcript has anything new."
    return done(request, "/delivery/attempts", note)


@router.get("/delivery/attempt")
def attempt(request: Request, area: ThisArea, id: str, number: PageNumber = 1) -> Response:
    found = area.attempt(id)
    lessons = paged(found.trail["lessons"], number)
    return page(request, "delivery/attempt.html", found=found, lessons=lessons, agents=area.agents())


@router.get("/delivery/channels")
def channels(request: Request, area: ThisArea) -> Response:
    troubles = {flag: area.troubled(flag=flag) for flag in ("pending", "conflict", "stale")}
    troubles["expired"] = area.troubled(status="expired")
    values = {"carriers": area.carriers(), "drift": area.drift(), "shadowed": area.shadowed()}
    return page(request, "delivery/channels.html", troubles=troubles, **values)


@router.post("/delivery/channels", dependencies=[changes("admin")])
def mend_drift(request: Request, area: ThisArea) -> Response:
    mended = area.mend_drift()
    if not mended:
        return done(request, "/delivery/channels", "Nothing changed: every file was up to date.")
    return done(request, "/delivery/channels", f"Updated {counted(mended, 'file')}. Commit the result.")


@router.get("/delivery/team")
def team(request: Request, area: ThisArea) -> Response:
    return page(request, "delivery/team.html", rows=area.team_standing())


def _by_reason(manifest: Manifest) -> dict[str, list[Item]]:
    """What is left out for another reason than space."""
    groups = defaultdict(list)
    for item, reason in manifest.left_out:
        if reason != "over budget":
            groups[reason].append(item)
    return groups
