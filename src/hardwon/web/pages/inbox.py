"""Everything that waits for a person: a list beside the open card."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Protocol

from fastapi import APIRouter, Query, Request, Response

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.lesson_diff import changed_lines
from hardwon.core.text import digest, tokens
from hardwon.lessons.decided import Replaced, Settled
from hardwon.web import notices
from hardwon.web.forms import PAGE_SIZE, PageNumber, Posted, paged
from hardwon.web.place import area
from hardwon.web.render import done, offer_undo, page, url

router = APIRouter()
_MOST_SIMILAR = 2


@dataclass(frozen=True, slots=True)
class LessonCard:
    entry: Entry
    lesson: Lesson  # What a decision would cover: the revision, if there is one.
    obstacle: str | None  # Why it cannot be admitted.
    evidence: Mapping[str, Any] | None  # Its guard's. None unless the whole was asked for.
    replaced: Sequence[Replaced]
    stamp: str  # Of the lesson's version and what it replaces.
    moved_from: Lesson | None  # The original in another scope, which admitting this one expires.

    @property
    def can_be_edited(self) -> bool:
        return self.entry.status in ("proposed", "admitted") and self.entry.pending in (None, "edited")

    @property
    def changes(self) -> list[str]:
        return changed_lines(self.entry.lesson, self.lesson) if self.entry.pending == "edited" else []

    @property
    def tokens(self) -> int:
        return tokens(self.lesson.text)


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    kind: str
    title: str
    # The items that can be decided with it: those to `admit`, or those to `reconfirm`. None if it needs its own card.
    together: str | None = None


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
            facts.append(self.lesson.moved_from and self.lesson.moved_from.id)
        return digest(ascii(facts))


class InboxData(Protocol):
    def items(self) -> tuple[Sequence[Item], Sequence[str]]:
        """With what the list may lack, and why."""

    def card(self, id: str, *, whole: bool) -> Card:
        """`whole` adds what takes a search of the tree."""

    def similar(self, card: LessonCard) -> Sequence[Lesson]: ...

    def decide(self, cards: Sequence[Card], decision: str, reason: str, only: str | None) -> list[Settled]:
        """All or none. The caller has checked that these are the cards that were read."""

    def reminders(self) -> Sequence[str]:
        """What is left to do before a decision reaches others."""

    def undoable(self, ids: Sequence[str]) -> list[str]:
        """Those of the ids that are of a rejected lesson or revision."""

    def undo(self, ids: Sequence[str]) -> Sequence[Entry]: ...
    def replay(self, lesson: str) -> None: ...


Data = Annotated[InboxData, area("inbox")]


@router.get("/inbox")
def inbox(
    request: Request, data: Data, id: str = "", whole: bool = False, number: PageNumber = 1
) -> Response:
    items, warnings = data.items()
    named = next((at for at, item in enumerate(items) if item.id == id), None)
    listed = paged(
        items, number if named is None or "page" in request.query_params else named // PAGE_SIZE + 1
    )
    at = listed.first - 1 if named is None else named
    gone = bool(id) and named is None  # Another card in its place could take a key that was meant for it.
    card = _to_read(data, items[at].id, whole=whole) if items and not gone else None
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
    request: Request, data: Data, ids: Annotated[list[str], Query(alias="id", default_factory=list)]
) -> Response:
    """Each in full, since a decision covers what was read."""
    waiting = [item for item in data.items()[0] if item.together and item.id in ids]
    groups: dict[str | None, list[Card]] = {}
    for item in waiting[:PAGE_SIZE]:
        groups.setdefault(item.together, []).append(_to_read(data, item.id, whole=False))
    left_out = len(set(ids)) - len(waiting[:PAGE_SIZE])
    return page(request, "inbox/several.html", groups=groups, left_out=left_out)


@router.post("/inbox/decide")
def decide(request: Request, data: Data, form: Posted) -> Response:
    card = data.card(form.text("id"), whole=False)
    seen = dict(each.rpartition(" ")[::2] for each in form.each("seen"))
    if seen != card.seen or form.text("seen_card") not in ("", card.stamp):
        raise _changed(card)
    decision, _, only = form.text("decision").partition(":")
    return _decide(request, data, [card], decision, form.text("reason"), only or None)


@router.post("/inbox/several")
def decide_several(request: Request, data: Data, form: Posted) -> Response:
    ticked = list(dict.fromkeys(form.each("id")))
    if not ticked:
        raise HardwonError("None is ticked, so nothing was changed.", "Tick those to decide.")
    seen = dict(each.rpartition(" ")[::2] for each in form.each("seen"))
    cards = [data.card(id, whole=False) for id in ticked]
    for card in cards:
        if not card.item.together or seen.get(card.item.id) != card.stamp:
            raise _changed(card)
    return _decide(request, data, cards, form.text("decision"), form.text("reason"), None)


@router.post("/inbox/undo")
def undo(request: Request, data: Data, form: Posted) -> Response:
    if not form.each("id"):
        raise HardwonError("No lesson was named, so nothing was changed.", "Reload the page.")
    lessons = [entry.lesson for entry in data.undo(form.each("id"))]
    ids = {lesson.id for lesson in lessons}
    first = next((item.id for item in data.items()[0] if item.id in ids), None)
    note = f"Back in the inbox: {notices.quoted([lesson.title for lesson in lessons])}"
    return done(request, url("/inbox", id=first), note)


@router.post("/inbox/replay")
def replay(request: Request, data: Data, form: Posted) -> Response:
    data.replay(form.text("lesson"))
    return done(request, form.text("back"), "Replayed.")


def _to_read(data: InboxData, id: str, *, whole: bool) -> Card:
    card = data.card(id, whole=whole)
    if card.lesson is None or card.item.kind not in ("proposal", "revision"):
        return card
    others = [lesson for lesson in data.similar(card.lesson) if lesson.id not in card.seen]
    return replace(card, similar=others[:_MOST_SIMILAR])


def _changed(card: Card) -> RefusedError:
    return RefusedError(
        f"{notices.quoted([card.item.title])} has changed since you read it, so nothing was decided.",
        "Reload the page, and decide again.",
    )


def _decide(
    request: Request, data: InboxData, cards: Sequence[Card], decision: str, reason: str, only: str | None
) -> Response:
    """Then opens the next card that still waits."""
    before = [item.id for item in data.items()[0]]
    settled = data.decide(cards, decision, reason, only)
    waiting = {item.id for item in data.items()[0]}
    later = before[before.index(cards[0].item.id) + 1 :] if cards[0].item.id in before else []
    following = next((id for id in later if id in waiting), None)
    note = notices.decided(settled, decision)
    if decision != "reject":
        note = " · ".join((note, *data.reminders()))
    response = done(request, url("/inbox", id=following), note)
    rejected = (
        data.undoable([each["id"] for each in settled if "version" in each]) if decision == "reject" else []
    )
    return offer_undo(response, rejected)
