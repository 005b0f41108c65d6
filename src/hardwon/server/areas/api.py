"""The API over a project's records and pooled receipts."""

from __future__ import annotations

from hardwon.server.jobs.assess import assess_now
from hardwon.server.place import OnServer
from hardwon.web.local import api as local
from hardwon.web.pages.api import Json


class Data(OnServer, local.Data):
    def assessment(self, *, run: bool) -> Json:
        if run:
            assess_now(self._place.node, self._place.project)
        return super().assessment(run=False)
