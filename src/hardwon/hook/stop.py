"""At a stop, guards run on all that the turn changed, so a write made through the shell is found."""

from __future__ import annotations

import json
import time

from hardwon.agents.event import Answer
from hardwon.capture.freshness import SOURCES
from hardwon.core.changes import added_hashes, line_hash
from hardwon.core.errors import HardwonError
from hardwon.core.joined_hashes import split_hashes
from hardwon.core.text import digest
from hardwon.guards.active import Verdict, guards_of_type, guards_on
from hardwon.guards.judge import judge, unjudged
from hardwon.guards.receipts import guard_ran
from hardwon.guards.waivers import hold_for_a_person
from hardwon.hook.baseline import dirty_at
from hardwon.hook.catch_up import current_index
from hardwon.hook.turn import Turn
from hardwon.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hardwon.agents.event import Event
    from hardwon.git.status import Status
    from hardwon.guards.active import Hit
    from hardwon.store.index import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool import Spool

SCAN_SECONDS = 5.0
TEST_SECONDS = 45.0
_MOST_LISTED = 200
_MOST_HASHES = 2000

Key = tuple[str, str, str]  # Lesson, path and line hash.


def at_stop(layout: Layout, spool: Spool, event: Event, status: Callable[[], Status]) -> Answer:
    baseline = next(reversed(spool.events("baseline")), None)
    dirty = baseline and dirty_at(layout, baseline)
    if baseline is None or dirty is None:
        spool.append("scan", unavailable="the work tree was not seen at the turn's start")
        return Answer()
    turn = Turn(layout, baseline, dirty, status())
    undone = _undone(layout, turn, dirty)
    state = digest(json.dumps([baseline["id"], turn.changed, undone]))
    if any(scan.get("state") == state for scan in spool.events("scan")[-1:]):
        return Answer()  # Nothing has changed since the last stop.
    runs = [run for run in spool.events("guard-ran") if "fired" in run]
    fired = {(hit["lesson"], run.get("path", ""), hit["hash"]) for run in runs for hit in run["fired"]}
    # Where a guard fired earlier is looked at again, to tell mended from left standing.
    paths = list(dict.fromkeys([*turn.changed, *sorted(path for _, path, _ in fired if turn.differs(path))]))
    scanned = {"state": state, "since": baseline["at"], "head": turn.head, "files": len(turn.changed)}
    if not paths and not undone:
        spool.append("scan", **scanned)
        return Answer()

    index = current_index(layout, event, paths[:20], SOURCES, status)
    verdicts, unreached = _scan(layout, index, spool, turn, paths, fired)
    for path, verdict in _tests(layout, index, event, list(turn.changed)).items():
        verdicts.setdefault(path, Verdict()).add(verdict)
    hits = [hit for verdict in verdicts.values() for hit in verdict.hits]
    hold_for_a_person(layout, hits, by_agent=True, attempt=event.attempt or None)
    for path, verdict in verdicts.items():
        spool.append("guard-ran", **guard_ran(index, "stop", path, verdict), model=event.model)
    standing = [hit for hit in hits if not hit.waived]
    # A warning that the agent has read is its own to weigh, and it is sent back once for any one hit.
    known = {tuple(key) for scan in spool.events("scan") for key in scan.get("sent_back", ())}
    known |= {key for hit in standing if (key := _key(hit)) in fired and hit.active.guard.mode == "warn"}
    news = (
        []
        if event.sent_back or not event.takes_send_back
        else [hit for hit in standing if _key(hit) not in known]
    )
    spool.append(
        "scan",
        **scanned,
        standing=[_key(hit) for hit in standing[:_MOST_LISTED]],
        sent_back=[_key(hit) for hit in news],
        unreached=unreached[:_MOST_LISTED],
        unavailable=f"{len(unreached)} files were not reached in time" if unreached[_MOST_LISTED:] else None,
    )
    answer = Answer()
    if news:
        from hardwon.deliver.objection import SENT_BACK, objection
        from hardwon.deliver.telling import record_told

        manifest = objection(index, sorted(news, key=lambda hit: hit.active.guard.mode != "block"), SENT_BACK)
        record_told(layout, spool, manifest, "stop", event.model)
        answer.send_back = manifest.text
    if protected := index.settings.get("protect.globs"):
        from hardwon.hook.went_around import report

        around = report(layout, spool, event, protected, [*turn.changed, *undone], baseline["at"], dirty)
        answer.send_back = "\n\n".join(filter(None, (answer.send_back, around)))
    return answer


def _undone(layout: Layout, turn: Turn, dirty: dict[str, Any]) -> list[str]:
    """Files whose uncommitted changes the turn threw away."""
    clean = (path for path in dirty if not turn.differs(path))
    return [path for path in clean if files.stamp(f"{layout.root}/{path}") != dirty[path][0]]


def _scan(
    layout: Layout, index: Index, spool: Spool, turn: Turn, paths: list[str], fired: set[Key]
) -> tuple[dict[str, Verdict], list[str]]:
    """Verdicts by path, and the paths that the deadline left no time for."""
    from hardwon.git.blobs import Blobs

    recorded: dict[str, set[str]] = {}
    for write in spool.events("write") + spool.events("found"):
        recorded.setdefault(write["path"], set()).update(split_hashes(write.get("lines", "")))
    verdicts: dict[str, Verdict] = {}
    give_up = time.monotonic() + SCAN_SECONDS
    with Blobs(layout.root) as blobs:
        for number, path in enumerate(paths):
            if time.monotonic() > give_up:
                return verdicts, paths[number:]
            try:
                sides = None if path.startswith(".hardwon/") else turn.sides(blobs, path)
            except (HardwonError, OSError) as error:
                if guards := guards_on(index, path, None)[1]:
                    verdicts[path] = unjudged(guards, getattr(error, "problem", "the file cannot be read"))
                continue
            if sides is None:
                continue
            earlier = turn.earlier_lines(path)
            explained = earlier | recorded.get(path, set())
            if around := [each for each in added_hashes(*sides) if each not in explained]:
                # No edit of this attempt's explains these. Whether it wrote them is for the assessment to say.
                spool.append("found", path=path, lines="".join(around[:_MOST_HASHES]))
            covering, armed = guards_on(index, path, sides[1])
            if covering:
                verdict = verdicts[path] = judge(armed, path, *sides, turn.moved_from(path))
                verdict.hits = [
                    hit for hit in verdict.hits if _key(hit)[2] not in earlier or _key(hit) in fired
                ]
    return verdicts, []


def _tests(layout: Layout, index: Index, event: Event, changed: list[str]) -> dict[str, Verdict]:
    guards = guards_of_type(index, "test")
    if not guards:
        return {}
    from hardwon.guards.testing import run_tests

    # A client that cannot be sent back does not wait for us either.
    return run_tests(layout, index, guards, changed, seconds=TEST_SECONDS if event.takes_send_back else 0)


def _key(hit: Hit) -> Key:
    return hit.active.lesson, hit.path, line_hash(hit.text)
