"""What others have left uncommitted, noted before an attempt's call could change it.

This is bounded in time and in matches, though files that a command names are always noted. If a script then
changes a file that was not, it counts as unchecked.
"""

from __future__ import annotations

import os
import time

from hardwon.core.changes import line_hashes
from hardwon.core.fingerprints import UNCHANGED, unpaired
from hardwon.guards.coverage import Coverage
from hardwon.guards.judge import judge
from hardwon.guards.origins import blob_text, by_lesson, file_text
from hardwon.hook.turn.outline import outline
from hardwon.system.git.blobs import Blobs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence

    from hardwon.hook.turn.state import Turn
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.turn_log import Looked

LOOK_SECONDS = 2.0
# These bound what a turn stores.
_MOST_MATCHES = 60
_MOST_LINES = 400
_MOST_PROTECTED = 100
_MOST_HASHED_FILES = 20


def look(
    layout: Layout, index: Index, turn: Turn, dirty: Mapping[str, str | None], named: Collection[str], at: int
) -> Looked:
    """At the files that changed since the last look, and not by the attempt's calls."""
    since = turn.looks[-1]["at"] if turn.looks else 0
    wanted = {path for path in named if not turn.looks or turn.had_unknown_matches(path)}
    moments = {path: turn.changed_at(path) for path in dirty}
    own = {path for path in dirty if any(call.could_write(path, moments[path]) for call in turn.calls)}
    paths = [path for path in dirty if path not in own and (moments[path] >= since or path in wanted)]
    scripts = [call for call in turn.calls if call.git != "only" and call.end >= since]
    scripted = [path for path in own if any(call.could_write(path, moments[path]) for call in scripts)]
    # What the call names, and then what was worked on last, is likeliest to be written next.
    paths.sort(key=lambda path: (path not in named, dirty[path] is None, -moments[path]))
    note: Looked = {
        "kind": "looked",
        "at": at,
        "matches": {},
        "lines": _lines(layout, paths),
        "protected": _protected(layout, index, paths),
        "dirty": outline(paths),
        "unread": [],
        "named": [],
        "scripted": outline(scripted),
    }
    coverage = Coverage(index)
    covered = [path for path in paths if coverage.scopes(path)]
    room = _MOST_MATCHES
    give_up = time.monotonic() + LOOK_SECONDS
    with Blobs(layout.root) as blobs:
        for done, path in enumerate(covered):
            if path not in named and (room <= 0 or time.monotonic() > give_up):
                note["unread"] = outline(covered[done:])
                break
            if matches := _matches(turn, coverage, blobs, path, dirty[path]):
                note["matches"][path] = matches
                room -= sum(map(len, matches.values()))
    if note["unread"] or turn.looks:
        note["named"] = sorted(wanted)
    return note


def _matches(
    turn: Turn, coverage: Coverage, blobs: Blobs, path: str, blob: str | None
) -> dict[str, list[str]]:
    """Those that HEAD does not have, that the attempt did not write, and that no earlier look saw."""
    text = file_text(os.path.join(turn.root, path))
    guards = coverage.guards(path, text)
    if not guards:
        return {}
    hits = judge(guards, path, lambda: blob_text(blobs, blob), text).hits
    seen = turn.uncommitted.get(path, {})
    matches = {}
    for lesson, found in by_lesson(hit for hit in hits if not turn.wrote_match(path, hit.text)).items():
        if unseen := unpaired(found, seen.get(lesson, ()), UNCHANGED)[0]:
            matches[lesson] = unseen
    return matches


def _lines(layout: Layout, paths: Sequence[str]) -> dict[str, str]:
    hashes = {}
    room = _MOST_LINES
    for path in paths[:_MOST_HASHED_FILES]:
        text = file_text(os.path.join(layout.root, path))
        if text.count("\n") < room:
            room -= text.count("\n") + 1
            hashes[path] = line_hashes(text)
    return hashes


def _protected(layout: Layout, index: Index, paths: Sequence[str]) -> dict[str, str]:
    globs = index.settings["protect.globs"]
    if not globs:
        return {}
    from hardwon.guards.allowances import fingerprint
    from hardwon.guards.paths import is_protected

    protected = [path for path in paths if is_protected(globs, path)]
    return {path: fingerprint(layout, path) for path in protected[:_MOST_PROTECTED]}
