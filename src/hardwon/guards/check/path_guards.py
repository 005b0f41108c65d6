"""`path` guards on a diff. It shows that a file is new, but not whether an agent or a generator wrote it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hardwon.core.errors import GuardError
from hardwon.core.paths import folders_above
from hardwon.guards import allowances
from hardwon.guards.active import ActiveGuard, Hit, Verdict
from hardwon.guards.origins import blob_text, file_text
from hardwon.guards.paths import forbids, is_watched, only_moves
from hardwon.guards.waivers import waiver_at
from hardwon.store.layout import Layout
from hardwon.system.git import committed_work
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.changes import Change

CANNOT_TELL = "a diff does not show whether an agent or a generator wrote it; only the agent's hook can tell"
_WAIVER_LINES = 10  # A waiver of a file's name stands among its first lines.


def judge_new_files(
    layout: Layout, guards: Sequence[ActiveGuard], changed: Sequence[Change], *, is_uncommitted: bool
) -> dict[str, Verdict]:
    """By path, for each new file that a guard with `new_files` looks at."""
    guards = [active for active in guards if active.guard.type == "path" and active.guard.new_files]
    verdicts: dict[str, Verdict] = {}
    with Blobs(layout.root) as blobs:
        for change in changed:
            is_new = change.before is None or change.moved_from is not None
            watching = [active for active in guards if is_new and is_watched(active.globs, change.path)]
            if watching:
                verdicts[change.path] = _judge(layout, blobs, watching, change)
    with_hits = [path for path, verdict in verdicts.items() if verdict.hits]
    if with_hits and is_uncommitted:
        # A merge, a squash or a pick brings files that somebody had named already.
        tips = (*committed_work.MERGING, *committed_work.PICKING, *committed_work.ALL_BRANCHES)
        for version in committed_work.versions_in(layout.root, tips, "HEAD", with_hits):
            verdicts[version.path].hits = []
    return verdicts


def waive_allowed(layout: Layout, hits: Sequence[Hit]) -> None:
    """A person's allowance for a file also holds at its commit, in the work tree where it was used."""
    allowed = allowances.allowed_writes(layout)
    for hit in hits:
        if hit.active.guard.type == "path" and not allowed.keys().isdisjoint(
            [hit.path, *folders_above(hit.path)]
        ):
            hit.waiver, hit.waived, hit.request = allowances.AS_WAIVER, True, None


def undecided(guards: Sequence[ActiveGuard], touched: Sequence[str]) -> list[tuple[str, ActiveGuard, str]]:
    """For each guard against any write, the first changed file that it is about, and why that is no hit."""
    found = []
    for active in guards:
        if active.guard.type != "path" or active.guard.new_files:
            continue
        path = next((path for path in sorted(touched) if _may_forbid(active, path)), None)
        if path is not None:
            found.append((path, active, CANNOT_TELL))
    return found


def _may_forbid(active: ActiveGuard, path: str) -> bool:
    try:
        return active.could_match(path.casefold()) and forbids(active, path)
    except GuardError:
        return True


def _judge(layout: Layout, blobs: Blobs, guards: Sequence[ActiveGuard], change: Change) -> Verdict:
    verdict = Verdict()
    for active in guards:
        try:
            if forbids(active, change.path) and not only_moves(active, change.moved_from, change.path):
                verdict.hits.append(
                    Hit(active, change.path, 1, change.path, _waiver(layout, blobs, active, change))
                )
        except GuardError as error:
            verdict.failed.append((active, error.problem))
    return verdict


def _waiver(layout: Layout, blobs: Blobs, active: ActiveGuard, change: Change) -> str | None:
    text = (
        blob_text(blobs, change.after) if change.after else file_text(os.path.join(layout.root, change.path))
    )
    lines = text.split("\n", _WAIVER_LINES)[:_WAIVER_LINES]
    return next(filter(None, (waiver_at(lines, number, active) for number in range(len(lines)))), None)
