"""The inbox of a repository on this device."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from hardwon.core.errors import NotFoundError, RefusedError
from hardwon.guards.replay import replay_lesson
from hardwon.review.decisions import forget
from hardwon.review.dossier import latest_content
from hardwon.review.inbox import Waiting, inbox, settle
from hardwon.review.sweep import run_sweep, survey
from hardwon.store import files
from hardwon.store.requests import requests_folder
from hardwon.web.local.kept import kept, sweep_state
from hardwon.web.local.lesson_card import lesson_card
from hardwon.web.local.place import Local
from hardwon.web.pages.inbox import Card, InboxData, Item


class Data(Local, InboxData):
    def items(self) -> tuple[Sequence[Item], Sequence[str]]:
        waiting, warnings = self._waiting()
        return [Item(it.id, it.kind, it.title) for it in waiting], warnings

    def card(self, id: str, *, whole: bool) -> Card:
        item = next((it for it in self._waiting()[0] if it.id == id), None)
        if item is None:
            raise NotFoundError("This no longer waits in the inbox.", "Reload the page.")
        shown = lesson_card(self.workspace, self.actor, item.entry, whole=whole) if item.entry else None
        topic = item.topic
        skills = [it.lesson for it in topic.offered[1:]] if topic else []
        others = [it.lesson for it in topic.stands_for] if topic else []
        return Card(
            Item(item.id, item.kind, item.title),
            shown,
            {it.id: it.version for it in (*([shown.lesson] if shown else []), *skills, *others)},
            item.request,
            item.recurrence.to_json() if item.recurrence else None,
            topic.to_json() | {"summary": topic.summary} if topic else None,
            skills,
            others,
        )

    def decide(self, id: str, decision: str, reason: str, seen: Mapping[str, str], only: str | None) -> str:
        if self.card(id, whole=False).seen != seen:  # `settle` checks lessons, but not a request's.
            raise RefusedError("This has changed since you read it.", "Reload the page, and decide again.")
        if decision == "forget":
            return f"{forget(self.workspace, self.actor, id).lesson.id}: forgotten."
        settled = settle(
            self.workspace, self.actor, decision, [id], reason=reason or None, seen=seen, only=only
        )
        return " ".join(f"{each['id']}: {each['outcome']}." for each in settled)

    def replay(self, lesson: str) -> None:
        replay_lesson(self.workspace.layout, latest_content(self.workspace, lesson))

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
