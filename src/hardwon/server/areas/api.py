"""The API over a project's records and pooled receipts."""

from __future__ import annotations

from hardwon.cases.timeline import find_case
from hardwon.server.jobs.assess import assess_now
from hardwon.server.place import OnServer
from hardwon.server.records.senders import with_senders
from hardwon.web.local import api as local
from hardwon.web.pages.api import Json


class Data(OnServer, local.Data):
    def case(self, id: str) -> Json:
        answer = super().case(id)
        with self._place.node.database.reading() as db:
            case = with_senders(db, self._place.project, find_case(self.workspace, id))
        return answer | case.to_json()

    def assessment(self, *, run: bool) -> Json:
        if run:
            assess_now(self._place.node, self._place.project)
        return super().assessment(run=False)
