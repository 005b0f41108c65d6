"""Traces sightings through the history, and finds those that may be a resolved case come back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from hardwon.cases.records import Case
from hardwon.cases.recurrence_rule import Comparison, Introduced, compare, ruled_out, settled_by
from hardwon.cases.sighting import Sighting
from hardwon.cases.sightings import stored_sightings
from hardwon.cases.timeline import list_cases
from hardwon.core.errors import HardwonError
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace
from hardwon.system.git import blame
from hardwon.system.git.run import ask


@dataclass(frozen=True, slots=True)
class Possible:
    case: Case
    sighting: Sighting
    comparison: Comparison

    @property
    def title(self) -> str:
        where = f" at {self.sighting.place}" if self.sighting.path else ""
        return f"May have come back{where}: {self.case.title}"

    def to_json(self) -> dict[str, Any]:
        about = {"case": self.case.id, "title": self.title, "sighting": self.sighting.to_json()}
        return about | asdict(self.comparison)


def possible_recurrences(workspace: Workspace) -> list[Possible]:
    """Undecided sightings that would reopen a resolved case or link a new one. A line is listed once."""
    cases = list_cases(workspace).cases
    resolved = [case for case in cases if case.resolutions]
    if not resolved or workspace.layout.parts.source_tree is None:  # It takes the history to date a line.
        return []
    with open_ledger(workspace.layout) as ledger:
        newest_first = stored_sightings(ledger)[::-1]
    found = []
    for case in resolved:
        compared = set()
        head = case.resolutions[-1].head
        touched = blame.touched_since(workspace.layout.root, head) if head else None
        for sighting in newest_first:
            if not (sighting.case == case.id or sighting.has_signature_of(case)):
                continue
            if sighting.hash and touched is not None and sighting.path not in touched:
                continue  # Spares a blame for each of a linter's old findings.
            defect = (sighting.path, sighting.hash)
            if defect in compared or settled_by(case, sighting):
                continue
            comparison = compared_with_history(workspace, case, sighting, cases)
            if sighting.hash or comparison.decision != "no-match":
                compared.add(defect)
            if comparison.decision != "no-match":
                found.append(Possible(case, sighting, comparison))
    return found


def compared_with_history(
    workspace: Workspace, case: Case, sighting: Sighting, cases: Sequence[Case]
) -> Comparison:
    root = workspace.layout.parts.source_tree
    if root is None:
        raise HardwonError(
            "A server has no history to compare with.", "Run `hardwon case compare` in a clone."
        )
    introduced = None if ruled_out(case, sighting, cases) else _introduced(root, case, sighting)
    return compare(case, sighting, introduced, cases)


def _introduced(root: str, case: Case, sighting: Sighting) -> Introduced | None:
    """None where the history does not show on which side of the resolution the defect came."""
    resolution = case.resolutions[-1]
    moment = datetime.fromisoformat(resolution.at).timestamp()

    def dated(commit: str | None, *, is_test_run: bool = False) -> Introduced | None:
        if commit is None:
            return None
        return Introduced(commit, blame.came_after(root, commit, resolution.head, moment), is_test_run)

    seen = sighting.commit
    if sighting.path and sighting.hash:
        return dated(_commit_of_line(root, sighting, sighting.path, sighting.hash))
    if not seen or sighting.line:  # A line that could not be read cannot be dated.
        return None
    if sighting.source == "junit":  # A test fails for code in other files.
        return dated(ask(root, "rev-parse", "--verify", "--quiet", f"{seen}^{{commit}}"), is_test_run=True)
    if not sighting.path or not blame.text_at(root, seen, sighting.path):
        return None
    # With no line, the defect is no older than its file, and no newer than the file's last change.
    last = dated(blame.last_commit(root, seen, sighting.path))
    if last and not last.after_resolution:
        return last
    first = dated(blame.commit_that_created(root, seen, sighting.path))
    return first if first and first.after_resolution else None


def _commit_of_line(root: str, sighting: Sighting, path: str, hash: str) -> str | None:
    # HEAD too: the line may have been committed since it was seen.
    revisions = (sighting.commit, "HEAD") if sighting.source == "fix" else ("HEAD", sighting.commit)
    for revision in filter(None, revisions):
        if found := blame.commit_that_added(root, revision, path, hash, sighting.line or 1):
            return found
    return None
