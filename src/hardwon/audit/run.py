"""Runs the audit. It writes nothing, and calls git a fixed number of times."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace

from hardwon.audit import changed_code, coverage, dismissals, form, history, repeats
from hardwon.audit.attempts import with_attempts
from hardwon.audit.flags import KINDS, Flagged
from hardwon.audit.grouping import grouped, ungrouped
from hardwon.audit.result import Report, SinceBaseline
from hardwon.audit.subjects import Subject, subjects_of
from hardwon.audit.wording import wording_flags
from hardwon.core import globs
from hardwon.core.errors import HardwonError, NextAction
from hardwon.core.paths import applies
from hardwon.core.secrets.redact import redact
from hardwon.guards.lost_paths import forbids_its_paths, lost_paths
from hardwon.staleness.references.dead import Resolver
from hardwon.staleness.references.tree import Paths, Tree
from hardwon.store.workspace import Workspace
from hardwon.system.git import facts
from hardwon.system.git.branches import paths_changed
from hardwon.system.git.changes import merge_base

_QUIET = {flag for flag, kind in KINDS.items() if not kind.noisy}


def audit(
    workspace: Workspace, *, base: str | None = None, everything: bool = False, noisy: bool = False
) -> Report:
    """Covers what this branch touches, or everything where there is no such thing.

    `noisy` also raises, in instruction files, the flags that are seldom right there.
    """
    if base is not None and everything:
        raise HardwonError(
            "An audit covers either a branch or everything.",
            NextAction("Give --base or --all.", page="Choose one.", tool="Give `base` or `all`."),
        )
    tree = Tree(workspace.layout.root)
    subjects = subjects_of(workspace, tree)
    base, changed = (None, None) if everything else _changes(workspace, tree, base)
    chosen = subjects if changed is None else _touched(subjects, changed)
    flags = _flags(workspace, Resolver(tree, with_doubtful=noisy), subjects, chosen, changed, noisy)
    is_whole = (
        changed is None and workspace.layout.parts.source_tree is not None
    )  # Some checks need the code.
    return _report(workspace, flags, subjects, base, audited=len(chosen), is_whole=is_whole)


def audit_again(workspace: Workspace, last: Report, lessons: Set[str], *, noisy: bool) -> Report:
    """The last report, with these lessons, and those said to repeat them, audited anew. It skips all else."""
    tree = Tree(workspace.layout.root)
    subjects = subjects_of(workspace, tree)
    earlier = ungrouped([*last.findings, *last.dismissed])
    ids = {*lessons, *(each.lesson for each in earlier if each.lesson and each.other in lessons)}
    chosen = [each for each in subjects if each.lesson.id in ids]
    compared = [each for each in subjects if noisy or not each.synced]
    flags = [
        *(each for each in earlier if each.lesson not in ids),
        *_lesson_flags(workspace, Resolver(tree, with_doubtful=noisy), chosen, noisy),
        *repeats.duplicates(workspace, compared, ids),
        *repeats.copies_of_sections(chosen, subjects),
    ]
    audited = max(0, last.audited + len(subjects) - last.lessons)
    return _report(workspace, flags, subjects, last.base, audited=audited, is_whole=last.base is None)


def _report(
    workspace: Workspace,
    flags: Iterable[Flagged],
    subjects: Sequence[Subject],
    base: str | None,
    *,
    audited: int,
    is_whole: bool,
) -> Report:
    found: dict[str, Flagged] = {}
    for each in flags:
        each = replace(each, message=redact(each.message), mention=each.mention and redact(each.mention))
        found.setdefault(each.id, each)
    groups = with_attempts(workspace.layout.root, grouped(found.values(), subjects))
    found = {each.id: each for each in groups}
    reasons, baseline = dismissals.dismissals(workspace.layout), dismissals.last_baseline(workspace.layout)
    known = set(baseline["findings"]) if baseline else set()
    marked = [
        replace(each, dismissed=reasons.get(id), is_new=id not in known if baseline else None)
        for id, each in found.items()
    ]
    marked.sort(key=lambda each: (each.source_path, each.line, each.flag))
    marked.sort(key=lambda each: (each.kind.level == "note", -(each.attempts or 0)))
    findings = [each for each in marked if not each.dismissed]
    since: SinceBaseline | None = None
    if baseline:
        resolved = len(known - found.keys()) if is_whole else None
        since = {
            "at": baseline["at"],
            "lessons": baseline["lessons"],
            "new": sum(bool(each.is_new) for each in findings),
            "resolved": resolved,
        }
    return Report(
        findings,
        [each for each in marked if each.dismissed],
        base,
        audited=audited,
        lessons=len(subjects),
        unwatched=sum(each.entry.status == "admitted" and not each.lesson.watch for each in subjects),
        warnings=_unread(workspace),
        baseline=since,
    )


def _changes(workspace: Workspace, tree: Tree, base: str | None) -> tuple[str | None, set[str] | None]:
    def since(revision: str) -> set[str]:
        return paths_changed(tree.root, workspace.layout.git_dir, merge_base(tree.root, revision, "HEAD"))

    if base is not None:
        return base, since(base)
    default = tree.default_branch
    if not default or default.removeprefix("origin/") == facts.branch(tree.root):
        return None, None
    try:
        changed = since(default)
    except HardwonError:  # A shallow clone may have no commit in common with it.
        return None, None
    return (default, changed) if changed else (None, None)


def _touched(subjects: Sequence[Subject], changed: set[str]) -> list[Subject]:
    """Those that were edited, that apply to a changed file, or that cite or watch one."""
    paths = Paths(changed)
    plain = {typed: globs.expand(typed) for typed in {each.lesson.paths for each in subjects}}
    covering = {
        typed for typed, each in plain.items() if each and any(applies(each, path) for path in changed)
    }
    return [
        each
        for each in subjects
        if each.path in changed
        or each.lesson.paths in covering
        or (each.entry.rule is not None and each.entry.rule.path in changed)
        or any(paths.ending(reference.tail) for reference in each.references)
        or any(_watches(written, changed) for written in each.lesson.watch)
    ]


def _watches(written: str, changed: set[str]) -> bool:
    from hardwon.staleness.watches import parse  # It loads a parser.

    return any(map(parse(written).covers, changed))


def _flags(
    workspace: Workspace,
    resolver: Resolver,
    subjects: Sequence[Subject],
    chosen: Sequence[Subject],
    changed: set[str] | None,
    noisy: bool,
) -> Iterator[Flagged]:
    tree = resolver.tree
    yield from _lesson_flags(workspace, resolver, chosen, noisy)
    yield from coverage.growth(subjects)
    yield from (
        each
        for each in coverage.large_chains(tree, noisy=noisy)
        if changed is None or each.source_path in changed
    )

    compared = [each for each in subjects if noisy or not each.synced]
    ids = {each.lesson.id for each in chosen}
    yield from (
        each
        for each in repeats.duplicates(workspace, compared)
        if not ids.isdisjoint((each.lesson, each.other))
    )
    yield from repeats.copies_of_sections(chosen, subjects)
    # What is missing matters only to a team that keeps lessons.
    if workspace.layout.parts.source_tree is None or not compared:
        return
    if changed is not None:
        yield from coverage.Coverage(subjects, resolver).files(changed)
    else:
        yield from history.unlearned_fixes(workspace, subjects, tree)
        yield from coverage.Coverage(subjects, resolver).folders()


def _lesson_flags(
    workspace: Workspace, resolver: Resolver, chosen: Sequence[Subject], noisy: bool
) -> Iterator[Flagged]:
    """Those that each lesson earns by itself."""
    tree = resolver.tree
    for subject in chosen:
        yield from form.form_flags(subject, noisy=noisy)
        yield from wording_flags(subject, _QUIET if subject.synced and not noisy else set(KINDS), noisy=noisy)
    if workspace.layout.parts.source_tree is not None:
        yield from form.dead_reference_flags(chosen, workspace.index.meta("paths"), resolver)
        lost = lost_paths(workspace, [each.entry for each in chosen])
        yield from form.outdated_guards(chosen, lost)
        others = [it for it in chosen if it.lesson.id not in lost and not forbids_its_paths(it.lesson)]
        yield from form.empty_globs(others, tree)
        yield from history.from_unmerged_branches(chosen, tree)
        yield from form.wrong_versions(chosen, tree)
        yield from changed_code.flags(
            workspace, [each for each in chosen if noisy or not each.synced], resolver
        )
    yield from repeats.repeated_docs(workspace, [each for each in chosen if noisy or not each.synced], tree)


def _unread(workspace: Workspace) -> list[str]:
    index = workspace.index
    skipped = [f"{path} was not read. {why}" for path, why in index.meta("skipped").items()]
    return [*skipped, *filter(None, [index.summary["truncated"]]), *index.meta("problems")]
