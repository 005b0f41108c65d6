"""The open issues that a playbook accepts, safest first."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.cases.timeline import list_cases
from hardwon.core import globs
from hardwon.core.errors import HardwonError, NextAction, NotFoundError
from hardwon.core.paths import applies, folders_above
from hardwon.core.text import shorten
from hardwon.playbooks import github
from hardwon.playbooks.issue import MAX_CHARS, Issue, number_in
from hardwon.playbooks.records import Playbook, unfit
from hardwon.playbooks.runs import storage
from hardwon.playbooks.runs.readiness import obstacles_to_runs, own_arguments
from hardwon.store.workspace import Workspace
from hardwon.system.git.run import listed_files

ORDER = (
    "Safest first: by the protected paths that an issue names, then the open cases that cover a path it names, "
    "then its length."
)
_DEEPEST = 40


@dataclass(frozen=True, slots=True)
class Candidate:
    issue: Issue
    paths: list[str]
    protected: list[str]
    cases: list[str]
    obstacle: str | None  # Why this one cannot launch.

    @property
    def risk(self) -> tuple[int, ...]:
        return len(self.protected), len(self.cases), len(self.issue.text), self.issue.number


@dataclass(frozen=True, slots=True)
class Candidates:
    found: list[Candidate]
    open: int  # Before the playbook's labels and the query.
    obstacles: list[str]  # Why none can launch.

    def to_json(self) -> dict[str, Any]:
        issues = [
            {name: getattr(it.issue, name) for name in ("number", "title", "labels", "url")}
            | {"paths": it.paths, "protected": it.protected, "cases": it.cases, "length": len(it.issue.text)}
            | {
                "can_launch": not (reason := it.obstacle or next(iter(self.obstacles), None)),
                "reason": reason,
            }
            for it in self.found
        ]
        return {"issues": issues, "open": self.open, "obstacles": self.obstacles, "order": ORDER}


def issues_for(
    workspace: Workspace, playbook: Playbook, query: str = "", given: Sequence[Issue] | None = None
) -> Candidates:
    """From GitHub, unless issues are given. One that is asked for by number shows even if it is declined."""
    issues = github.open_issues(workspace.layout.root) if given is None else given
    by_number = number_in(query) is not None
    wanted = [it for it in issues if it.is_found_by(query) and (by_number or not playbook.declines(it))]
    tree, known_runs = _Tree(listed_files(workspace.layout.root)), storage.all_runs(workspace.layout)
    protected = workspace.index.settings["protect.globs"]
    open_cases = list_cases(workspace, states=("open", "investigating")).cases
    scopes = {case.id: globs.expand(case.paths) for case in open_cases}
    found = []
    for issue in wanted:
        paths = sorted(set(tree.named_in(issue.text[:MAX_CHARS])))
        cases = [id for id, scope in scopes.items() if id in issue.text or tree.touched(scope, paths)]
        obstacle = obstacle_to(playbook, issue, known_runs)
        found.append(Candidate(issue, paths, tree.touched(protected, paths), cases, obstacle))
    agent = playbook.workflow.agent
    return Candidates(
        sorted(found, key=lambda it: it.risk),
        sum(it.is_open and not it.is_pull_request for it in issues),
        [str(each) for each in obstacles_to_runs(workspace, agent, own_arguments(agent))],
    )


def find_issue(workspace: Workspace, named: str, given: Sequence[Issue] | None = None) -> Issue:
    if (number := number_in(named)) is None:
        raise HardwonError(f"`{shorten(named, 60)}` is no issue's number.", "Write it as 485 or '#485'.")
    for issue in github.one_issue(workspace.layout.root, number) if given is None else given:
        if issue.number == number:
            return issue
    raise NotFoundError(
        f"There is no issue #{number}.",
        NextAction("See `hardwon playbook issues NAME`.", page="See the playbook's issues."),
    )


def obstacle_to(playbook: Playbook, issue: Issue, known_runs: Sequence[storage.Run]) -> str | None:
    active = (run for run in known_runs if run.is_active and run.issue == issue.number)
    busy = next((f"Run {run.id} is already {run.state} for it." for run in active), None)
    return playbook.declines(issue) or unfit(issue) or busy


class _Tree:
    def __init__(self, files: Sequence[str]) -> None:
        self._below: dict[str, list[str]] = defaultdict(list)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._touches: dict[tuple[tuple[str, ...], str], bool] = {}
        for file in files:
            self._by_name[file.rpartition("/")[2]].append(file)
            for folder in folders_above(file)[:-1]:
                self._below[folder].append(file)

    def named_in(self, text: str) -> Iterator[str]:
        """Issues name a file in full, by its last parts, or at the end of a link or a traceback's path."""
        for word in set(re.findall(r"[\w./@+-]+", text.replace("\\", "/"))):
            if "/" in word or "." in word.rstrip("."):
                yield from self._meant_by([part for part in word.rstrip(".").split("/") if part.strip(".")])

    def touched(self, scope: Sequence[str], paths: Sequence[str]) -> list[str]:
        """A folder counts if a file in it does. No globs tell no issue from another, so they touch none."""
        key = tuple(scope)
        for path in paths if scope else ():
            if (key, path) not in self._touches:
                self._touches[key, path] = any(
                    applies(scope, it) for it in (path, *self._below.get(path, ()))
                )
        return [path for path in paths if self._touches.get((key, path))]

    def _meant_by(self, parts: list[str]) -> list[str]:
        if not parts or len(parts) > _DEEPEST:
            return []
        path, namesakes = "/".join(parts), self._by_name.get(parts[-1], [])
        if path in namesakes or path in self._below:
            return [path]
        if ending := [file for file in namesakes if file.endswith(f"/{path}")]:
            return ending
        if within := [file for file in namesakes if path.endswith(f"/{file}")]:
            return [max(within, key=len)]
        return [path] if "/".join(parts[:-1]) in self._below else []  # A file that is yet to be made.
