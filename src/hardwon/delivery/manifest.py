"""What an attempt is told, and why the rest is not. Delivery and `preview` share this; the hook imports it."""

from __future__ import annotations

from hardwon.core import fence
from hardwon.core.item import SCOPES, Item
from hardwon.core.text import shorten
from hardwon.delivery.excerpts import Excerpt
from hardwon.delivery.fitting import OMISSION_ROOM, UNTRIMMED, Selected, fit, render

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Mapping, Sequence

_INTRO = "Lessons kept for this repository, {}. When one shapes your work, cite its [id]."


class Audience:
    """Who is to be told, and how much."""

    __slots__ = (
        "agent",
        "loader",
        "budget",
        "workflow",
        "admitted_only",
        "lessons_only",
        "told",
        "switches",
        "targeted",
        "has_own_file",
        "whole_sections",
    )

    def __init__(
        self,
        agent: str,
        budget: int,
        *,
        loader: str | None = None,
        workflow: str | None = None,
        admitted_only: bool = False,
        lessons_only: bool = False,
        told: Container[str] = (),
        switches: Mapping[str, bool] | None = None,
        targeted: bool = True,
        has_own_file: bool = False,
        whole_sections: bool = False,
    ) -> None:
        self.agent = agent
        self.loader = loader or agent  # See `registry.loader_of`.
        self.budget = budget
        self.workflow = workflow
        self.admitted_only = admitted_only
        self.lessons_only = lessons_only
        self.told = told  # Twins that this attempt already has.
        self.switches = switches or {}  # Skills that are on or off for this run alone, by name.
        self.targeted = targeted  # Whether the installed package is meant for it.
        self.has_own_file = has_own_file  # Whether it loads an always-on instruction file by itself.
        self.whole_sections = whole_sections

    @property
    def rules_only(self) -> bool:
        """Whether it is told, of another tool's always-on file, only the rules that it lacks."""
        return self.has_own_file and not self.whole_sections

    def within(self, budget: int) -> Audience:
        """The same, with no more than this budget."""
        narrower = Audience(self.agent, budget)
        for name in self.__slots__:
            setattr(narrower, name, getattr(self, name))
        narrower.budget = min(self.budget, budget)
        return narrower

    def excerpt_of(self, item: Item) -> Excerpt | None:
        """None for what is never told rule by rule."""
        return Excerpt(item, self.loader, self.told) if item.excerpts and not self.whole_sections else None


class Manifest:
    __slots__ = ("selected", "left_out", "text", "digest")

    def __init__(self) -> None:
        self.selected: list[Selected] = []
        self.left_out: list[tuple[Item, str]] = []  # With the reason.
        self.text = ""
        self.digest = ""

    @property
    def trimmed(self) -> list[tuple[Item, str]]:
        """What the budget cost, farthest scope first, with what is left: a shorter form, or nothing."""
        shortened = [(each.item, each.form) for each in self.selected if each.form not in UNTRIMMED]
        omitted = [(item, "nothing") for item, reason in self.left_out if reason == "over budget"]
        return sorted(omitted + shortened, key=lambda pair: SCOPES.index(pair[0].scope))


def build(
    candidates: Sequence[Item],
    namesakes: Sequence[Item],
    audience: Audience,
    occasion: str,
    limit: int | None = None,
    most_bytes: int | None = None,
) -> Manifest:
    """Candidates come closest or best first. Namesakes are all items that share a name with one of them.

    `most_bytes` limits what comes from always-on files.
    """
    tied = [item for item in candidates if item.said_in]
    if not tied:
        return _build(candidates, namesakes, audience, occasion, limit, most_bytes, ())
    # A lesson drafted from a rule is left out if that rule is told, which shows only by trying.
    coming = {item.twin for item in candidates if item.status == "synced"}
    excerpts = filter(None, map(audience.excerpt_of, candidates))
    coming |= {rule.key for each in excerpts for rule in each.rules}
    while True:
        said = {item.id for item in tied if _is_said(item, coming) or _is_said(item, audience.told)}
        manifest = _build(candidates, namesakes, audience, occasion, limit, most_bytes, said)
        arrived = {twin for each in manifest.selected if each.form != "cut" for twin in each.twins}
        if coming <= arrived:
            return manifest
        coming &= arrived


def _is_said(item: Item, sections: Container[str]) -> bool:
    return any(twin in sections for twin in (item.said_in or "").split())


