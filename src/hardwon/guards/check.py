"""Runs the guards on what git shows: uncommitted or staged changes, a range, or the whole tree."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from hardwon.core.errors import HardwonError
from hardwon.core.text import source_text
from hardwon.git import changes
from hardwon.git.changes import Blobs, Change
from hardwon.git.run import listed_files
from hardwon.guards.active import ActiveGuard, Hit, Verdict, guards_in_force
from hardwon.guards.judge import MAX_FILE_BYTES, TOO_LARGE, judge, unjudged
from hardwon.guards.proof import activate
from hardwon.guards.receipts import guard_ran
from hardwon.guards.waivers import hold_for_a_person
from hardwon.store import files
from hardwon.store.spool import Spool
from hardwon.store.workspace import Workspace


@dataclass(slots=True)
class Checked:
    guards: int
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # By path, for files that a guard covers.

    @property
    def hits(self) -> list[Hit]:
        return [hit for verdict in self.verdicts.values() for hit in verdict.hits]

    @property
    def unchecked(self) -> list[tuple[str, ActiveGuard, str]]:
        """Where a guard could not look, with the cause."""
        pairs = self.verdicts.items()
        return [(path, *each) for path, verdict in pairs for each in verdict.failed + verdict.skipped]


def check(
    workspace: Workspace,
    *,
    staged: bool = False,
    base: str | None = None,
    everything: bool = False,
    lessons: Sequence[str] = (),
    by_agent: bool = False,
) -> Checked:
    """With no choice made, it judges all that differs from HEAD."""
    layout = workspace.layout
    guards = [guard_of(workspace, id) for id in lessons] or guards_in_force(workspace.index)
    checked = judge_changes(layout.root, guards, _changes(workspace, staged, base, everything))
    hold_for_a_person(layout, checked.hits, by_agent=by_agent and not (base or everything), attempt=None)
    if (staged or base) and not lessons:
        with Spool(layout, None) as spool:
            for path, verdict in checked.verdicts.items():
                spool.append(
                    "guard-ran", **guard_ran(workspace.index, "ci" if base else "commit", path, verdict)
                )
    return checked


def guard_of(workspace: Workspace, id: str) -> ActiveGuard:
    """The guard of one lesson. This is how one that is only proposed gets tried."""
    entry = workspace.find(id)
    if entry.lesson.guard is None:
        raise HardwonError(f"{entry.lesson.id} has no guard.", "Give it one with `hardwon update`.")
    if entry.status not in ("proposed", "admitted", "synced"):
        raise HardwonError(f"{entry.lesson.id} is {entry.status}.", "Name a proposed or admitted lesson.")
    return activate(entry.lesson)


def judge_changes(root: str, guards: Sequence[ActiveGuard], changed: Sequence[Change]) -> Checked:
    checked = Checked(len(guards))
    with Blobs(root) as blobs:
        for change in changed:
            covering = [active for active in guards if active.covers(change.path)]
            if covering and (verdict := _judge(root, blobs, covering, change)):
                checked.verdicts[change.path] = verdict
    return checked


def _changes(workspace: Workspace, staged: bool, base: str | None, everything: bool) -> list[Change]:
    root, git_dir = workspace.layout.root, workspace.layout.git_dir
    if staged + (base is not None) + everything > 1:
        raise HardwonError("--staged, --base and --all exclude each other.", "Choose one.")
    if everything:
        return [Change(path, None, None) for path in sorted(set(listed_files(root)))]
    if staged:
        return changes.staged(root, git_dir)
    if base is None:
        return changes.since(root, git_dir, changes.head_or_empty(root))
    old, dots, new = base.replace("...", "..").partition("..")
    if not dots:
        return changes.since(root, git_dir, changes.merge_base(root, base, "HEAD"))
    start = changes.merge_base(root, old or "HEAD", new or "HEAD")
    return changes.between(root, start, changes.commit_of(root, new or "HEAD"))


def _judge(root: str, blobs: Blobs, guards: list[ActiveGuard], change: Change) -> Verdict | None:
    """None for what no guard is about: a link, a folder, a binary file."""
    file = os.path.join(root, change.path)
    if change.after is None and (os.path.islink(file) or not os.path.isfile(file)):
        return None
    try:
        data = (
            blobs.read(change.after, MAX_FILE_BYTES)
            if change.after
            else files.read_bytes(file, MAX_FILE_BYTES)
        )
    except HardwonError as error:
        return unjudged(guards, TOO_LARGE if change.after is None else error.problem)
    except OSError as error:
        return unjudged(guards, f"the file cannot be read: {error.strerror}")
    if data is None:
        return unjudged(guards, TOO_LARGE)
    after = source_text(data)
    if after is None:
        return None
    folded = after.casefold()
    if not change.before or not any(active.could_match(folded) for active in guards):
        return judge(guards, change.path, "", after)
    return judge(
        guards, change.path, source_text(blobs.read(change.before, 2 * MAX_FILE_BYTES) or b"") or "", after
    )
