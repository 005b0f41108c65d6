"""Everything that waits for a person: a list beside the open card."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from fastapi import APIRouter, Query, Request, Response

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.guard import MODES
from hardwon.core.lesson import Lesson
from hardwon.core.review import Decision
from hardwon.core.text import digest
from hardwon.evidence.hit_lines import HitLines
from hardwon.guards.replay.run import replay_lesson
from hardwon.inbox.drafted_guards import REJECTED_BECAUSE, DraftedGuard
from hardwon.inbox.items import Waiting, inbox, settle
from hardwon.inbox.lesson_details import latest_content
from hardwon.learn.sweep.run import run_sweep, survey
from hardwon.learn.sweep.topics import EVIDENCE_SHOWN
from hardwon.lessons.decided import Settled
from hardwon.lessons.decisions import forget
from hardwon.lessons.git_tracking import commit_reminder
from hardwon.lessons.stamps import stamp_of
from hardwon.lessons.undo_rejection import rejected_content, undo_rejections
from hardwon.search.similar import near_duplicates
from hardwon.store.requests import requests_folder
from hardwon.system import files
from hardwon.web import notices
from hardwon.web.cache import cached, sweep_state
from hardwon.web.forms import PAGE_SIZE, PageNumber, Posted, paged
from hardwon.web.lesson_card import LessonCard, lesson_card
from hardwon.web.permissions import changes
from hardwon.web.place import Area, opened
from hardwon.web.render import done, offer_undo, page, url

if TYPE_CHECKING:
    from hardwon.core.guard import GuardMode

router = APIRouter()
Choice = Literal[Decision, "forget"]  # What a button of a card asks for.
_MOST_SIMILAR = 2


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    kind: str
    title: str
    # The items that can be decided with it: those to `admit`, or those to `reconfirm`. None if it needs its own card.
    together: str | None = None
    draft: DraftedGuard | None = None


@dataclass(frozen=True, slots=True)
class Card:
    item: Item
    lesson: LessonCard | None
    seen: Mapping[str, str]  # The stamp of each lesson on the card.
    request: Mapping[str, Any] | None = None
    recurrence: Mapping[str, Any] | None = None
    sweep: Mapping[str, Any] | None = None
    skills: Sequence[LessonCard] = field(default_factory=list)  # Admitted with the lesson.
    stands_for: Sequence[Lesson] = field(default_factory=list)
    # The line of code of a request or a recurrence, by the item's id, and of the sweep's evidence, by its own.
    code: Mapping[str, str] = field(default_factory=dict)
    similar: Sequence[Lesson] = field(default_factory=list)

    @property
    def stamp(self) -> str:
        """Of all that a decision on it rests on: the lessons, where they stand, and what was asked."""
        facts: list[object] = [self.item.kind, sorted(self.seen.items()), self.request]
        if self.lesson:
            entry = self.lesson.entry
            facts += [self.lesson.lesson.scope, entry.lesson.version, entry.stale, entry.needs_revision]
            facts += entry.questions
            facts.append(self.lesson.moved_from and self.lesson.moved_from.id)
        return digest(ascii(facts))


class InboxArea(Area):
    """Reads what waits, and records the decisions."""

    def items(self) -> tuple[Sequence[Item], Sequence[str]]:
        """With what the list may lack, and why."""
        waiting, warnings = self._waiting()
        return [_item(it) for it in waiting], warnings

    def card(self, id: str, *, whole: bool) -> Card:
        """`whole` adds what takes a search of the tree."""
        item = next((it for it in self._waiting()[0] if it.id == id), None)
        if item is None:
            raise NotFoundError("This no longer waits in the inbox.", "Reload the page.")
        shown = lesson_card(self.workspace, self.actor, item.entry, whole=whole) if item.entry else None
        topic = item.topic
        offered = topic.offered[1:] if topic else []
        skills = [lesson_card(self.workspace, self.actor, entry, whole=False) for entry in offered]
        others = [it.lesson for it in topic.stands_for] if topic else []
        lessons = [card.lesson for card in (shown, *skills) if card] + others
        return Card(
            _item(item),
            shown,
            {lesson.id: stamp_of(self.workspace, lesson) for lesson in lessons},
            item.request,
            item.recurrence.to_json() if item.recurrence else None,
            topic.to_json() | {"summary": topic.summary, "wants_guard": topic.wants_guard} if topic else None,
            skills,
            others,
            self._code_of(item),
        )

    def similar(self, card: LessonCard) -> Sequence[Lesson]:
        shown = {card.lesson.id, *(piece.section.id for piece in card.replaced)}
        found = near_duplicates(self.workspace, card.lesson.text, rule=card.lesson.note("rule"))
        return [entry.lesson for entry in found if entry.lesson.id not in shown]

    def decide(
        self, cards: Sequence[Card], decision: Choice, reason: str, only: str | None, mode: GuardMode | None
    ) -> list[Settled]:
        """All or none. The caller has checked that these are the cards that were read."""
        ids = [card.item.id for card in cards]
        if decision == "forget":
            if len(ids) != 1:
                raise HardwonError("Only one lesson can be forgotten at a time.", "Decide each on its card.")
            gone = forget(self.workspace, self.actor, ids[0])
            id, title = gone.lesson.id, gone.lesson.title
            return [
                Settled(id=id, title=title, status="forgotten", outcome="forgotten", changed=gone.changed)
            ]
        seen = {id: stamp for card in cards for id, stamp in card.seen.items()}
        return settle(
            self.workspace, self.actor, decision, ids, reason=reason or None, seen=seen, only=only, mode=mode
        )

    def reminders(self) -> Sequence[str]:
        """What is left to do before a decision reaches others."""
        return commit_reminder(self.workspace.layout)

    def undoable(self, ids: Sequence[str]) -> list[str]:
        """Those of the ids that are of a rejected lesson or revision."""
        return [id for id in ids if rejected_content(self.workspace, self.workspace.find(id))]

    def undo(self, ids: Sequence[str]) -> Sequence[Entry]:
        return undo_rejections(self.workspace, self.actor, ids)

    def replay(self, lesson: str) -> None:
        replay_lesson(self.workspace.layout, latest_content(self.workspace, lesson))

    def _code_of(self, item: Waiting) -> dict[str, str]:
        if item.request:
            return {item.id: item.request.get("text", "")}
        sightings = {item.id: item.recurrence.sighting} if item.recurrence else {}
        if item.topic:
            sightings |= {it.id: it.sighting for it in item.topic.seen[-EVIDENCE_SHOWN:] if it.sighting}
        lines = HitLines(self.workspace.layout)
        return {id: lines.line(it.path, it.hash, commit=it.commit) or "" for id, it in sightings.items()}

    def _waiting(self) -> tuple[list[Waiting], list[str]]:
        workspace = self.workspace

        def read() -> tuple[list[Waiting], list[str]]:
            read_only = self._place.read_only
            swept = survey(workspace) if read_only else run_sweep(workspace)
            more, due = swept.plan.more, swept.plan.due
            held = [f"The sweep holds back {more:,} more, until some of these are decided."] if more else []
            if read_only and due:
                held.append(f"The sweep has {due:,} more to write, which `hardwon review` does.")
            return inbox(workspace, swept), [*swept.warnings, *held]

        state = sweep_state(workspace), files.stamp(requests_folder(workspace.layout)), self._place.read_only
        # A guard's files can move without a change to any lesson.
        tracked = files.stamp(os.path.join(workspace.layout.git_dir, "index"))
        return cached(workspace, "inbox", (*state, tracked), read)


def _item(waiting: Waiting) -> Item:
    return Item(waiting.id, waiting.kind, waiting.title, _together(waiting), waiting.draft)


def _together(waiting: Waiting) -> str | None:
    if waiting.entry is None or waiting.topic or waiting.entry.pending in ("deleted", "unreadable"):
        return None
    return {"proposal": "admit", "revision": "admit", "stale": "reconfirm"}.get(waiting.kind)


ThisArea = Annotated[InboxArea, opened(InboxArea)]


@router.get("/inbox")
def show_inbox(
    request: Request, area: ThisArea, id: str = "", whole: bool = False, number: PageNumber = 1
) -> Response:
    items, warnings = area.items()
    named = next((at for at, item in enumerate(items) if item.id == id), None)
    listed = paged(
        items, number if named is None or "page" in request.query_params else named // PAGE_SIZE + 1
    )
    at = listed.first - 1 if named is None else named
    gone = bool(id) and named is None  # Another card in its place could take a key that was meant for it.
    card = _to_read(area, items[at].id, whole=whole) if items and not gone else None
    return page(
        request,
        "inbox/inbox.html",
        listed=listed,
        card=card,
        gone=gone and id,
        position=at + 1,
        previous=items[at - 1].id if at else None,
        following=items[at + 1].id if at + 1 < len(items) else None,
        warnings=warnings,
    )


@router.get("/inbox/several")
def several(
    request: Request, area: ThisArea, ids: Annotated[list[str], Query(alias="id", default_factory=list)]
) -> Response:
    """Each in full, since a decision covers what was read."""
    waiting = [item for item in area.items()[0] if item.together and item.id in ids]
    groups: dict[str | None, list[Card]] = {}
    for item in waiting[:PAGE_SIZE]:
        groups.setdefault(item.together, []).append(_to_read(area, item.id, whole=False))
    left_out = len(set(ids)) - len(waiting[:PAGE_SIZE])
    return page(request, "inbox/several.html", groups=groups, left_out=left_out)


@router.post("/inbox/decide", dependencies=[changes("review")])
def decide(request: Request, area: ThisArea, form: Posted) -> Response:
    card = area.card(form.text("id"), whole=False)
    seen = dict(each.rpartition(" ")[::2] for each in form.each("seen"))
    if seen != card.seen or form.text("seen_card") not in ("", card.stamp):
        raise _changed(card)
    return _decide(request, area, [card], form.text("decision"), form.text("reason"))


@router.post("/inbox/several", dependencies=[changes("review")])
def decide_several(request: Request, area: ThisArea, form: Posted) -> Response:
    ticked = list(dict.fromkeys(form.each("id")))
    if not ticked:
        raise HardwonError("None is ticked, so nothing was changed.", "Tick those to decide.")
    seen = dict(each.rpartition(" ")[::2] for each in form.each("seen"))
    cards = [area.card(id, whole=False) for id in ticked]
    for card in cards:
        if not card.item.together or seen.get(card.item.id) != card.stamp:
            raise _changed(card)
    return _decide(request, area, cards, form.text("decision"), form.text("reason"))


@router.post("/inbox/undo", dependencies=[changes("review")])
def undo(request: Request, area: ThisArea, form: Posted) -> Response:
    if not form.each("id"):
        raise HardwonError("No lesson was named, so nothing was changed.", "Reload the page.")
    lessons = [entry.lesson for entry in area.undo(form.each("id"))]
    ids = {lesson.id for lesson in lessons}
    first = next((item.id for item in area.items()[0] if item.id in ids), None)
    note = f"Back in the inbox: {notices.quoted([lesson.title for lesson in lessons])}"
    return done(request, url("/inbox", id=first), note)


@router.post("/inbox/replay", dependencies=[changes("review")])
def replay(request: Request, area: ThisArea, form: Posted) -> Response:
    area.replay(form.text("lesson"))
    return done(request, form.text("back"), "Replayed.")


def _to_read(area: InboxArea, id: str, *, whole: bool) -> Card:
    card = area.card(id, whole=whole)
    if card.lesson is None or card.item.draft or card.item.kind not in ("proposal", "revision"):
        return card
    others = [lesson for lesson in area.similar(card.lesson) if lesson.id not in card.seen]
    return replace(card, similar=others[:_MOST_SIMILAR])


def _choice(posted: str) -> Choice:
    choices: tuple[Choice, ...] = get_args(Choice)
    for choice in choices:
        if choice == posted:
            return choice
    raise HardwonError("That is no decision, so nothing was changed.", "Reload the page, and decide again.")


def _changed(card: Card) -> RefusedError:
    return RefusedError(
        f"{notices.quoted([card.item.title])} has changed since you read it, so nothing was decided.",
        "Reload the page, and decide again.",
    )


def _decide(request: Request, area: InboxArea, cards: Sequence[Card], button: str, reason: str) -> Response:
    """Then opens the next card that still waits. A `button` is such as `reject`, `admit:skill` or `admit:block`."""
    posted, _, detail = button.partition(":")
    decision = _choice(posted)
    mode = next((each for each in MODES if each == detail), None)
    only = detail if detail and not mode else None
    if decision == "reject" and all(card.item.draft for card in cards):
        reason = reason or REJECTED_BECAUSE
    before = [item.id for item in area.items()[0]]
    settled = area.decide(cards, decision, reason, only, mode)
    waiting = {item.id for item in area.items()[0]}
    later = before[before.index(cards[0].item.id) + 1 :] if cards[0].item.id in before else []
    following = next((id for id in later if id in waiting), None)
    note = notices.decided(settled, decision)
    if decision != "reject":
        note = " · ".join((note, *area.reminders()))
    response = done(request, url("/inbox", id=following), note)
    rejected = (
        area.undoable([each["id"] for each in settled if "version" in each]) if decision == "reject" else []
    )
    return offer_undo(response, rejected)
