"""One pass over the newest commits, for all the guards on trial. `replay` follows one guard through them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hardwon.core.text import source_text
from hardwon.guards.judge import MAX_FILE_BYTES, judge
from hardwon.guards.replay.sieve import CONTEXT, Sieve
from hardwon.learn.trial.excerpts import excerpt, shown
from hardwon.learn.trial.records import Budget, Limits, Past, Place
from hardwon.learn.trial.subject import Subject
from hardwon.store.layout import Layout
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.history import FileChange, Logged, newest_commits, stream
from hardwon.system.git.run import ask


def search_history(layout: Layout, subjects: Sequence[Subject], limits: Limits) -> None:
    """A commit does not show which commands were run, so it cannot judge `command` and `run` guards."""
    root = layout.root
    pasts = {each: Past() for each in subjects if each.guard.type not in ("command", "run")}
    if not pasts or not limits.commits or not ask(root, "rev-parse", "--verify", "--quiet", "HEAD"):
        return
    for subject, past in pasts.items():
        subject.trial.commits = past
    sieves = {each: Sieve(each.active) for each in pasts if each.judges_code}
    newest_first = newest_commits(root, limits.commits).commits[::-1]
    budget = Budget(limits.history_seconds)
    with Blobs(root) as blobs:
        for commit in stream(root, newest_first, context=CONTEXT):
            changes = [change for change in commit.changes() if not change.path.startswith(".hardwon/")]
            in_code = _judge_code(blobs, sieves, pasts, changes, budget)
            if budget.is_spent:
                for past in pasts.values():
                    past.ran_out_of_time = True
                return
            for subject, past in pasts.items() if commit.readable else ():
                found = in_code.get(subject) if subject.judges_code else _judge_paths(subject, changes)
                _count(subject, past, commit, found)


def _count(subject: Subject, past: Past, commit: Logged, found: list[Place] | None) -> None:
    """`found` is None if the guard had nothing to judge."""
    past.read += 1
    past.applied += found is not None
    past.fired += bool(found)
    if found and len(past.hits) < subject.limits.examples:
        past.hits.append(replace(found[0], commit=commit.id, at=commit.date))


def _judge_paths(subject: Subject, changes: list[FileChange]) -> list[Place] | None:
    paths = list(dict.fromkeys(path for change in changes for path in (change.path, change.old_path)))
    if subject.guard.type == "change":
        due = [path for path in paths if subject.in_paths(path)]
        if not due:
            return None
        return [] if any(map(subject.is_target, paths)) else [Place(shown(due[0]))]
    if subject.guard.new_files:
        paths = [it.path for it in changes if it.after and (not it.before or it.path != it.old_path)]
    if not paths:
        return None
    first = next(filter(subject.protects, paths), None)
    return [Place(shown(first))] if first else []


def _judge_code(
    blobs: Blobs,
    sieves: dict[Subject, Sieve],
    pasts: dict[Subject, Past],
    changes: list[FileChange],
    budget: Budget,
) -> dict[Subject, list[Place]]:
    """For each guard that covers a changed file, the first match that the commit added."""
    found: dict[Subject, list[Place]] = {}
    for change in changes:
        if budget.is_spent:
            break
        armed = {}
        for subject, sieve in sieves.items():
            if found.get(subject) or not change.after or not subject.active.covers(change.path):
                continue
            found[subject] = []
            if change.patch and sieve.may_add_a_match(change.path, change.patch):
                armed[subject.active] = subject
        if not armed:
            continue
        before, after = _text(blobs, change.before), _text(blobs, change.after)
        if before is None or after is None:
            continue
        for hit in judge(list(armed), change.path, before, after).standing:
            subject = armed[hit.active]
            if found[subject]:
                continue
            is_listed = len(pasts[subject].hits) < subject.limits.examples
            found[subject] = [excerpt(change.path, hit.file_lines, *hit.matches[0]) if is_listed else Place()]
    return found


def _text(blobs: Blobs, blob: str | None) -> str | None:
    data = blobs.read(blob, MAX_FILE_BYTES) if blob else b""
    return None if data is None else source_text(data) or ""
