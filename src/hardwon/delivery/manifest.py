"""What an attempt is told, and why the rest is not. Delivery and `preview` share this; the hook imports it."""

from __future__ import annotations

from hardwon.core import fence
from hardwon.core.item import MAX_DESCRIPTION, SCOPES, Item
from hardwon.core.text import counted, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Mapping, Sequence

_SEVERITY_ORDER = {"must": 0, "should": 1, None: 1, "prefer": 2}
_INTRO = "Lessons kept for this repository, {}. When one shapes your work, cite its [id]."
_OMISSION_ROOM = 300


class Audience:
    """Who is to be told, and how much."""

    __slots__ = (
        "agent",
        "budget",
        "workflow",
        "admitted_only",
        "lessons_only",
        "told",
        "switches",
        "targeted",
    )

    def __init__(
        self,
        agent: str,
        budget: int,
        *,
        workflow: str | None = None,
        admitted_only: bool = False,
        lessons_only: bool = False,
        told: Container[str] = (),
        switches: Mapping[str, bool] | None = None,
        targeted: bool = True,
    ) -> None:
        self.agent = agent
        self.budget = budget
        self.workflow = workflow
        self.admitted_only = admitted_only
        self.lessons_only = lessons_only
        self.told = told  # Twins that this attempt already has.
        self.switches = switches or {}  # Skills that are on or off for this run alone, by name.
        self.targeted = targeted  # Whether the installed package is meant for it.


class Selected:
    """An item as a manifest tells it."""

    __slots__ = ("item", "form", "text")

    def __init__(self, item: Item, form: str, text: str) -> None:
        self.item = item
        self.form = form  # whole, cut or summary
        self.text = text


class Manifest:
    __slots__ = ("selected", "left_out", "text", "digest")

    def __init__(self) -> None:
        self.selected: list[Selected] = []
        self.left_out: list[tuple[Item, str]] = []  # With the reason.
        self.text = ""
        self.digest = ""

    @property
    def trimmed(self) -> list[tuple[Item, str]]:
        """What the budget cost, farthest scope first, with what is left: summary, cut or nothing."""
        shortened = [(each.item, each.form) for each in self.selected if each.form != "whole"]
        omitted = [(item, "nothing") for item, reason in self.left_out if reason == "over budget"]
        return sorted(omitted + shortened, key=lambda pair: SCOPES.index(pair[0].scope))


def build(
    candidates: Sequence[Item],
    namesakes: Sequence[Item],
    audience: Audience,
    occasion: str,
    limit: int | None = None,
) -> Manifest:
    """Candidates come closest or best first. Namesakes are all items that share a name with one of them."""
    tied = [item for item in candidates if item.said_in]
    if not tied:
        return _build(candidates, namesakes, audience, occasion, limit, ())
    # A lesson drafted from a rule is left out if the rule's section comes whole, which shows only by trying.
    coming = {item.twin for item in candidates if item.status == "synced"}
    while True:
        said = {item.id for item in tied if _is_said(item, coming) or _is_said(item, audience.told)}
        manifest = _build(candidates, namesakes, audience, occasion, limit, said)
        whole = {each.item.twin for each in manifest.selected if each.form == "whole"}
        if coming <= whole:
            return manifest
        coming &= whole


def _is_said(item: Item, sections: Container[str]) -> bool:
    return any(twin in sections for twin in (item.said_in or "").split())


