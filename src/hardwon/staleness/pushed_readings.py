"""A server has no code to take fingerprints of, so a push says how its lessons' watches read at its commit."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping

from hardwon.core.lesson import Lesson
from hardwon.core.review import PUSHED_AT
from hardwon.core.text import digest
from hardwon.staleness.watches import ABSENT, VersionWatch, parse
from hardwon.store.layout import FOLDER, Layout
from hardwon.system import files
from hardwon.system.git.snapshots import Snapshots

RECORD = f"{FOLDER}/readings.json"  # Only a server's working copy has it.
READING = r"^[0-9a-f]{16}$"  # No reviewer sees one, and it is signed, so it must not be able to hold words.


def readings_at(root: str, commit: str, watches: Iterable[str]) -> dict[str, str]:
    """A watch that names nothing at that commit is left out."""
    readings = {}
    with Snapshots(root) as snapshots:
        for written in sorted(set(watches)):
            watch = parse(written)
            if (reading := watch.read(snapshots, commit)) != ABSENT:
                readings[written] = digest(reading, 16) if isinstance(watch, VersionWatch) else reading
    return readings


def record_of(commit: str, readings: Mapping[str, str]) -> dict[str, str]:
    """The file that keeps them, by its path."""
    return {RECORD: json.dumps({"commit": commit, "readings": readings})} if readings else {}


def fingerprints_on_server(layout: Layout, lesson: Lesson, earlier: Mapping[str, str]) -> dict[str, str]:
    """What a review in a clone took stays: only a clone can see why it would be stale."""
    pushed = files.read_state(os.path.join(layout.root, RECORD))
    known = {it: pushed["readings"][it] for it in lesson.watch if it in pushed.get("readings", ())}
    were_seen = PUSHED_AT not in earlier and any(it in earlier for it in lesson.watch)
    if were_seen or not known or lesson.scope == "org":
        return dict(earlier)
    return {PUSHED_AT: pushed["commit"]} | known
