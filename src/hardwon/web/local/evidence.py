"""The report of a repository on this device."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, TextIO

from hardwon.core.errors import NotFoundError, StoreError
from hardwon.core.text import counted
from hardwon.evidence.counting.assessment import assess, assess_into
from hardwon.evidence.counting.assessment_store import open_assessed
from hardwon.evidence.export import records, write_records
from hardwon.evidence.hit_lines import HitLines
from hardwon.evidence.judgements import judge_hit
from hardwon.evidence.receipts import lesson_id
from hardwon.evidence.report import events_named, report_from
from hardwon.learn.sweep.run import run_sweep
from hardwon.store.index.entries import entries_starting
from hardwon.store.ledger.database import open_ledger
from hardwon.store.ledger.events import Fact
from hardwon.web.event_words import EventInWords, in_words
from hardwon.web.forms import PAGE_SIZE, Paged, offset
from hardwon.web.local.cache import kept, kept_report
from hardwon.web.local.place import Local
from hardwon.web.pages.evidence import EvidenceData, Figures


class Data(Local, EvidenceData):
    def figures(self, lesson: str | None, by: Sequence[str] | None) -> Figures:
        report = kept_report(self.workspace, by)
        if lesson:
            lesson = self._lesson_id(lesson)
            report = report.of_lesson(lesson)
            over_time = report.over_time
        else:
            over_time = kept(self.workspace, "days", report.assessed_at, lambda: report.over_time)
        days = {each["day"]: each["outcomes"] for each in over_time}
        return Figures(
            report.assessed_at,
            lesson,
            report.cells,
            report.lessons,
            report.unchecked,
            report.untraced,
            days,
            receipts_since=report.receipts_since,
            over_quota=report.over_quota,
        )

    def events(self, ids: Sequence[str]) -> list[EventInWords]:
        lines = HitLines(self.workspace.layout)
        return [in_words(Fact(**event), lines.line) for event in events_named(self.workspace, ids)]

    def receipts(self, kind: str, lesson: str | None, number: int) -> Paged[dict[str, Any]]:
        lesson = lesson and self._lesson_id(lesson)
        with open_ledger(self.workspace.layout) as ledger:
            total = ledger.count((kind,), lesson=lesson)
            number = max(1, min(number, -(-total // PAGE_SIZE)))
            newest = ledger.events((kind,), lesson=lesson, newest=offset(number + 1))
        rows = [asdict(event) | {"title": self._title(event.lesson)} for event in newest[offset(number) :]]
        return Paged(rows, number, total)

    def _title(self, id: str | None) -> str | None:
        entries = entries_starting(self.workspace.index, id) if id else []
        return next((entry.lesson.title for entry in entries if entry.lesson.id == id), None)

    def assess(self) -> list[str]:
        assess(self.workspace)
        swept = run_sweep(self.workspace)
        if not kept_report(self.workspace).assessed_at:
            raise StoreError("The assessment cannot be kept, as .git is read-only.", "Run `hardwon report`.")
        if drafted := len(swept.proposed) + len(swept.revised):
            return [f"The sweep put {counted(drafted, 'item')} in the inbox.", *swept.warnings]
        return swept.warnings

    def judge(self, sighting: str, *, false: bool) -> str:
        judged = judge_hit(self.workspace, self.actor, sighting, false=false)
        assess(self.workspace)
        return judged.notice

    def export(self, file: TextIO, format: str) -> None:
        with open_assessed(self.workspace.layout) as store:
            assess_into(self.workspace, store)
            with store.reading():
                write_records(file, records(report_from(self.workspace, store), store), format)

    def _lesson_id(self, given: str) -> str:
        try:
            return self.workspace.find(given).lesson.id
        except NotFoundError:  # One that is gone is looked for in the ledger, which is slower.
            return lesson_id(self.workspace, given)