def _build(
    candidates: Sequence[Item],
    namesakes: Sequence[Item],
    audience: Audience,
    occasion: str,
    limit: int | None,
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
        _fill(manifest, eligible, _INTRO.format(fence.inert(shorten(occasion, 120))), audience.budget)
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
    if audience.agent in item.native.split():
        return "native"
    return "already told" if item.twin in audience.told else None


def render(item: Item, form: str = "whole", room: int = 0) -> str:
    labels = [
        "skill" if item.kind == "skill" else item.severity,
        "required" if item.required else None,
        {"block": "a guard refuses repeats", "warn": "a guard warns of repeats"}.get(item.guard_mode or ""),
        "stale: check that it still holds" if item.stale else None,
    ]
    label = ", ".join(filter(None, labels))
    head = f"[{item.id}]" + (f" ({label})" if label else "")
    head = fence.inert(f"{head} {shorten(item.heading, 200)}" if item.heading else head)
    if form == "summary":
        about = shorten(item.description or "", MAX_DESCRIPTION)
        return head + fence.inert(f"\n{about}\nRead it when it applies: {item.location}")
    body = fence.inert(item.body)
    if form == "cut":
        rest = fence.inert(f"\n(Cut for space. The whole text: {item.location})")
        body = fence.cut(body, room - fence.size(head + rest) - 1) + rest
    return head + ("\n" if item.heading else " ") + body


def room_for_items(budget: int) -> int:
    """What is always left for items, whatever the occasion and the omissions."""
    return budget - fence.OVERHEAD - len(_INTRO) - 240 - _OMISSION_ROOM


def budget_for(items: Iterable[Item]) -> int:
    """A budget that holds these whole, whatever else is told or left out."""
    return sum(fence.size(render(item)) + 2 for item in items) - room_for_items(0)


def _fill(manifest: Manifest, items: list[Item], intro: str, budget: int) -> None:
    items = sorted(items, key=lambda item: (not item.required, _SEVERITY_ORDER.get(item.severity, 1)))
    room = budget - fence.OVERHEAD - fence.size(intro)
    # What comes last here is trimmed first: org, then repo, then workflow.
    by_claim = sorted(items, key=lambda item: (not item.required, -SCOPES.index(item.scope)))
    blocks = _fit(by_claim, room, keep_going=False)
    if len(blocks) < len(items):
        blocks = _fit(by_claim, room - _OMISSION_ROOM, keep_going=True)
    omitted = [item for item in items if item.id not in blocks]
    manifest.selected = [blocks[item.id] for item in items if item.id in blocks]
    manifest.left_out += [(item, "over budget") for item in omitted]
    if blocks:
        parts = [intro, *(each.text for each in manifest.selected)]
        manifest.text, manifest.digest = fence.fenced("\n\n".join(parts + _omission(omitted)))


def _fit(items: list[Item], room: int, *, keep_going: bool) -> dict[str, Selected]:
    """Each item that fits, by id. Without `keep_going`, it gives up at the first that does not."""
    blocks: dict[str, Selected] = {}
    whole_room = room
    # A skill goes whole only if those after it can still be named: all, or if they are too many, some.
    summaries = {item.id: render(item, "summary") for item in items if item.kind == "skill"}
    reserved = sum(fence.size(text) + 2 for text in summaries.values())
    oversized = []
    for item in items:
        if room < 40 and not item.required:
            break
        form, text = "whole", render(item)
        if item.kind == "skill":
            reserved -= fence.size(summaries[item.id]) + 2
            set_aside = reserved if reserved < room else whole_room // 3
            if not item.required and fence.size(text) + 2 > room - set_aside:
                form, text = min((form, text), ("summary", summaries[item.id]), key=lambda it: len(it[1]))
        if fence.size(text) + 2 <= room:
            blocks[item.id] = Selected(item, form, text)
            room -= fence.size(text) + 2
        elif not keep_going:
            break
        elif form == "whole" and (item.required or fence.size(text) + 2 > whole_room):
            oversized.append(item)
    # A lesson that could never fit, or a required one after a budget was lowered, gets what is left.
    if oversized and room > 400:
        text = render(oversized[0], "cut", room - 2)
        if fence.size(text) + 2 <= room:
            blocks[oversized[0].id] = Selected(oversized[0], "cut", text)
    return blocks


def _omission(omitted: list[Item]) -> list[str]:
    if not omitted:
        return []
    note = f"Left out for space: {counted(len(omitted), 'more lesson')}. `hardwon show ID` prints one:"
    for item in omitted:
        name = f" [{fence.inert(item.id)}]"
        if fence.size(note + name) + 4 > _OMISSION_ROOM:
            return [note + " …"]
        note += name
    return [note]
