"""Runs the guards on what git shows: uncommitted or staged changes, a range, or the whole tree."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from hardwon.core.errors import HardwonError, NextAction
from hardwon.core.text import source_text
from hardwon.guards.active import ActiveGuard, Hit, Verdict, guards_in_force
from hardwon.guards.check import path_guards
from hardwon.guards.check.duties import check_duties
from hardwon.guards.check.lost_hooks import lost_hooks
from hardwon.guards.check.weakening import Weakening, disabled_tests, weakenings
from hardwon.guards.judge import MAX_FILE_BYTES, TOO_LARGE, judge, unjudged
from hardwon.guards.origins import Origins, blob_text, file_text
from hardwon.guards.proof import activate
from hardwon.guards.receipts import guard_ran
from hardwon.guards.test_guards import run_tests
from hardwon.guards.waivers import hold_for_a_person
from hardwon.store.layout import Layout
from hardwon.store.spool.events import Spool
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.git import changes, committed_work
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.changes import Change, Span
from hardwon.system.git.run import listed_files


@dataclass(slots=True)
class Checked:
    guards: int
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # By path, for files that a guard covers.
    weakened: list[Weakening] = field(default_factory=list)
    # What a diff never shows, such as who wrote a file or what ran. That fails nothing.
    undecided: list[tuple[str, ActiveGuard, str]] = field(default_factory=list)
    changed: int = 0  # Files that were added or edited, whether or not a guard covers them.

    @property
    def hits(self) -> list[Hit]:
        return [hit for verdict in self.verdicts.values() for hit in verdict.hits]

    @property
    def unchecked(self) -> list[tuple[str, ActiveGuard, str]]:
        """Where a guard could not look, with the cause."""
        pairs = self.verdicts.items()
        unable = [(path, *each) for path, verdict in pairs for each in verdict.failed + verdict.skipped]
        return unable + self.undecided


def check(
    workspace: Workspace,
    *,
    staged: bool = False,
    base: str | None = None,
    everything: bool = False,
    only: Collection[str] | None = None,
    lessons: Sequence[str] = (),
    by_agent: bool = False,
    trusted: bool = False,
) -> Checked:
    """With no choice made, it judges all that differs from HEAD. `only` narrows `everything` to some paths."""
    layout, index = workspace.layout, workspace.index
    if staged + (base is not None) + everything > 1:
        raise HardwonError("--staged, --base and --all exclude each other.", "Choose one.")
    guards = [guard_of(workspace, id) for id in lessons] or guards_in_force(index)
    span = changes.span_of(layout.root, staged=staged, base=base)
    if everything:
        changed = [Change(path, None, None) for path in sorted(set(only or listed_files(layout.root)))]
    else:
        changed = changes.changes_in(layout.root, layout.git_dir, span)
    checked = judge_changes(layout.root, guards, changed)
    if not everything:
        _keep_new(layout, span, changed, checked, is_uncommitted=base is None)
    checked.changed = len(changed)
    _add_path_guards(layout, span, guards, changed, checked, is_uncommitted=base is None and not everything)
    _add_duties(layout, span, guards, changed, checked, staged=staged, everything=everything)
    tests = [active for active in guards if active.guard.type == "test"]
    # A deletion adds no match, but it can break a test.
    touched = changes.touched_under(layout.root, layout.git_dir, span, ".") if tests else []
    tested = run_tests(layout, index, tests, [*(it.path for it in changed), *touched], trusted=trusted)
    for path, verdict in tested.items():
        checked.verdicts.setdefault(path, Verdict()).add(verdict)
    if by_agent:  # Only what is not committed yet is taken to be the agent's.
        uncommitted = checked
        if base or everything:
            from_head = changes.span_of(layout.root)
            recent = changes.changes_in(layout.root, layout.git_dir, from_head)
            uncommitted = judge_changes(layout.root, guards, recent)
            _keep_new(layout, from_head, recent, uncommitted, is_uncommitted=True)
            _add_path_guards(layout, from_head, guards, recent, uncommitted, is_uncommitted=True)
            _add_duties(layout, from_head, guards, recent, uncommitted, staged=False, everything=False)
        hold_for_a_person(layout, uncommitted.hits, by_agent=True, attempt=None)
    hold_for_a_person(layout, checked.hits, by_agent=False, attempt=None)
    path_guards.waive_allowed(layout, checked.hits)
    if not lessons:
        deleted = {path for path in touched if not os.path.lexists(f"{layout.root}/{path}")}
        checked.weakened = weakenings(layout, span)
        checked.weakened += [Weakening("hooks", *lost) for lost in lost_hooks(layout, span).items()]
        checked.weakened += disabled_tests(layout, span, tests, deleted, index.settings["test.command"])
    if (staged or base) and not lessons:
        with Spool(layout, None) as spool:
            for path, verdict in checked.verdicts.items():
                spool.append("guard-ran", **guard_ran(index, "ci" if base else "commit", path, verdict))
    return checked


def guard_of(workspace: Workspace, id: str) -> ActiveGuard:
    """The guard of one lesson. This is how one that is only proposed gets tried."""
    entry = workspace.find(id)
    if entry.lesson.guard is None:
        raise HardwonError(
            f"{entry.lesson.id} has no guard.",
            NextAction("Give it one with `hardwon update`.", page="Edit it to give it one."),
        )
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


def _add_path_guards(
    layout: Layout,
    span: Span,
    guards: Sequence[ActiveGuard],
    changed: Sequence[Change],
    checked: Checked,
    *,
    is_uncommitted: bool,
) -> None:
    if not any(active.guard.type == "path" for active in guards):
        return
    on_new_files = path_guards.judge_new_files(layout, guards, changed, is_uncommitted=is_uncommitted)
    for path, verdict in on_new_files.items():
        checked.verdicts.setdefault(path, Verdict()).add(verdict)
    deleted = changes.deleted_in(layout.root, layout.git_dir, span)
    checked.undecided += path_guards.undecided(guards, [*(it.path for it in changed), *deleted])


def _add_duties(
    layout: Layout,
    span: Span,
    guards: Sequence[ActiveGuard],
    changed: Sequence[Change],
    checked: Checked,
    *,
    staged: bool,
    everything: bool,
) -> None:
    duties = [active for active in guards if active.guard.is_duty]
    if not duties:
        return
    touched = changes.touched_under(layout.root, layout.git_dir, span, ".")
    found = check_duties(layout, duties, changed, touched, staged=staged, everything=everything)
    checked.undecided += found.undecided
    for path, verdict in found.verdicts.items():
        checked.verdicts.setdefault(path, Verdict()).add(verdict)


def _keep_new(
    layout: Layout, span: Span, changed: Sequence[Change], checked: Checked, *, is_uncommitted: bool
) -> None:
    """Drops the hits that only moved and, from uncommitted work, those that another commit holds already."""
    with_hits = {path: verdict for path, verdict in checked.verdicts.items() if verdict.hits}
    if not with_hits:
        return
    root = layout.root
    deleted = changes.deleted_in(root, layout.git_dir, span)
    renamed = {change.moved_from for change in changed}
    before = {path: blob for path, blob in deleted.items() if path not in renamed}
    before |= {change.path: change.before for change in changed}
    after = {change.path: change.after for change in changed}
    with Blobs(root) as blobs:

        def now(path: str) -> str:
            if path not in after:
                return ""
            return blob_text(blobs, after[path]) if after[path] else file_text(os.path.join(root, path))

        origins = Origins(blobs, before, now)
        if is_uncommitted:
            origins.taken_in = committed_work.versions_in(root, committed_work.MERGING, "HEAD")
            origins.elsewhere = committed_work.versions_in(
                root, (*committed_work.PICKING, *committed_work.ALL_BRANCHES), "HEAD", with_hits
            )
            merged = {version.commit for version in origins.taken_in}
            origins.elsewhere = [version for version in origins.elsewhere if version.commit not in merged]
        origins.keep_new(with_hits.values())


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
    before = source_text(blobs.read(change.before, 2 * MAX_FILE_BYTES) or b"") or ""
    return judge(guards, change.path, before, after, change.moved_from)


@dataclass(frozen=True, slots=True)
class PreCommitChoice:
    staged: bool = False
    base: str | None = None
    whole_files: frozenset[str] | None = None


def pre_commit_choice(
    layout: Layout, named: Sequence[str], environment: Mapping[str, str]
) -> PreCommitChoice:
    """What the pre-commit framework wants checked. It passes files, and tells the rest by its environment.

    `named` are from the root, where the framework runs its hooks.
    """
    old, new = environment.get("PRE_COMMIT_FROM_REF"), environment.get("PRE_COMMIT_TO_REF")
    if old and new:
        return PreCommitChoice(base=f"{old}..{new}")
    if environment.get("GIT_INDEX_FILE"):  # Git sets it for the hooks of a commit.
        return PreCommitChoice(staged=True)
    staged = changes.touched_under(
        layout.root, layout.git_dir, changes.span_of(layout.root, staged=True), "."
    )
    if set(named) <= set(staged):  # A plain `pre-commit run`.
        return PreCommitChoice(staged=True)
    return PreCommitChoice(whole_files=frozenset(named))  # With --all-files or --files.
