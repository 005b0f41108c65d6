"""What a reviewer needs to trust a guard: its proof, its trial and its replay."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any

from hardwon.cases.timeline import find_case
from hardwon.core.errors import GuardError, HardwonError
from hardwon.core.lesson import Lesson
from hardwon.guards.replay.records import last_replay
from hardwon.guards.replay.run import judges_files, replay_lesson
from hardwon.learn.drafter.records import Candidate, Site
from hardwon.learn.drafter.site_proof import prove_at_sites
from hardwon.learn.fix_wording import proof_of
from hardwon.learn.trial.records import Limits, Trial
from hardwon.learn.trial.run import try_lesson
from hardwon.store.layout import Layout
from hardwon.store.workspace import Workspace
from hardwon.system.git.commits import read_commit

MOST_SIBLINGS = 100
_QUICK_SECONDS = 2.0
# Somebody waits for each card, so it reads less of the past.
_LIMITS = Limits(listed=MOST_SIBLINGS, transcripts=30, history_seconds=1, transcript_seconds=0.5)


@dataclass(slots=True)
class GuardEvidence:
    proof: str | None = None  # On the fix that it was learned from.
    siblings: tuple[Site, ...] | None = None  # In the work tree. None for a guard that judges no files.
    replay: dict[str, Any] | None = None
    problems: list[str] = field(default_factory=list)
    trial: Trial | None = None

    def to_json(self) -> dict[str, Any]:
        siblings = None if self.siblings is None else [site._asdict() for site in self.siblings]
        return {
            "proof": self.proof,
            "siblings": siblings,
            "replay": self.replay,
            "problems": self.problems,
            "trial": self.trial.to_json() if self.trial else None,
        }


class _TooSlowError(Exception):
    pass


def guard_evidence(workspace: Workspace, lesson: Lesson, *, replay: bool = False) -> GuardEvidence | None:
    """Of the guard as it is now. With `replay`, a version that has none gets one if that is quick."""
    if lesson.guard is None:
        return None
    found = GuardEvidence()
    if workspace.layout.parts.source_tree is None:  # All of it is unknown.
        return found
    try:
        found.proof = _proof(workspace, lesson)
    except HardwonError as error:
        verdict = "does not hold" if isinstance(error, GuardError) else "cannot be checked"
        found.problems.append(f"The proof on the fix {verdict}. {error.problem}")
    try:
        found.trial = try_for_card(workspace.layout, lesson)
    except HardwonError as error:
        found.problems.append(f"The tree was not searched. {error.problem}")
    else:
        found.problems += trial_problems(found.trial)
    if not judges_files(lesson.guard):
        return found
    if found.trial and found.trial.hit_count is not None:
        found.siblings = tuple(Site(hit.path or "", hit.line or 0, hit.text) for hit in found.trial.hits)
    found.replay = last_replay(workspace.layout, lesson.id, lesson.version)
    if replay and not found.replay:
        found.replay = _quick_replay(workspace, lesson)
    return found


def try_for_card(layout: Layout, lesson: Lesson) -> Trial:
    return try_lesson(layout, lesson, _LIMITS)


def trial_problems(trial: Trial) -> list[str]:
    noise = [f"Noisy: {trial.noise}"] if trial.noise else []
    return [*noise, *trial.warnings, *trial.unread]


def _proof(workspace: Workspace, lesson: Lesson) -> str | None:
    guard = lesson.guard
    assert guard
    if lesson.commit and judges_files(guard):
        _, sites = prove_at_sites(read_commit(workspace.layout.root, lesson.commit), guard, lesson.paths)
        return proof_of(Candidate(guard, lesson.paths, "", "", sites, ()))
    if lesson.case and guard.type == "test":  # Showing a lesson runs no test, so this is the record of it.
        remedy, proof = (
            find_case(workspace, lesson.case).remedy,
            proof_of(Candidate(guard, (), "", "", (), ())),
        )
        return proof if remedy and proof in (remedy.evidence or "") else None
    return None


def _quick_replay(workspace: Workspace, lesson: Lesson) -> dict[str, Any] | None:
    give_up = time.monotonic() + _QUICK_SECONDS

    def watch(done: int, total: int) -> None:
        if done < total and time.monotonic() > give_up:
            raise _TooSlowError

    try:
        return replay_lesson(workspace.layout, lesson, progress=watch).summary()
    except (_TooSlowError, HardwonError):
        return None
