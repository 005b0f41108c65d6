"""At a stop, guards run on what the turn's calls wrote, so a write made through the shell is found.

The agent is sent back once for any one hit. What a stop has no time to judge is carried to the next.
"""

from __future__ import annotations

from hardwon.agents.event import Answer
from hardwon.core import quick_json
from hardwon.core.text import digest
from hardwon.hook.turn.state import Turn
from hardwon.hook.upkeep.index import current_index
from hardwon.store.duty_log import DutyLog
from hardwon.store.layout import FOLDER, RECORDS
from hardwon.store.turn_log import TurnLog, visited_roots
from hardwon.sync.freshness import QUICK, SOURCES
from hardwon.system.git.status import begin_status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.guards.active import Hit, Verdict
    from hardwon.hook.turn.scan import Key, Scan
    from hardwon.hook.turn.work import Work
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool

TEST_SECONDS = 45.0
_MOST_LISTED = 40
_MOST_PATHS_CHECKED = 20  # For a change of the instruction files above them.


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
        stop = _Stop(layout, spool, event, log, turn)
        reasons = [stop.judge(), stop.judge_duties()]
        answer.send_back = "\n\n".join(filter(None, reasons))
        carried = stop.carried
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
        self.carried: dict[str, str] = {}  # What `judge` leaves to the next stop.
        self._works: list[Work] = []
        self._index: Index | None = None

    def judge(self) -> str:
        """Why the agent must go on, or nothing."""
        left_out = RECORDS if self.turn.begun["without_records"] else ()
        wait_for_status = begin_status(self.layout.root, left_out)
        # These load while git works.
        from hardwon.hook.turn.calls import see_git
        from hardwon.hook.turn.work import in_the_tree, on_other_branches
        from hardwon.system.git.blobs import Blobs

        if self.turn.calls:
            see_git(self.layout, self.log, self.turn, own=any(call.is_running for call in self.turn.calls))
        status = wait_for_status()
        with Blobs(self.layout.root) as blobs:
            tree = in_the_tree(self.turn, blobs, status)
            works = self._works = [tree, *on_other_branches(tree, blobs)]
            state = self._state(tree, works)
            if self._was_judged(state):
                return ""
            index = self._index = current_index(
                self.layout, self.event, tree.touched[:_MOST_PATHS_CHECKED], SOURCES, lambda: status
            )
            scan = self._scan(index, tree, works)
            news = self._record(index, scan, tree, state)
            reasons = [
                self._objection(index, scan, news),
                self._protected(index, works),
                self._unhooked(tree),
            ]
            self.carried = scan.carried()
        return "\n\n".join(filter(None, reasons))

    def judge_duties(self) -> str:
        """After `judge`, and even if no file has changed since the last stop: a command may have run."""
        if not DutyLog(self.layout, self.event.attempt).exists:
            return ""
        from hardwon.hook.duties.judging import judge_stop

        index = self._index or current_index(self.layout, self.event, [], QUICK)
        differing = {path for work in self._works for path in work.before}
        return judge_stop(self.layout, self.spool, index, self.event, differing)

    def _was_judged(self, state: str) -> bool:
        """Whether nothing has changed since the last stop, and that one left nothing over."""
        if self.turn.last_stop is not None and self.turn.last_stop["carried"]:
            return False
        scans = self.spool.events("scan")
        return bool(scans) and scans[-1].get("state") == state

    def _scan(self, index: Index, tree: Work, works: list[Work]) -> Scan:
        from hardwon.guards.waivers import hold_for_a_person
        from hardwon.hook.turn.scan import Scan

        turn = self.turn
        others = [Turn(turn.root, notes) for notes in self.log.of_others(turn.begun["at"]) if notes]
        scan = Scan(index, turn, others, self._fired_before(with_denied=False))
        for work in works:
            scan.judge(work)
        for path, verdict in self._tests(index, scan.changed(tree)).items():
            scan.add(path, verdict)
        hold_for_a_person(self.layout, scan.hits, by_agent=True, attempt=self.event.attempt or None)
        return scan

    def _fired_before(self, *, with_denied: bool) -> set[Key]:
        """The hits that the attempt has receipts for. Those of a denied call never reached a file."""
        keys: set[Key] = set()
        for run in self.spool.events("guard-ran"):
            if with_denied or not run.get("denied"):
                keys.update((hit["lesson"], run.get("path", ""), hit["hash"]) for hit in run.get("fired", ()))
        return keys

    def _record(self, index: Index, scan: Scan, tree: Work, state: str) -> list[Hit]:
        """Writes the scan's receipts, and returns the hits that the agent is sent back for."""
        from hardwon.hook.turn.scan import key_of
        from hardwon.hook.turn.scan_receipts import record_scan

        spool = self.spool
        fired = self._fired_before(with_denied=True)
        standing = [hit for hit in scan.hits if not hit.waived]
        news = self._news(standing, fired)[:_MOST_LISTED]
        recorded = record_scan(spool, index, scan, news, self.event.model)
        listed = [key_of(hit) for hit in standing if key_of(hit) in fired or hit.path in recorded]
        spool.append(
            "scan",
            state=state,
            since=self.turn.begun["since"],
            head=tree.tip,
            files=len(tree.touched),
            standing=listed[: 5 * _MOST_LISTED],
            sent_back=[key_of(hit) for hit in news],
            unreached=scan.one_of_each_scope(scan.unreached)[:_MOST_LISTED],
        )
        return news

    def _state(self, tree: Work, works: list[Work]) -> str:
        """Changes when there is anything new to judge."""
        watched = [*tree.touched, *(path for look in self.turn.looks for path in look["protected"])]
        moments = [(path, self.turn.changed_at(path)) for path in watched]
        return digest(quick_json.dumps([self.turn.begun["at"], [work.tip for work in works], moments]))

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
        globs = index.settings["protect.globs"]
        if not globs:
            return ""
        from hardwon.hook.protection.unallowed_changes import report

        return report(self.layout, self.spool, self.event, globs, works)

    def _unhooked(self, tree: Work) -> str:
        if self.event.sent_back or not self.event.takes_send_back:
            return ""
        # Every client keeps its settings in a hidden folder.
        if not any(path.startswith(".") and not path.startswith(f"{FOLDER}/") for path in tree.by_calls):
            return ""
        from hardwon.hook.protection.unhooked import report

        return report(self.layout, self.spool, tree)
