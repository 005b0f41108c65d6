"""Records `exposed` and `used` from the clients' transcripts. No text of theirs is kept."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from hardwon.agents import transcripts
from hardwon.agents.transcripts.passage import Source, UnreadableError
from hardwon.core.text import digest
from hardwon.evidence.transcript_reading import OF_AN_ATTEMPT, Reading, read
from hardwon.store.event_types import Kind, LessonReceipt
from hardwon.store.ledger.database import Ledger, Recorded, open_ledger
from hardwon.store.spool.events import Spool
from hardwon.store.workspace import Workspace
from hardwon.system import files


@dataclass(frozen=True, slots=True)
class CaughtUp:
    """Counts of the transcripts that were opened."""

    read: int = 0
    unreadable: int = 0  # Read up to a fault at most, and tried again the next time.


def catch_up(workspace: Workspace) -> CaughtUp:
    """Reads the transcripts that changed. Call it before opening the ledger."""
    with open_ledger(workspace.layout) as ledger:
        return read_transcripts(workspace, ledger)


def read_transcripts(workspace: Workspace, ledger: Ledger) -> CaughtUp:
    """As `catch_up`. If it opened any, the ledger that was given is behind."""
    layout = workspace.layout
    if not layout.parts.has_transcripts:
        return CaughtUp()
    memo = os.path.join(layout.shared, "transcripts-read.json")
    known, stamps = files.read_state(memo), {}
    changed: list[tuple[dict[str, Any], Source]] = []
    paths = transcript_paths(ledger)
    # Clients delete old transcripts, so in a long history few attempts still have one.
    readable = [id for id, named in paths.items() if id and any(path and _exists(path) for path in named)]
    for id, attempt in ledger.attempts_among(readable).items():
        with suppress(UnreadableError):
            source = transcripts.locate(attempt, paths[id])
            stamps[id] = transcripts.stamp(source)
            if not stamps[id] or stamps[id] != known.get(id):
                changed.append((attempt, source))
    if not changed:
        return CaughtUp()
    unreadable = 0
    with open_ledger(layout) as ledger:  # Again, for what was delivered until the stamps were taken.
        for attempt, source in changed:
            given = ledger.events(OF_AN_ATTEMPT, attempt=attempt["id"])
            reading = read(workspace, attempt, source, given)
            _record(workspace, attempt, reading, given)
            if reading.problem:
                del stamps[attempt["id"]]
                unreadable += 1
    with suppress(OSError):
        files.write_state(memo, stamps)
    return CaughtUp(len(changed) - unreadable, unreadable)


def transcript_paths(ledger: Ledger) -> defaultdict[str | None, list[str]]:
    """All that were ever named for each attempt, oldest first."""
    paths: defaultdict[str | None, list[str]] = defaultdict(list)
    for attempt, path in ledger.ever_said("transcript"):
        paths[attempt].append(path if isinstance(path, str) else "")
    return paths


def _exists(path: str) -> bool:
    try:
        return os.access(path, os.F_OK)  # Unlike `isfile`, it raises and catches nothing for a missing file.
    except ValueError:
        return False


def _newly_exposed(reading: Reading, given: Sequence[Recorded]) -> dict[str, list[Recorded]]:
    """For each manifest that arrived, its `delivered` receipts that have no `exposed` one yet."""
    noted = {(event.data.get("manifest"), event.lesson) for event in given if event.kind == "exposed"}
    found: defaultdict[str, list[Recorded]] = defaultdict(list)
    for event in given:
        manifest = event.data.get("manifest", "")
        if (
            event.kind == "delivered"
            and manifest in reading.arrived
            and (manifest, event.lesson) not in noted
        ):
            noted.add((manifest, event.lesson))
            found[manifest].append(event)
    return found


def _named(delivered: Recorded) -> LessonReceipt:
    named: LessonReceipt = {}
    if delivered.lesson is not None:
        named["lesson"] = delivered.lesson
    if delivered.version is not None:
        named["version"] = delivered.version
    if "form" in delivered.data:
        named["form"] = delivered.data["form"]
    return named


def _record(
    workspace: Workspace, attempt: Mapping[str, Any], reading: Reading, given: Sequence[Recorded]
) -> None:
    """Ids follow from the facts, so two readers at once add one row."""

    def id_of(kind: Kind, key: object) -> str:
        return digest(ascii([kind, attempt["id"], key]), 24)

    recorded = {event.id for event in given}
    exposed = _newly_exposed(reading, given)
    used = [lesson for lesson in reading.cited if id_of("used", lesson) not in recorded]
    facts = {name: value for name, value in reading.facts.items() if not attempt.get(name)}
    if not (exposed or used or facts):
        return
    with Spool(workspace.layout, attempt["id"], timeout=0) as spool:
        for manifest, receipts in exposed.items():
            spool.append(
                "exposed",
                id=id_of("exposed", (manifest, [receipt.lesson for receipt in receipts])),
                at=reading.arrived[manifest],
                lessons=[_named(receipt) for receipt in receipts],
                channel=receipts[0].data.get("channel"),
                manifest=receipts[0].data.get("manifest"),
                occasion=receipts[0].data.get("occasion"),
            )
        for lesson in used:
            at, version = reading.cited[lesson]
            spool.append("used", id=id_of("used", lesson), at=at, lesson=lesson, version=version)
        if facts:
            spool.append(
                "attempt",
                id=id_of("attempt", sorted(facts.items())),
                at=attempt["started"],
                model=facts.get("model"),
                agent_version=facts.get("agent_version"),
            )
