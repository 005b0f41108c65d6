"""A case, with the whole team's sightings and receipts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from hardwon.evidence.judgements import as_counted, record_outcome
from hardwon.server.jobs.assess import assess_judgement, assess_now
from hardwon.server.place import OnServer
from hardwon.server.records.senders import with_senders
from hardwon.web.local import case as local
from hardwon.web.pages.case import CaseView


class Data(OnServer, local.Data):
    def view(self, id: str, *, whole: bool) -> CaseView:
        view = super().view(id, whole=whole)
        with self._place.node.database.reading() as db:
            return replace(view, case=with_senders(db, self._place.project, view.case))

    def add_outcome(self, lesson: str, outcome: str, given: Mapping[str, str | None]) -> str:
        node, project = self._place.node, self._place.project
        assess_now(node, project)  # It tells which version the attempt met.
        with node.changing(project, self._place.caller, "case.receipt") as change:
            recorded = record_outcome(change.open(), self.actor, lesson, outcome, **given)
        assess_judgement(node, project)
        return as_counted(self.workspace, recorded).notice
