"""Whether a guard would fire on much that the team has accepted."""

from __future__ import annotations

from hardwon.core.text import counted
from hardwon.learn.trial.records import MOST_COUNTED
from hardwon.learn.trial.subject import Subject

NOISY_HITS = 20  # In the tree.
_FEWEST_COMMITS = 5
_NOISY_SHARE = 0.1  # Of the commits that it applied to.
_NOISY_SHARE_OF_A_DUTY = 0.5  # A later commit of the same branch may have done it.


def noise_of(subject: Subject) -> str | None:
    trial, guard = subject.trial, subject.guard
    if subject.judges_code and trial.hit_count and trial.hit_count >= NOISY_HITS:
        at_least = "at least " if trial.hit_count >= MOST_COUNTED else ""
        return f"It fires in {at_least}{counted(trial.hit_count, 'place')} of accepted code."
    past = trial.commits
    # A commit does not show whether a generator or a package manager changed a protected file.
    if past is None or (guard.type == "path" and not guard.new_files):
        return None
    share = _NOISY_SHARE_OF_A_DUTY if guard.is_duty else _NOISY_SHARE
    if past.fired >= _FEWEST_COMMITS and past.fired > share * past.applied:
        return f"It would have fired on {past.fired:,} of the {past.applied:,} accepted commits that it applies to."
    return None
