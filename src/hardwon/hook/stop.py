"""At a stop, guards run on what the turn's calls wrote, so a write made through the shell is found."""

from __future__ import annotations

import json

from hardwon.agents.event import Answer
from hardwon.core.text import digest
from hardwon.hook.turn.state import Turn
from hardwon.hook.upkeep.index import current_index
from hardwon.store.layout import RECORDS
from hardwon.store.turn_log import TurnLog, visited_roots
from hardwon.sync.freshness import SOURCES
from hardwon.system.git.status import begin_status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hardwon.agents.event import Event
    from hardwon.guards.active import Hit, Verdict
    from hardwon.hook.turn.scan import Key, Scan
    from hardwon.hook.turn.work import Work
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool
    from hardwon.system.git.status import Status

TEST_SECONDS = 45.0
_MOST_LISTED = 40


def at_stop(layout: Layout, spool: Spool, event: Event) -> Answer:
    log = TurnLog(layout, event.attempt)
    notes = log.read()
    if not notes:
        if not visited_roots(event.attempt):  # Otherwise it only stands here, and worked elsewhere.
            spool.append("scan", unavailable="the work tree was not seen at the turn's start")
        return Answer()
    turn = Turn(layout.root, notes)
    at = log.now()
    answer = Answer()
    carried: dict[str, str] = {}
    if turn.calls or turn.writes:
        answer, carried = _Stop(layout, spool, event, log, turn).judge()
    elif not spool.events("scan", since="baseline"):
        spool.append("scan", since=turn.begun["since"], head=turn.begun["head"], files=0)
    log.add({"kind": "stopped", "at": at, "carried": carried, "sent_back": bool(answer.send_back)})
    return answer


class _Stop:
    def __init__(self, layout: Layout, spool: Spool, event: Event, log: TurnLog, turn: Turn) -> None:
        self.layout = layout
        self.spool = spool
        self.event = event
        self.log = log
        self.turn = turn

    def judge(self) -> tuple[Answer, dict[str, str]]:
        """The answer, and what is carried to the next stop."""
        waiting = begin_status(self.layout.root, RECORDS if self.turn.begun["without_records"] else ())
        from hardwon.hook.turn.calls import see_git
        from hardwon.hook.turn.work import in_the_tree, on_other_branches
        from hardwon.system.git.blobs import Blobs

        if self.turn.calls:
            see_git(self.layout, self.log, self.turn, own=any(call.is_running for call in self.turn.calls))
        status = waiting()
        with Blobs(self.layout.root) as blobs:
            tree = in_the_tree(self.turn, blobs, status)
            return self._judge([tree, *on_other_branches(tree, blobs)], lambda: status)

    def _judge(self, works: list[Work], status: Callable[[], Status]) -> tuple[Answer, dict[str, str]]:
        from hardwon.guards.waivers import hold_for_a_person
        from hardwon.hook.turn.scan import Scan, key_of
        from hardwon.hook.turn.scan_receipts import record_scan

        turn, tree, spool = self.turn, works[0], self.spool
        state = self._state(works)
        carrying = turn.last_stop is not None and bool(turn.last_stop["carried"])
        if not carrying and any(scan.get("state") == state for scan in spool.events("scan")[-1:]):
            return Answer(), {}  # Nothing has changed since the last stop.
        runs = [run for run in spool.events("guard-ran") if "fired" in run]
        fired = {(hit["lesson"], run.get("path", ""), hit["hash"]) for run in runs for hit in run["fired"]}
        let_through = {
            (hit["lesson"], run.get("path", ""), hit["hash"])
            for run in runs
            for hit in run["fired"]
            if not run.get("denied")
        }
        index = current_index(self.layout, self.event, tree.touched[:20], SOURCES, status)
        others = [Turn(turn.root, notes) for notes in self.log.of_others(turn.begun["at"]) if notes]
        scan = Scan(index, turn, others, let_through)
        for work in works:
            scan.judge(work)
        for path, verdict in self._tests(index, scan.changed(tree)).items():
            scan.add(path, verdict)
        hold_for_a_person(self.layout, scan.hits, by_agent=True, attempt=self.event.attempt or None)
        standing = [hit for hit in scan.hits if not hit.waived]
        news = self._news(standing, fired)[:_MOST_LISTED]
        recorded = record_scan(spool, index, scan, news, self.event.model)
        listed = [key for key in map(key_of, standing) if key in fired or key[1] in recorded]
        spool.append(
            "scan",
            state=state,
            since=turn.begun["since"],
            head=tree.tip,
            files=len(tree.touched),
            standing=listed[: 5 * _MOST_LISTED],
            sent_back=[key_of(hit) for hit in news],
            unreached=scan.one_of_each_scope(scan.unreached)[:_MOST_LISTED],
        )
        reasons = [self._objection(index, scan, news), self._protected(index, works)]
        return Answer(send_back="\n\n".join(filter(None, reasons))), scan.carried()

    def _state(self, works: list[Work]) -> str:
        """Changes when there is anything new to judge."""
        watched = [*works[0].touched, *(path for look in self.turn.looks for path in look["protected"])]
        moments = [(path, self.turn.changed_at(path)) for path in watched]
        return digest(json.dumps([self.turn.begun["at"], [work.tip for work in works], moments]))

    def _news(self, standing: list[Hit], fired: set[Key]) -> list[Hit]:
        """A warning that the agent has read is its own to weigh, and it is sent back once for any one hit."""
        from hardwon.hook.turn.scan import key_of

        if self.event.sent_back or not self.event.takes_send_back:
            return []
        known = {tuple(key) for scan in self.spool.events("scan") for key in scan.get("sent_back", ())}
        known |= {key_of(hit) for hit in standing if hit.active.guard.mode == "warn"} & fired
        news = [hit for hit in standing if key_of(hit) not in known]
        return sorted(news, key=lambda hit: hit.active.guard.mode != "block")

    def _tests(self, index: Index, changed: list[str]) -> dict[str, Verdict]:
        from hardwon.guards.active import guards_of_type

        guards = guards_of_type(index, "test")
        if not guards:
            return {}
        from hardwon.guards.test_guards import run_tests

        # A client that cannot be sent back does not wait for us either.
        seconds = TEST_SECONDS if self.event.takes_send_back else 0
        return run_tests(self.layout, index, guards, changed, seconds=seconds)

    def _objection(self, index: Index, scan: Scan, news: list[Hit]) -> str:
        if not news:
            return ""
        from hardwon.core.fence import inert
        from hardwon.delivery.objection import SENT_BACK, objection
        from hardwon.delivery.telling import record_told

        opening = SENT_BACK
        if self.layout.relative(self.event.cwd, self.layout.root) is None:
            opening += f" The paths are in {inert(self.layout.root)}."
        if branches := sorted({scan.branch_of[hit] for hit in news if hit in scan.branch_of}):
            opening += f" Look also at what you committed on {inert(', '.join(branches))}."
        manifest = objection(index, news, opening)
        record_told(self.layout, self.spool, manifest, "stop", self.event.model)
        return manifest.text

    def _protected(self, index: Index, works: list[Work]) -> str:
        globs = index.settings.get("protect.globs")
        if not globs:
            return ""
        from hardwon.hook.protection.unallowed_changes import report

        return report(self.layout, self.spool, self.event, globs, works)
