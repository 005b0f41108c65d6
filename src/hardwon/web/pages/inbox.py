"""Everything that waits for a person: a list beside the open card."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Protocol

from fastapi import APIRouter, Request, Response

from hardwon.core.comparison import changed_lines
from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson
from hardwon.core.text import tokens
from hardwon.web.forms import PAGE_SIZE, PageNumber, Posted, paged
from hardwon.web.place import area
from hardwon.web.render import done, page, url

router = APIRouter()


@dataclass(frozen=True, slots=True)
class LessonCard:
    entry: Entry
    lesson: Lesson  # What a decision would cover: the revision, if there is one.
    obstacle: str | None  # Why it cannot be admitted.
    evidence: Mapping[str, Any] | None  # Its guard's. None unless the whole was asked for.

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


@dataclass(frozen=True, slots=True)
class Card:
    item: Item
    lesson: LessonCard | None
    seen: Mapping[str, str]  # The version of each lesson on the card.
    request: Mapping[str, Any] | None = None
    recurrence: Mapping[str, Any] | None = None
    sweep: Mapping[str, Any] | None = None
    skills: Sequence[Lesson] = field(default_factory=list)  # Admitted with the lesson.
    stands_for: Sequence[Lesson] = field(default_factory=list)


class InboxData(Protocol):
    def items(self) -> tuple[Sequence[Item], Sequence[str]]:
        """With what the list may lack, and why."""

    def card(self, id: str, *, whole: bool) -> Card:
        """`whole` adds what takes a search of the tree."""

    def decide(self, id: str, decision: str, reason: str, seen: Mapping[str, str], only: str | None) -> str:
        """The outcome, in words. It is refused unless `seen` is the card as it now stands."""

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
    card = data.card(items[at].id, whole=whole) if items and not gone else None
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


@router.post("/inbox/decide")
def decide(request: Request, data: Data, form: Posted) -> Response:
    id = form.text("id")
    before = [item.id for item in data.items()[0]]
    seen = dict(each.rpartition(" ")[::2] for each in form.each("seen"))
    decision, _, only = form.text("decision").partition(":")
    outcome = data.decide(id, decision, form.text("reason"), seen, only or None)
    waiting = {item.id for item in data.items()[0]}
    later = before[before.index(id) + 1 :] if id in before else []
    return done(request, url("/inbox", id=next((each for each in later if each in waiting), None)), outcome)


@router.post("/inbox/replay")
def replay(request: Request, data: Data, form: Posted) -> Response:
    data.replay(form.text("lesson"))
    return done(request, form.text("back"), "Replayed.")
