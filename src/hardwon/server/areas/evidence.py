"""The report of a project's pooled receipts."""

from __future__ import annotations

from hardwon.evidence.judgements import judge_hit
from hardwon.server.jobs.assess import assess_judgement, assess_now
from hardwon.server.place import OnServer
from hardwon.web.local import evidence as local


class Data(OnServer, local.Data):
    def assess(self) -> list[str]:
        return assess_now(self._place.node, self._place.project)

    def judge(self, sighting: str, *, false: bool) -> str:
        place = self._place
        with place.node.changing(place.project, place.caller, "evidence.judge") as change:
            judged = judge_hit(change.open(), self.actor, sighting, false=false)
        assess_judgement(place.node, place.project)
        return judged.notice
