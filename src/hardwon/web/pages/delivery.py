"""Delivery: what an agent would be told, what each attempt was told, and what stands in the way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Protocol

from fastapi import APIRouter, Request, Response

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.item import Item
from hardwon.core.text import counted, tokens
from hardwon.delivery.manifest import Manifest
from hardwon.web.forms import Paged, PageNumber, paged
from hardwon.web.place import area
from hardwon.web.render import done, page

router = APIRouter()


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


class DeliveryData(Protocol):
    @property
    def consumers(self) -> Sequence[str]: ...
    def agents(self) -> Mapping[str, str]:
        """Titles by name."""

    def preview(self, asked: Asked) -> Previewed: ...
    def attempts(self, number: int) -> tuple[Paged[str], Sequence[Mapping[str, Any]]]:
        """A page of those without a parent, and their rows with their children's."""

    def attempt(self, id: str) -> Attempt: ...
    def read_transcripts(self) -> int: ...
    def carriers(self) -> Sequence[Carrier]: ...
    def drift(self) -> Drift: ...
    def mend_drift(self) -> int: ...
    def troubled(self, status: str = "", flag: str = "") -> Paged[Entry]: ...
    def shadowed(self) -> Sequence[tuple[Entry, Entry]]:
        """Each with the one that is in force in its place."""

    def team_standing(self) -> Mapping[str, str]:
        """What `team status` says, by heading. Empty unless this is a bound clone."""


Data = Annotated[DeliveryData, area("delivery")]


@router.get("/delivery")
def preview(
    request: Request,
    data: Data,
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
        shown = data.preview(asked)
    except HardwonError as error:  # Beside the form that asked.
        problem = error.on_page
    choices = {"agents": data.agents(), "consumers": data.consumers}
    helpers = {"tokens": tokens, "by_reason": _by_reason}
    return page(
        request, "delivery/preview.html", asked=asked, shown=shown, problem=problem, **choices, **helpers
    )


@router.get("/delivery/attempts")
def attempts(request: Request, data: Data, number: PageNumber = 1) -> Response:
    roots, rows = data.attempts(number)
    return page(request, "delivery/attempts.html", roots=roots, rows=rows, agents=data.agents())


@router.post("/delivery/transcripts")
def read_transcripts(request: Request, data: Data) -> Response:
    read = data.read_transcripts()
    if not read:
        return done(request, "/delivery/attempts", "Nothing changed: no transcript has anything new.")
    return done(request, "/delivery/attempts", f"Read {counted(read, 'transcript')} that had changed.")


@router.get("/delivery/attempt")
def attempt(request: Request, data: Data, id: str, number: PageNumber = 1) -> Response:
    found = data.attempt(id)
    lessons = paged(found.trail["lessons"], number)
    return page(request, "delivery/attempt.html", found=found, lessons=lessons, agents=data.agents())


@router.get("/delivery/channels")
def channels(request: Request, data: Data) -> Response:
    troubles = {flag: data.troubled(flag=flag) for flag in ("pending", "conflict", "stale")}
    troubles["expired"] = data.troubled(status="expired")
    values = {"carriers": data.carriers(), "drift": data.drift(), "shadowed": data.shadowed()}
    return page(request, "delivery/channels.html", troubles=troubles, **values)


@router.post("/delivery/channels")
def mend_drift(request: Request, data: Data) -> Response:
    mended = data.mend_drift()
    if not mended:
        return done(request, "/delivery/channels", "Nothing changed: every file was up to date.")
    return done(request, "/delivery/channels", f"Updated {counted(mended, 'file')}. Commit the result.")


@router.get("/delivery/team")
def team(request: Request, data: Data) -> Response:
    return page(request, "delivery/team.html", rows=data.team_standing())


def _by_reason(manifest: Manifest) -> dict[str, list[Item]]:
    """What is left out for another reason than space."""
    groups = defaultdict(list)
    for item, reason in manifest.left_out:
        if reason != "over budget":
            groups[reason].append(item)
    return groups
