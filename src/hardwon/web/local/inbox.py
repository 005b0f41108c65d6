"""The inbox of a repository on this device."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.core.entry import Entry
from hardwon.core.errors import NotFoundError
from hardwon.core.lesson import Lesson
from hardwon.evidence.hit_lines import HitLines
from hardwon.guards.replay.run import replay_lesson
from hardwon.inbox.items import Waiting, inbox, settle
from hardwon.inbox.lesson_details import latest_content
from hardwon.learn.sweep.run import run_sweep, survey
from hardwon.learn.sweep.topics import EVIDENCE_SHOWN
from hardwon.lessons.decided import Settled
from hardwon.lessons.decisions import forget
from hardwon.lessons.git_tracking import commit_reminder
from hardwon.lessons.replaced_sections import stamp_of
from hardwon.lessons.undo_rejection import rejected_content, undo_rejections
from hardwon.search.similar import near_duplicates
from hardwon.store.requests import requests_folder
from hardwon.system import files
from hardwon.web.local.cache import kept, sweep_state
from hardwon.web.local.lesson_card import lesson_card
from hardwon.web.local.place import Local
from hardwon.web.pages.inbox import Card, InboxData, Item, LessonCard


class Data(Local, InboxData):
    def items(self) -> tuple[Sequence[Item], Sequence[str]]:
        waiting, warnings = self._waiting()
        return [_item(it) for it in waiting], warnings

    def card(self, id: str, *, whole: bool) -> Card:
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
            {lesson.id: stamp_of(lesson) for lesson in lessons},
            item.request,
            item.recurrence.to_json() if item.recurrence else None,
            topic.to_json() | {"summary": topic.summary} if topic else None,
            skills,
            others,
            self._code_of(item),
        )

    def similar(self, card: LessonCard) -> Sequence[Lesson]:
        shown = {card.lesson.id, *(piece.section.id for piece in card.replaced)}
        found = near_duplicates(self.workspace, card.lesson.text)
        return [entry.lesson for entry in found if entry.lesson.id not in shown]

    def decide(self, cards: Sequence[Card], decision: str, reason: str, only: str | None) -> list[Settled]:
        ids = [card.item.id for card in cards]
        if decision == "forget" and len(ids) == 1:
            gone = forget(self.workspace, self.actor, ids[0])
            id, title = gone.lesson.id, gone.lesson.title
            return [
                Settled(id=id, title=title, status="forgotten", outcome="forgotten", changed=gone.changed)
            ]
        seen = {id: stamp for card in cards for id, stamp in card.seen.items()}
        return settle(self.workspace, self.actor, decision, ids, reason=reason or None, seen=seen, only=only)

    def reminders(self) -> Sequence[str]:
        return commit_reminder(self.workspace.layout)

    def undoable(self, ids: Sequence[str]) -> list[str]:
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
        return kept(workspace, "inbox", state, read)


def _item(waiting: Waiting) -> Item:
    return Item(waiting.id, waiting.kind, waiting.title, _together(waiting))


def _together(waiting: Waiting) -> str | None:
    if waiting.entry is None or waiting.topic or waiting.entry.pending in ("deleted", "unreadable"):
        return None
    return {"proposal": "admit", "revision": "admit", "stale": "reconfirm"}.get(waiting.kind)
