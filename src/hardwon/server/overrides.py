"""Where a page of `web/pages` answers otherwise on a server, which has no source code, history or transcripts.

Each class extends one area, and is listed in `OVERRIDES`. Playbooks differ most, and have `playbook_overrides.py`.

The server cannot read what a lesson watches. An admission takes its fingerprints from the lesson's review in
a clone, if the index job read one, or else from the push of the held commit. An organisation's lesson is
never stale.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from typing_extensions import override

from hardwon.audit.dismissals import dismissals
from hardwon.cases.timeline import find_case
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.evidence.arrival import CaughtUp
from hardwon.evidence.judgements import as_counted, judge_hit, record_outcome
from hardwon.inbox.items import Waiting, inbox
from hardwon.learn.sweep.run import survey
from hardwon.lessons import listing
from hardwon.server.jobs.assess import assess_judgement, assess_now
from hardwon.server.place import OnServer
from hardwon.server.playbook_overrides import ServerPlaybooks
from hardwon.server.records.senders import with_senders
from hardwon.store.ledger.database import open_ledger
from hardwon.web.cache import cached, lessons_state, sweep_state
from hardwon.web.pages.api import ApiArea, Json
from hardwon.web.pages.case import CaseArea, CaseView
from hardwon.web.pages.delivery import Carrier, DeliveryArea, Drift
from hardwon.web.pages.evidence import EvidenceArea
from hardwon.web.pages.health import HealthArea
from hardwon.web.pages.inbox import Card, InboxArea
from hardwon.web.pages.lessons import LessonsArea, Saved, Use
from hardwon.web.pages.profile import ProfileArea
from hardwon.web.pages.skills import SkillsArea


class ServerApi(OnServer, ApiArea):
    """The API over a project's records and pooled receipts."""

    @override
    def case(self, id: str) -> Json:
        answer = super().case(id)
        with self._place.node.database.reading() as db:
            case = with_senders(db, self._place.project, find_case(self.workspace, id))
        return answer | case.to_json()

    @override
    def assessment(self, *, run: bool) -> Json:
        if run:
            assess_now(self._place.node, self._place.project)
        return super().assessment(run=False)


class ServerCase(OnServer, CaseArea):
    """A case, with the whole team's sightings and receipts."""

    @override
    def view(self, id: str, *, whole: bool) -> CaseView:
        view = super().view(id, whole=whole)
        with self._place.node.database.reading() as db:
            return replace(view, case=with_senders(db, self._place.project, view.case))

    @override
    def add_outcome(self, lesson: str, outcome: str, given: Mapping[str, str | None]) -> str:
        node, project = self._place.node, self._place.project
        assess_now(node, project)  # It tells which version the attempt met.
        with node.changing(project, self._place.caller, "case.receipt") as change:
            recorded = record_outcome(change.open(), self.actor, lesson, outcome, **given)
        assess_judgement(node, project)
        return as_counted(self.workspace, recorded).notice


class ServerDelivery(OnServer, DeliveryArea):
    """Delivery, as far as it shows without a device's transcripts, settings and exported files."""

    @override
    def read_transcripts(self) -> CaughtUp:
        raise RefusedError("Transcripts never leave their devices.", "Run `hardwon team push` on each.")

    @override
    def carriers(self) -> Sequence[Carrier]:
        return []

    @override
    def drift(self) -> Drift:
        return Drift([])  # The page says that it is unknown.

    @override
    def mend_drift(self) -> int:
        raise RefusedError("A server writes no file of a repository.", "Run `hardwon ui` in a clone.")


class ServerEvidence(OnServer, EvidenceArea):
    """The report of a project's pooled receipts."""

    @override
    def assess(self) -> list[str]:
        return assess_now(self._place.node, self._place.project)

    @override
    def judge(self, sighting: str, *, false: bool) -> str:
        place = self._place
        with place.node.changing(place.project, place.caller, "evidence.judge") as change:
            judged = judge_hit(change.open(), self.actor, sighting, false=false)
        assess_judgement(place.node, place.project)
        return judged.notice


# For an audit's findings, where the usual suggestion names the user scope.
_SUGGESTIONS = {
    "person": "Name a role.",
    "home-path": "Use a path from the repository's root.",
}