def _build(
    candidates: Sequence[Item],
    namesakes: Sequence[Item],
    audience: Audience,
    occasion: str,
    limit: int | None,
    most_bytes: int | None,
    said_by_rule: Iterable[str],
) -> Manifest:
    manifest = Manifest()
    heeded = (item for item in namesakes if not (item.is_switch and audience.switches.get(item.name or "")))
    winners = closest_by_name(
        (item for item in heeded if audience.targeted or not item.package), audience.workflow
    )
    reasons = {item.id: reason_to_withhold(item, winners, audience) for item in candidates}
    reasons |= {id: "in its rule" for id in said_by_rule if not reasons[id]}
    eligible = [item for item in candidates if not reasons[item.id]]
    # Of identical texts, the one that a person admitted is served.
    served: dict[str, Item] = {}
    for item in sorted(eligible, key=lambda item: (not item.required, item.status != "admitted")):
        served.setdefault(item.twin, item)
    reasons |= {item.id: "duplicate" for item in eligible if served[item.twin] is not item}
    eligible = [item for item in eligible if not reasons[item.id]]
    if limit is not None:
        reasons |= {item.id: "better matches" for item in eligible[limit:] if not item.required}
        eligible = [item for item in eligible if not reasons[item.id]]
    manifest.left_out = [(item, reason) for item in candidates if (reason := reasons[item.id])]
    if eligible:
        _fill(manifest, eligible, _INTRO.format(fence.inert(shorten(occasion, 120))), audience, most_bytes)
    return manifest


def closest_by_name(items: Iterable[Item], workflow: str | None) -> dict[tuple[bool, str], Item]:
    """The item that each name stands for: a required one, or else the closest. A scope's own beats a package's."""

    def strength(item: Item) -> tuple[bool, int, bool, str]:
        closeness = SCOPES.index(item.scope)
        return bool(item.required), -closeness if item.required else closeness, not item.package, item.id

    in_force = (item for item in items if item.status == "admitted" and item.workflow in (None, workflow))
    return {(item.kind == "skill", item.name): item for item in sorted(in_force, key=strength) if item.name}


def reason_to_withhold(item: Item, winners: dict[tuple[bool, str], Item], audience: Audience) -> str | None:
    is_skill = item.kind == "skill"
    if item.status == "proposed":
        return "draft" if is_skill else "unreviewed"
    if item.status not in ("synced", "admitted"):
        return item.status
    if is_skill and audience.lessons_only:
        return "lessons only"
    if item.status == "synced" and is_skill:
        return "native"
    if not item.body:
        return "replaced"
    if item.status == "synced" and audience.admitted_only:
        return "unreviewed"
    if item.workflow not in (None, audience.workflow):
        return "other workflow"
    if item.package and not audience.targeted:
        return "not targeted"
    winner = winners.get((is_skill, item.name or ""), item)
    is_on = audience.switches.get(item.name or "", not winner.off) if is_skill else not winner.off
    if item.is_switch or winner.is_switch or not (is_on or winner.required):
        return "off"
    if winner.id != item.id:
        return "shadowed"
    if item.stale and not item.required and item.severity != "must":
        return "stale"
    if audience.loader in item.native.split():
        return "native"
    if item.muted or not item.told_body:
        return "muted"
    if item.twin in audience.told:
        return "already told"
    excerpt = audience.excerpt_of(item) if audience.rules_only else None
    return excerpt.why_none if excerpt and not excerpt.rules and not excerpt.is_prose_wanted else None


def room_for_items(budget: int) -> int:
    """What is always left for items, whatever the occasion and the omissions."""
    return budget - fence.OVERHEAD - len(_INTRO) - 240 - OMISSION_ROOM


def budget_for(items: Iterable[Item]) -> int:
    """A budget that holds these whole, whatever else is told or left out."""
    return sum(fence.size(render(item)) + 2 for item in items) - room_for_items(0)


def _fill(
    manifest: Manifest, items: list[Item], intro: str, audience: Audience, most_bytes: int | None
) -> None:
    excerpts = [excerpt for item in items if (excerpt := audience.excerpt_of(item))]
    room = audience.budget - fence.OVERHEAD - fence.size(intro)
    fitted = fit(items, excerpts, room, rules_only=audience.rules_only, most_bytes=most_bytes)
    manifest.selected = fitted.selected
    manifest.left_out += fitted.left_out
    if fitted.selected:
        parts = [intro, *(each.text for each in fitted.selected), fitted.note]
        manifest.text, manifest.digest = fence.fenced("\n\n".join(filter(None, parts)))
