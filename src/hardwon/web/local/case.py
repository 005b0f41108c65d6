"""A case in a repository on this device."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from hardwon.cases import decisions, timeline
from hardwon.cases.change import CaseChange, Explanation
from hardwon.cases.sighting import Sighting
from hardwon.cases.sightings import note_by_hand, stored_sightings
from hardwon.cases.storage import read_case
from hardwon.core.entry import Entry
from hardwon.core.errors import StoreError
from hardwon.core.review import standing
from hardwon.evidence.hit_lines import HitLines
from hardwon.evidence.judgements import add_outcome
from hardwon.evidence.opportunity import OUTCOMES
from hardwon.evidence.receipts import KINDS
from hardwon.evidence.report import Report
from hardwon.inbox.items import settle
from hardwon.learn.case_lesson import draft_lesson
from hardwon.lessons.authoring import rooted
from hardwon.lessons.came_back import decide_recurrence
from hardwon.lessons.decided import Settled
from hardwon.library.pages import pages_naming
from hardwon.store.ledger.database import open_ledger
from hardwon.web.local.cache import kept, kept_report, kept_shelved
from hardwon.web.local.lesson_card import lesson_card
from hardwon.web.local.place import Local
from hardwon.web.pages.case import CaseData, CaseView, Prevention

_RECEIPTS = [kind for kind in KINDS if kind != "guard-ran"]  # The outcomes stand for that kind.


class Data(Local, CaseData):
    def view(self, id: str, *, whole: bool) -> CaseView:
        workspace = self.workspace
        case = timeline.find_case(workspace, id)
        entries = [entry for entry in kept_shelved(workspace) if entry.lesson.case == case.id][::-1]
        receipts: list[dict[str, int]] = [{} for _ in entries]
        report, unread, sightings = None, None, []
        try:
            with open_ledger(workspace.layout) as ledger:
                receipts = [
                    {kind: ledger.count((kind,), lesson=it.lesson.id) for kind in _RECEIPTS} for it in entries
                ]
                stored = ledger.count(("sighting",))
                sightings = kept(workspace, "sightings", stored, lambda: stored_sightings(ledger))
            report = kept_report(workspace, only_counts=True)
        except StoreError as error:  # The case and its lessons are in git, and can still be reviewed.
            unread = error.on_page
        return CaseView(
            case,
            case.is_overdue(date.today().isoformat()),
            [self._prevention(*each, report, whole) for each in zip(entries, receipts, strict=True)],
            # One outside its scope may be the defect come back in a new place.
            [it for it in reversed(sightings) if it.case == case.id or it.has_signature_of(case)],
            report.assessed_at if report else None,
            unread,
            pages_naming(workspace, case.id) if whole else None,
            [str(problem) for problem in read_case(workspace.layout, case.id)[1]],
        )

    def _prevention(
        self, entry: Entry, receipts: dict[str, int], report: Report | None, whole: bool
    ) -> Prevention:
        lesson = entry.lesson
        cells = report.of_lesson(lesson.id).cells if report else []
        outcomes = sum((cell.outcomes for cell in cells), Counter[str]())
        return Prevention(
            lesson_card(self.workspace, self.actor, entry, whole=whole),
            standing(self.workspace.shelf_of(lesson).reviews(lesson.id)[0]).decided,
            receipts,
            {outcome: outcomes[outcome] for outcome in OUTCOMES},
            [each for cell in cells for each in cell.opportunities],
        )

    def code_of(self, sightings: Sequence[Sighting]) -> Mapping[str, str | None]:
        lines = HitLines(self.workspace.layout)
        return {it.id: lines.line(it.path, it.hash, commit=it.commit) for it in sightings}

    def open(self, fields: Mapping[str, Any]) -> str:
        given = self._parsed(fields)
        given.pop("repository", None)
        return timeline.open_case(self.workspace, self.actor, **given).id

    def change(self, id: str, fields: Mapping[str, Any], seen: str) -> CaseChange:
        return decisions.change_details(self.workspace, self.actor, id, self._parsed(fields), seen=seen)

    def _parsed(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        signature = timeline.parse_signature(fields["signature"]) if fields["signature"] else None
        return {**fields, "paths": rooted(self.workspace, fields["paths"]), "signature": signature}

    def explain(self, id: str, typed: Explanation) -> CaseChange:
        return decisions.explain(self.workspace, self.actor, id, typed)

    def resolve(self, id: str, reason: str, seen: str) -> CaseChange:
        return decisions.resolve(self.workspace, self.actor, id, reason=reason, seen=seen)

    def draft(self, id: str, trigger: str, guard: Mapping[str, str]) -> tuple[str, bool]:
        written = draft_lesson(self.workspace, self.actor, id, trigger=trigger, guard=guard)
        return written.entry.lesson.id, written.changed

    def review(self, lesson: str, decision: str, seen: str, reason: str) -> list[Settled]:
        id = self.workspace.find(lesson).lesson.id
        return settle(self.workspace, self.actor, decision, [id], reason=reason, seen={id: seen})

    def add_outcome(self, lesson: str, outcome: str, given: Mapping[str, str | None]) -> str:
        return add_outcome(self.workspace, self.actor, lesson, outcome, **given).notice

    def sight(self, id: str, path: str, line: int | None, message: str) -> str:
        where = self.workspace.relative(path) if path else None
        return note_by_hand(self.workspace, case=id, path=where, line=line, message=message).notice

    def compare(self, id: str, sighting: str, *, dismiss: str | None, vouch: str | None) -> str:
        workspace, actor = self.workspace, self.actor
        return decide_recurrence(workspace, actor, id, sighting, dismiss=dismiss, vouch=vouch).notice