class ServerHealth(OnServer, HealthArea):
    """An audit of the lessons' own words. It is derived from the records, so every node shows the same."""

    @override
    def last_audit(self) -> dict[str, Any]:
        return self._cached_audit() | {"is_outdated": False}

    @override
    def audit(self, *, branch: bool, noisy: bool) -> None:
        """It is always up to date."""

    @override
    def finding(self, id: str, into: str) -> dict[str, Any]:
        found = super().finding(id, into)
        return found | {
            "choices": tuple(it for it in found["choices"] if it != "rescope"),
            "suggested": found["suggested"].replace("rescope", "rewrite"),
        }

    @override
    def save_baseline(self) -> str:
        raise RefusedError(
            "A baseline covers checks of the code, which the server does not have.", "Save one in a clone."
        )

    @override
    def _settled(self, cached: dict[str, Any], lessons: set[str]) -> None:
        """The next read audits again."""

    @override
    def _cached_audit(self) -> dict[str, Any]:
        workspace = self.workspace

        def read() -> dict[str, Any]:
            report = self._audited(branch=False, noisy=False)
            for each in (*report["findings"], *report["dismissed"]):
                each["suggestion"] = _SUGGESTIONS.get(each["flag"], each["suggestion"])
            return report

        # Within a change, the revision has not moved yet.
        state = self._place.copy.revision, lessons_state(workspace), dismissals(workspace.layout)
        return cached(workspace, "audit", (state, date.today()), read)


class ServerInbox(OnServer, InboxArea):
    """The team's review queue."""

    @override
    def card(self, id: str, *, whole: bool) -> Card:
        return super().card(id, whole=True)  # There is no tree to search, so nothing has to come later.

    @override
    def replay(self, lesson: str) -> None:
        raise RefusedError("The server has no history to replay it on.", "Run `hardwon replay` in a clone.")

    @override
    def _waiting(self) -> tuple[list[Waiting], list[str]]:
        workspace = self.workspace

        def read() -> tuple[list[Waiting], list[str]]:
            swept = survey(workspace)  # Reading the queue writes no proposal.
            notes = {
                "The sweep has {:,} more to write, which the next assessment does.": swept.plan.due,
                "The sweep holds back {:,} more, until some of these are decided.": swept.plan.more,
            }
            held = [note.format(count) for note, count in notes.items() if count]
            return inbox(workspace, swept), [*swept.warnings, *held]

        return cached(workspace, "inbox", sweep_state(workspace), read)


class ServerLessons(OnServer, LessonsArea):
    """A team's lessons. The folder tree comes from what they name, since the files are not here."""

    @override
    def scopes(self) -> Sequence[str]:
        return self.writable_scopes()

    @override
    def update(self, current: Lesson, fields: Mapping[str, Any], scope: str) -> Saved:
        """A move makes a new record, which began on the server. So its author must say who had sent it."""
        workspace = self.workspace
        moves = workspace.shelf(workspace.scope_named(scope)) != workspace.shelf(current.scope)
        if moves and (came := self._place.how_it_came(current)):
            fields = {**fields, "author": f"{current.author or 'Someone'} ({came})"}
        return super().update(current, fields, scope)

    @override
    def use(self, ids: Sequence[str]) -> Use:
        """Until a device has shared an attempt, a zero would say nothing about the lesson."""
        with open_ledger(self.workspace.layout) as ledger:
            is_shared = bool(ledger.events(("attempt", "delivered", "used"), newest=1))
        return super().use(ids) if is_shared else Use({})

    @override
    def _is_there(self, path: str) -> bool:
        return super()._is_there(path) or listing.cites_a_file_within(self.workspace.index, path)

    @override
    def _is_folder(self, path: str) -> bool:
        return super()._is_folder(path) or listing.names_below(self.workspace.index, path)


class ServerProfile(OnServer, ProfileArea):
    """The environment that an admin edits. What a scan finds, and what is trusted, is each device's own."""

    @override
    def profile(self) -> dict[str, Any]:
        found = super().profile()
        return found | {
            "protected": [each | {"files": None} for each in found["protected"]],
            "recipe": found["recipe"] and found["recipe"] | {"trusted": None},
        }

    @override
    def scan(self) -> None:
        raise RefusedError("The server has no source code to scan.", "Scan in a clone.")

    @override
    def to_trust(self) -> dict[str, Any]:
        return {"commands": {}, "seen": ""}

    @override
    def trust(self, seen: str) -> list[str]:
        raise RefusedError(
            "The server runs no command, so it trusts none.", "Run `hardwon trust` on a device."
        )


class ServerSkills(OnServer, SkillsArea):
    """A team's skills. The repo-map is each device's own."""

    @property
    @override
    def reach_method(self) -> str:
        return super().reach_method.replace("seen on this device", "that the team's devices have shared")

    @override
    def scopes(self) -> Sequence[str]:
        return self.writable_scopes()

    @override
    def build_map(self) -> str:
        raise RefusedError("The server has no source code to map.", "Each device builds its own repo-map.")

    @override
    def _read(self, path: str) -> str:
        if path.partition("/")[0].lower() == ".git" or not self.workspace.exists(path):
            raise HardwonError(
                f"The server has no `{path}`: it holds only instruction files and library pages.",
                "Paste the text.",
            )
        return super()._read(path)


OVERRIDES = (
    ServerApi,
    ServerCase,
    ServerDelivery,
    ServerEvidence,
    ServerHealth,
    ServerInbox,
    ServerLessons,
    ServerPlaybooks,
    ServerProfile,
    ServerSkills,
)
