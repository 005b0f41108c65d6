"""Proposes guards for the edits that history made more than once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import islice
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.core.guard import Guard
from hardwon.guards.active import ActiveGuard
from hardwon.guards.siblings import TreeSearch
from hardwon.learn.drafter.gates import Fix, Usage
from hardwon.learn.drafter.records import Candidate, Edit, Reach
from hardwon.learn.drafter.site_proof import prove_at_sites, ready, sites_of
from hardwon.learn.drafter.vocabulary import GENERAL
from hardwon.learn.fix import candidate_json
from hardwon.learn.fix_wording import lesson_text
from hardwon.learn.scan_history import Made, repeated_edits
from hardwon.lessons import authoring
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace
from hardwon.system.git.commits import Commit, read_commit
from hardwon.system.git.history import Progress, newest_commits

COMMITS = 10_000
LIMIT = 5
_MOST_SIBLINGS = 10
_EDITS_TRIED = 60
_ENOUGH_SIGNS = 2
_ONE_PIECE_OF_WORK = timedelta(days=3)


@dataclass(frozen=True, slots=True)
class Found:
    candidate: Candidate
    fix: Commit  # The newest that made the edit.
    commits: tuple[str, ...]
    id: str | None = None  # The lesson that this scan wrote.
    known: str | None = None  # The lesson that has this guard already.

    def to_json(self) -> dict[str, Any]:
        about = {"id": self.id, "known": self.known, "commits": list(self.commits)}
        return about | candidate_json(self.candidate)


@dataclass(frozen=True, slots=True)
class Scanned:
    commits: int
    found: list[Found]  # Best first.
    history_ends: str | None

    @property
    def ids(self) -> list[str]:
        return [each.id for each in self.found if each.id]

    def to_json(self) -> dict[str, Any]:
        candidates = [each.to_json() for each in self.found]
        return {"ids": self.ids, "commits": self.commits, "candidates": candidates} | {
            "history_ends": self.history_ends
        }


def scan(
    workspace: Workspace,
    actor: Actor,
    *,
    limit: int = LIMIT,
    commits: int = COMMITS,
    dry_run: bool = False,
    reading: Progress | None = None,
    comparing: Progress | None = None,
) -> Scanned:
    """A guard that a lesson has already, even a rejected one, keeps its place among the best and is not written."""
    root = workspace.layout.root
    span = newest_commits(root, commits)
    repeated = repeated_edits(root, span.commits, reading, comparing)
    with TreeSearch(root, span.head) as search:
        best = list(islice(_offers(root, repeated, search), limit))
    lessons = [entry.lesson for entry in shelved_entries(workspace.index)]
    found = []
    for each in best:
        pattern = each.candidate.guard.pattern
        alike = (
            it for it in lessons if it.commit in each.commits or (it.guard and it.guard.pattern == pattern)
        )
        if known := next(alike, None):
            each = replace(each, known=known.id)
        elif not dry_run:
            each = replace(each, id=_propose(workspace, actor, each))
        found.append(each)
    return Scanned(len(span.commits), found, span.ends)


def _offers(root: str, repeated: Sequence[list[Made]], search: TreeSearch) -> Iterator[Found]:
    # An edit that was also made the other way round is a choice, not a rule.
    swaps = {(_last(times[0].edit.target), _last(times[0].edit.remedy)) for times in repeated}
    ranked = sorted(repeated, key=lambda times: (-_signs(times), -times[0].edit.reach, -len(times)))
    taken: set[str] = set()
    for times in ranked[:_EDITS_TRIED]:
        edit = times[0].edit
        if taken and _signs(times) < _ENOUGH_SIGNS:
            return  # A weak one is offered only when there is nothing else.
        undone = (
            _last(edit.remedy) != _last(edit.target) and (_last(edit.remedy), _last(edit.target)) in swaps
        )
        only_there = edit.reach == Reach.PLACE or edit.incidental or edit.target in GENERAL
        if only_there or undone or taken & {edit.target, times[0].commit}:
            continue
        try:
            fix = read_commit(root, times[0].commit)
            candidate = _proved(fix, edit, search)
        except HardwonError:
            continue
        if candidate:
            taken |= {edit.target, fix.id}
            yield Found(candidate, fix, tuple(made.commit for made in times))


def _signs(times: list[Made]) -> int:
    """From 0 to 4: a subject names the edit, one calls it a fix, it was made apart in time, and over twice."""
    said = Fix.of(" ".join(made.subject for made in times), [])
    days = [date.fromisoformat(made.date) for made in times]
    is_fix = any(word.startswith(("fix", "bug", "deprecat")) for word in said.said)
    return (
        said.names(times[0].edit) + is_fix + (max(days) - min(days) > _ONE_PIECE_OF_WORK) + (len(times) > 2)
    )


def _proved(fix: Commit, edit: Edit, search: TreeSearch) -> Candidate | None:
    """The loosest form that is proved on the fix, quiet in today's tree, and still of use there."""
    for form in (form for form in edit.forms if not form.narrow):
        draft = Guard("ast", form.pattern, form.language)
        active = ready(draft, form.paths)
        if not any(search.texts(active, [_last(edit.remedy)])):
            return None
        usage, remedy = (_usage(search, active, _last(name)) for name in (edit.target, edit.remedy))
        gone = edit.shape == "swapped callee" and remedy.is_own and not usage.calls and not usage.is_own
        if gone or (edit.reach == Reach.LIBRARY and usage.is_own):
            return None
        siblings = sites_of(islice(search.hits(active, form.needles), _MOST_SIBLINGS + 1))
        if len(siblings) <= _MOST_SIBLINGS:
            guard, sites = prove_at_sites(fix, draft, form.paths, [(edit.old, edit.new)])
            authoring.checked({"text": edit.advice, "guard": guard.to_dict()}, "draft")
            return Candidate(guard, form.paths, edit.shape, edit.advice, sites, siblings)
    return None


def _usage(search: TreeSearch, active: ActiveGuard, name: str) -> Usage:
    return Usage.of(name, (text for _, text in search.texts(active, [name])))


def _propose(workspace: Workspace, actor: Actor, found: Found) -> str:
    """No case is opened: nobody has looked into these fixes, and the review is where that happens."""
    others = ", ".join(id[:10] for id in found.commits[1:4])
    fields = {
        "text": f"{lesson_text(found.fix, found.candidate)} The same edit was made in {others}.",
        "guard": found.candidate.guard.to_dict(),
        "paths": found.candidate.paths,
        "commit": found.fix.id,
        "source": f"hardwon learn --scan: made in {len(found.commits)} commits",
    }
    return authoring.add(workspace, actor, fields).entry.lesson.id


def _last(name: str) -> str:
    return name.rpartition(".")[2]
