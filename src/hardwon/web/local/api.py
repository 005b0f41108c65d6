"""The API's answers are those of the commands' --json."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hardwon.cases.timeline import list_cases
from hardwon.delivery.preview import preview
from hardwon.delivery.recorded import told_to
from hardwon.evidence.case_outcome import case_file
from hardwon.evidence.counting.assessment import assess
from hardwon.evidence.counting.assessment_store import open_assessed
from hardwon.evidence.receipts import lesson_id
from hardwon.evidence.report import report
from hardwon.inbox.lesson_details import dossier
from hardwon.learn.sweep.run import run_sweep
from hardwon.lessons import authoring
from hardwon.lessons.catalogue import list_lessons
from hardwon.library.pages import pages_naming
from hardwon.search.near import near
from hardwon.search.ranking import search
from hardwon.store.index import entries
from hardwon.web.local.place import Local
from hardwon.web.pages.api import ApiData, Filters, Json

_NOT_THE_CALLERS = ("id", "author", "attempt", "branch", "created")


class Data(Local, ApiData):
    def lessons(self, filters: Filters, offset: int, limit: int) -> Json:
        found = list_lessons(self.workspace, entries.Filters(**filters))
        shown = [entry.to_json() for entry in found[offset : offset + limit]]
        return {"lessons": shown, "total": len(found), "warnings": self._place.problems()}

    def lesson(self, id: str) -> Json:
        return dossier(self.workspace, id).to_json()

    def propose(self, fields: Json) -> Json:
        given = {name: value for name, value in fields.items() if name not in _NOT_THE_CALLERS}
        return authoring.add(self.workspace, self.actor, given).entry.to_json()

    def near(self, paths: Sequence[str]) -> Json:
        found = near(self.workspace, [self.workspace.relative(path) for path in paths])
        return {"lessons": [each.entry.to_json() | {"why": each.why} for each in found]}

    def search(self, query: str, filters: Filters, limit: int) -> Json:
        found = search(self.workspace, query, filters=entries.Filters(**filters), limit=limit)
        lessons = [entry.to_json() for entry in found.entries]
        return {"lessons": lessons, "by_meaning": found.by_meaning, "notice": found.notice}

    def cases(self, states: Sequence[str], offset: int, limit: int) -> Json:
        listed = list_cases(self.workspace, states=states).to_json()
        cases = listed["cases"]
        return {"cases": cases[offset : offset + limit], "total": len(cases), "warnings": listed["warnings"]}

    def case(self, id: str) -> Json:
        file = case_file(self.workspace, id)
        return file.to_json() | {"pages": pages_naming(self.workspace, file.case.id)}

    def preview(self, **occasion: Any) -> Json:
        return preview(self.workspace, **occasion).to_json()

    def told(self, attempt: str) -> Json:
        return told_to(self.workspace.layout, attempt).to_json()

    def assessment(self, *, run: bool) -> Json:
        if run:
            assess(self.workspace)
            run_sweep(self.workspace)
        with open_assessed(self.workspace.layout) as store:
            return {"assessed_at": store.get("at")}

    def report(self, by: Sequence[str], lesson: str | None) -> Json:
        found = report(self.workspace, by=by or None)
        return (found.of_lesson(lesson_id(self.workspace, lesson)) if lesson else found).to_json()
