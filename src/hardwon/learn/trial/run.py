"""Tries many drafts at once. Each gets an answer, whatever is wrong with the others."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence

from hardwon.core.errors import HardwonError
from hardwon.core.guard import OPTIONS, TYPES
from hardwon.core.lesson import Lesson
from hardwon.core.lesson_fields import lesson_from
from hardwon.core.secrets.records import without_secrets
from hardwon.guards.diagnosis import prove_or_explain
from hardwon.learn.drafter.site_proof import prove_at_sites
from hardwon.learn.trial.examples import further_failures
from hardwon.learn.trial.excerpts import shown
from hardwon.learn.trial.history import search_history
from hardwon.learn.trial.noise import noise_of
from hardwon.learn.trial.records import Limits, Trial
from hardwon.learn.trial.subject import Subject
from hardwon.learn.trial.transcripts import search_transcripts
from hardwon.learn.trial.tree import search_tree
from hardwon.store.layout import Layout
from hardwon.store.workspace import Workspace
from hardwon.system.git.commits import read_commit

# Gives the fields that a draft would be proposed with, or raises.
Complete = Callable[[Mapping[str, object]], Mapping[str, object]]

LIMITS = Limits()
_SOURCES = {"the tree": search_tree, "the history": search_history, "the transcripts": search_transcripts}
_GUARD_KEYS = (*TYPES, *OPTIONS, "language", "bad", "good", "mode", "also_bad", "also_good")


def try_drafts(
    workspace: Workspace, drafts: Sequence[Mapping[str, object]], limits: Limits = LIMITS
) -> list[Trial]:
    """One trial for each draft, in order. A draft is a lesson's fields, as for `import`."""
    return _try_numbered(workspace.layout, list(enumerate(drafts, 1)), limits)


def try_lines(layout: Layout, text: str, limits: Limits = LIMITS, complete: Complete = dict) -> list[Trial]:
    """One trial for each line of JSON Lines that is not blank."""
    lines = enumerate(text.split("\n"), 1)
    drafts = [(number, _parsed(line, complete)) for number, line in lines if line.strip()]
    return _try_numbered(layout, drafts, limits)


def try_lesson(layout: Layout, lesson: Lesson, limits: Limits = LIMITS) -> Trial:
    """For a lesson whose examples have held already."""
    assert lesson.guard
    trial = Trial(type=lesson.guard.type)
    if lesson.guard.type != "test":
        _search(layout, [Subject(lesson, trial, limits)], limits)
    return trial


def _parsed(line: str, complete: Complete) -> object:
    """The error itself stands for a line that is wrong."""
    try:
        draft = json.loads(line)
        return complete(draft) if isinstance(draft, dict) else draft
    except HardwonError as error:
        return error
    except json.JSONDecodeError as error:
        advice = "Give one draft a line. In a JSON string, write each backslash twice."
        return HardwonError(f"The line is no JSON, at column {error.colno}: {error.msg}.", advice)
    except (ValueError, RecursionError):
        return None


def _try_numbered(layout: Layout, drafts: Sequence[tuple[int, object]], limits: Limits) -> list[Trial]:
    trials, subjects = [], []
    for number, draft in drafts:
        trial = Trial(line=number)
        trials.append(trial)
        try:
            subject = _examined(layout, draft, trial, limits)
        except HardwonError as error:
            trial.problem = str(error)
        except RecursionError:
            trial.problem = "The draft nests too deeply. Flatten it."
        else:
            subjects += [subject] if subject else []
        trial.problem = trial.problem and shown(trial.problem)
    _search(layout, subjects, limits)
    return trials


def _examined(layout: Layout, draft: object, trial: Trial, limits: Limits) -> Subject | None:
    """Tries the examples. None if there is no guard to search with."""
    if isinstance(draft, HardwonError):
        raise draft
    if not isinstance(draft, Mapping):
        raise HardwonError(
            "The line is no JSON object.", 'Give one draft a line: {"text": ..., "guard": ...}.'
        )
    trial.rule = shown(draft["rule"]) if isinstance(draft.get("rule"), str) else None
    if draft.get("declined") and not draft.get("guard"):
        trial.declined = True
        trial.repeats = bool(draft.get("repeats"))
        return None
    lesson = without_secrets(lesson_from(draft, id=f"draft-{trial.line}"))
    guard = lesson.guard
    if guard is None:
        trial.is_advice = True
        trial.warnings.append("It has no guard, so there is nothing to try.")
        return None
    trial.type = guard.type
    unknown = [key for key in draft["guard"] if key not in _GUARD_KEYS]
    trial.warnings += [shown(f"A guard has no key `{key}`, so it is ignored.") for key in unknown]
    prove_or_explain(guard)
    if guard.type == "test":
        trial.warnings.append("A trial runs no test. `hardwon learn COMMIT --guard-test` proves one.")
        return None
    subject = Subject(lesson, trial, limits)
    trial.problem = further_failures(subject, draft)
    if lesson.commit and subject.judges_code and layout.parts.source_tree:
        prove_at_sites(read_commit(layout.root, lesson.commit), guard, lesson.paths)
    return subject


def _search(layout: Layout, subjects: Sequence[Subject], limits: Limits) -> None:
    if not subjects or layout.parts.source_tree is None:
        return
    for source, search in _SOURCES.items():
        try:
            search(layout, subjects, limits)
        except HardwonError as error:
            for subject in subjects:
                subject.trial.unread.append(shown(f"The search of {source} failed. {error.problem}"))
    for subject in subjects:
        subject.trial.near_misses = subject.near_misses()
        subject.trial.noise = subject.trial.noise or noise_of(subject)
