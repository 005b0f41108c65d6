"""Records `exposed` and `used` from the clients' transcripts. No text of theirs is kept."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from hardwon.agents import transcripts
from hardwon.agents.transcripts.passage import Source, UnreadableError
from hardwon.core.text import digest
from hardwon.evidence.transcript_reading import OF_AN_ATTEMPT, Reading, read
from hardwon.store.ledger.database import Ledger, Recorded, open_ledger
from hardwon.store.spool.events import Spool
from hardwon.store.workspace import Workspace
from hardwon.system import files


def catch_up(workspace: Workspace) -> int:
    """Reads the transcripts that changed, and returns how many. Call it before opening the ledger."""
    with open_ledger(workspace.layout) as ledger:
        return read_transcripts(workspace, ledger)


def read_transcripts(workspace: Workspace, ledger: Ledger) -> int:
    """As `catch_up`. If it read any, the ledger that was given is behind."""
    layout = workspace.layout
    if not layout.parts.has_transcripts:
        return 0
    memo = os.path.join(layout.shared, "transcripts-read.json")
    known, stamps = files.read_state(memo), {}
    changed: list[tuple[dict[str, Any], Source]] = []
    paths = transcript_paths(ledger)
    # Clients delete old transcripts, so in a long history few attempts still have one.
    kept = [id for id, named in paths.items() if id and any(path and _exists(path) for path in named)]
    for id, attempt in ledger.attempts_among(kept).items():
        with suppress(UnreadableError):
            source = transcripts.locate(attempt, paths[id])
            stamps[id] = transcripts.stamp(source)
            if not stamps[id] or stamps[id] != known.get(id):
                changed.append((attempt, source))
    if not changed:
        return 0
    with open_ledger(layout) as ledger:  # Again, for what was delivered until the stamps were taken.
        for attempt, source in changed:
            given = ledger.events(OF_AN_ATTEMPT, attempt=attempt["id"])
            reading = read(workspace, attempt, source, given)
            _record(workspace, attempt, reading, given)
            if reading.problem:
                del stamps[attempt["id"]]
    with suppress(OSError):
        files.write_state(memo, stamps)
    return len(changed)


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


def _named(receipt: Recorded) -> dict[str, str]:
    named = {"lesson": receipt.lesson, "version": receipt.version, "form": receipt.data.get("form")}
    return {name: value for name, value in named.items() if value is not None}


def _record(
    workspace: Workspace, attempt: Mapping[str, Any], reading: Reading, given: Sequence[Recorded]
) -> None:
    """Ids follow from the facts, so two readers at once add one row."""
    events: dict[str, dict[str, Any]] = {}

    def note(kind: str, key: object, **fields: Any) -> None:
        events.setdefault(digest(ascii([kind, attempt["id"], key]), 24), {"kind": kind, **fields})

    for manifest, receipts in _newly_exposed(reading, given).items():
        about = {name: receipts[0].data.get(name) for name in ("channel", "manifest", "occasion")}
        lessons = [_named(receipt) for receipt in receipts]
        key = (manifest, [receipt.lesson for receipt in receipts])
        note("exposed", key, at=reading.arrived[manifest], lessons=lessons, **about)
    for lesson, (at, version) in reading.cited.items():
        note("used", lesson, at=at, lesson=lesson, version=version)
    if facts := {name: value for name, value in reading.facts.items() if not attempt.get(name)}:
        note("attempt", sorted(facts.items()), at=attempt["started"], **facts)
    recorded = {event.id for event in given}
    if new := {id: fields for id, fields in events.items() if id not in recorded}:
        with Spool(workspace.layout, attempt["id"], timeout=0) as spool:
            for id, fields in new.items():
                spool.append(**fields, id=id)
