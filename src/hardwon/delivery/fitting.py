"""How each item is worded, and what is kept when there is no room for all. The hook imports this."""

from __future__ import annotations

from hardwon.core import fence, quick_json
from hardwon.core.item import ASKS, FORBIDS, INSISTS, MAX_DESCRIPTION, SCOPES
from hardwon.core.text import counted, shorten
from hardwon.delivery.excerpts import Choice, out_of_date, render_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.core.item import Item
    from hardwon.delivery.excerpts import Excerpt, Rule

OMISSION_ROOM = 300
UNTRIMMED = ("whole", "rules")  # The forms that owe nothing to the budget.
_SEVERITY_ORDER = {"must": 0, "should": 1, None: 1, "prefer": 2}
_MUST, _FORBIDDING, _INSISTING, _ORDINARY, _PREFERRED = range(5)
_FIRM_RULES = (True, -SCOPES.index("repo"), _FORBIDDING)  # Their place among the claims to room.


class Selected:
    """An item as a manifest tells it."""

    __slots__ = ("item", "form", "text", "twins")

    def __init__(self, item: Item, form: str, text: str, rules: Sequence[Rule] = ()) -> None:
        self.item = item
        self.form = form  # whole, cut, summary, rules (all that the agent lacks) or some-rules
        self.text = text
        # What the attempt has once it is told this.
        self.twins = [] if form.endswith("rules") else [item.twin]
        self.twins += [name for rule in rules for name in (rule.twin, rule.key)]


class Fitted:
    __slots__ = ("selected", "left_out", "note")

    def __init__(self) -> None:
        self.selected: list[Selected] = []
        self.left_out: list[tuple[Item, str]] = []  # With the reason.
        self.note = ""  # Tells the agent what found no room.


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
    body = fence.inert(item.told_body)
    if item.caveats:
        dead = [said for mention, said in quick_json.loads(item.caveats).items() if mention in item.told_body]
        body = fence.inert(f"{out_of_date(dead)}\n") + body if dead else body
    if form == "cut":
        rest = fence.inert(f"\n(Cut for space. The whole text: {item.location})")
        body = fence.cut(body, room - fence.size(head + rest) - 1) + rest
    return head + ("\n" if item.heading else " ") + body


def fit(
    items: Sequence[Item], excerpts: Sequence[Excerpt], room: int, *, rules_only: bool, most_bytes: int | None
) -> Fitted:
    """`excerpts` are for those items that can be told rule by rule."""
    items = sorted(items, key=lambda item: (not item.required, _SEVERITY_ORDER.get(item.severity, 1)))
    by_claim = sorted(items, key=_claim)
    fitted = Fitted()
    if not (rules_only and excerpts):
        blocks = _fit(by_claim, room, keep_going=False)
        if len(blocks) == len(items):
            fitted.selected = [blocks[item.id] for item in items]
            return fitted
    choice = Choice(excerpts, most_bytes or room)
    blocks = _fit_with_rules(by_claim, choice, room - OMISSION_ROOM, rules_only=rules_only)
    dropped = choice.dropped()
    blocks |= _sections(choice, {rule.item.id for rule in dropped}, rules_only=rules_only)
    fitted.selected = [blocks[item.id] for item in items if item.id in blocks]
    # All the rules of such a section came with another.
    repeated = {each.item.id for each in excerpts if each.rules and rules_only and not each.is_notes}
    repeated -= {rule.item.id for rule in dropped}
    missing = [item for item in items if item.id not in blocks]
    fitted.left_out = [(item, "duplicate" if item.id in repeated else "over budget") for item in missing]
    by_rule = {each.item.id for each in excerpts if rules_only and not each.is_notes}
    omitted = [item for item in missing if item.id not in by_rule]
    fitted.note = _rules_omission(dropped, len(omitted)) if rules_only and dropped else _omission(omitted)
    return fitted


def _claim(item: Item) -> tuple[bool, int, int]:
    """What comes last is trimmed first: org, then repo, then workflow, and in each the softest."""
    if item.severity in ("must", "prefer"):
        tier = _MUST if item.severity == "must" else _PREFERRED
    else:
        firmness = item.firmness or 0
        tier = _FORBIDDING if firmness >= FORBIDS else _INSISTING if firmness == INSISTS else _ORDINARY
    return not item.required, -SCOPES.index(item.scope), tier


def _fit_with_rules(
    by_claim: list[Item], choice: Choice, room: int, *, rules_only: bool
) -> dict[str, Selected]:
    """Returns the items that are no excerpts, and leaves the rest in `choice`."""
    divisible = {each.item.id for each in choice.excerpts}
    others = [item for item in by_claim if item.id not in divisible]
    if not divisible:
        return _fit(others, room, keep_going=True)
    blocks = _fit([item for item in others if _claim(item) <= _FIRM_RULES], room, keep_going=True)
    choice.take(INSISTS, room - _room_of(blocks))
    rest = [item for item in others if _claim(item) > _FIRM_RULES]
    blocks |= _fit(rest, room - _room_of(blocks) - choice.used, keep_going=True)
    room -= _room_of(blocks)
    # An agent with no file of its own needs the commands and the overview too, so they get half of the rest.
    choice.take(ASKS, room if rules_only else (room + choice.used) // 2)
    wanted = (each.item for each in choice.excerpts if not rules_only or each.is_prose_wanted)
    choice.make_whole({item.id: render(item) for item in wanted}, room)
    choice.take(ASKS, room)
    return blocks


def _sections(choice: Choice, incomplete: set[str], *, rules_only: bool) -> dict[str, Selected]:
    blocks = {}
    for each in choice.excerpts:
        item = each.item
        if item.id in choice.whole:
            blocks[item.id] = Selected(item, "whole", render(item), each.rules)
        elif rules := choice.taken_from(each):
            is_all = rules_only and not each.is_notes and item.id not in incomplete
            blocks[item.id] = Selected(item, "rules" if is_all else "some-rules", render_rules(rules), rules)
    return blocks


def _room_of(blocks: dict[str, Selected]) -> int:
    return sum(fence.size(each.text) + 2 for each in blocks.values())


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


def _omission(omitted: list[Item]) -> str:
    if not omitted:
        return ""
    note = f"Left out for space: {counted(len(omitted), 'more lesson')}. `hardwon show ID` prints one:"
    for item in omitted:
        name = f" [{fence.inert(item.id)}]"
        if fence.size(note + name) + 4 > OMISSION_ROOM:
            return note + " …"
        note += name
    return note


def _rules_omission(dropped: Sequence[Rule], lessons: int) -> str:
    """Names the file that holds the firmest of them."""
    rules = counted(len({rule.twin for rule in dropped}), "more rule")
    path = max(dropped, key=lambda rule: rule.firmness).item.location.rpartition(":")[0]
    where = f", as in {fence.inert(path)}" if len(path.encode(errors="replace")) <= 60 else ""
    others = f", and {counted(lessons, 'lesson')}" if lessons else ""
    return f"Left out for space: {rules}{where}{others}. `hardwon search WORDS` finds them."
