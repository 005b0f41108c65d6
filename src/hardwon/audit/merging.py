"""Works out what merging one lesson into another would give. It only reads.

A merge that would take the rule from anyone who is told it now is refused. Any other loss, and a guard that
would reach further, is listed as a cost, which a person must accept.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, replace

from hardwon.audit import path_sets
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.text import digest
from hardwon.lessons.authoring import checked
from hardwon.lessons.review_drafts import under_review
from hardwon.search.similar import says_the_same
from hardwon.store.shelf import refuse_if_packaged, stored_fields
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.pieces import IMPORTED

_STRONGEST_FIRST = ("must", "should", None, "prefer")
_OTHER_WAY = "Merge the other way, or keep both."


@dataclass(frozen=True, slots=True)
class Merge:
    gone: Entry
    target: Entry
    result: Lesson  # For a section of an instruction file, the section as it is.
    costs: list[str]  # Sentences.

    @property
    def is_into_section(self) -> bool:
        return self.target.status == "synced"

    @property
    def digest(self) -> str:
        """Changes with anything that the preview shows."""
        lessons = (self.gone.lesson, self.target.lesson, self.result)
        shown = [stored_fields(lesson) for lesson in lessons]
        return digest(json.dumps([shown, self.gone.status, self.target.status, self.costs], default=str))


def plan_merge(workspace: Workspace, id: str, into: str) -> Merge:
    if not into.strip():
        raise HardwonError("No lesson to merge into was named.", "Give its id.")
    gone, target = workspace.find(id), workspace.find(into)
    _check_states(gone, target)
    _check_force(gone.lesson, target.lesson)
    costs = []
    if gone.lesson.name and gone.lesson.name != target.lesson.name:
        costs.append(f"The name `{gone.lesson.name}` goes, and overrides nothing any more.")
    if gone.lesson.case and target.lesson.case not in (None, gone.lesson.case):
        costs.append(f"Case {gone.lesson.case} loses its lesson.")
    if target.status == "synced":
        _check_section(workspace, gone.lesson, target.lesson)
        return Merge(gone, target, target.lesson, costs + _lost_in_section(gone.lesson, target.lesson))
    if gone.stale:
        costs.append(f"{gone.lesson.id} is stale, and the merge counts it as checked: {gone.stale}")
    result = _merged(workspace, gone, target)
    return Merge(gone, target, result, costs + _guard_growth(gone.lesson, target.lesson, result))


def audience_of(lesson: Lesson) -> str:
    """Where and for whom it applies, in words."""
    if lesson.workflow:
        return f"{path_sets.in_words(lesson.paths)}, only in the workflow {lesson.workflow}"
    if lesson.scope != "repo":
        return f"{path_sets.in_words(lesson.paths)}, in the {lesson.scope} scope"
    return path_sets.in_words(lesson.paths)


def _check_states(gone: Entry, target: Entry) -> None:
    id = target.lesson.id
    if gone.lesson.id == id:
        raise HardwonError("A lesson cannot be merged into itself.", "Name the other one.")
    if gone.status not in ("proposed", "admitted"):
        raise RefusedError(f"{gone.lesson.id} is {gone.status}.", "Only a lesson of your own can be merged.")
    for entry in (gone, target):
        refuse_if_packaged(entry.lesson)
        if entry.lesson.scope not in ("repo", "workflow"):
            raise RefusedError(
                f"{entry.lesson.id} is in the {entry.lesson.scope} scope, which a clone does not bring along.",
                "Merge into a lesson of this repository, or keep both.",
            )
        if entry.pending or entry.conflict or entry.needs_revision:
            raise RefusedError(
                f"{entry.lesson.id} waits for a review: {', '.join(entry.labels)}.", "Review it first."
            )
    if target.status not in ("synced", "admitted", gone.status):
        raise RefusedError(f"{id} is {target.status}.", "Review it first, or merge the other way.")
    if target.stale:  # Admitting the merged lesson would settle that unseen.
        raise RefusedError(f"{id} is stale: {target.stale}", "Review it first, or merge the other way.")
    if target.off and not gone.off:
        raise RefusedError(f"{id} is switched off, so no agent would be told the rule.", _OTHER_WAY)


def _check_force(gone: Lesson, target: Lesson) -> None:
    if (gone.kind == "skill") != (target.kind == "skill"):
        raise RefusedError("A skill and a lesson reach an agent in different ways.", "Keep both.")
    if (gone.required and not target.required) or (gone.severity == "must" and target.severity != "must"):
        raise RefusedError(f"{gone.id} binds more than {target.id}.", _OTHER_WAY)
    if gone.guard and gone.guard != target.guard:
        raise RefusedError(f"The guard of {gone.id} would be lost.", _OTHER_WAY)
    if target.name and target.name != gone.name and target.workflow not in (None, gone.workflow):
        raise RefusedError(
            f"{target.id} overrides `{target.name}` in its workflow alone, and would do so everywhere.",
            _OTHER_WAY,
        )


def _check_section(workspace: Workspace, gone: Lesson, section: Lesson) -> None:
    """hardwon never changes a section, so it must reach everyone that the lesson does as it stands."""
    if not path_sets.covers(section.paths, gone.paths):
        raise RefusedError(
            f"{gone.id} applies to {path_sets.in_words(gone.paths)}, and the section only to "
            f"{path_sets.in_words(section.paths)}. Elsewhere the rule would be gone.",
            f"Keep both, or delete the section from {section.source_path}.",
        )
    is_replaced = not workspace.index.item(section.id).body and IMPORTED not in gone.extra
    if section.on_request or is_replaced or workspace.index.settings["deliver.admitted_only"]:
        raise RefusedError(f"Not every agent that is told {gone.id} is told that section.", "Keep both.")


def _lost_in_section(gone: Lesson, section: Lesson) -> list[str]:
    losses = {
        "wording": not says_the_same(gone.text, section.text),
        "rationale": gone.rationale and gone.rationale not in section.text,
        "rejected alternatives": gone.alternatives,
        "watches": gone.watch,
        "tags": gone.tags,
        "link to its case": gone.case,
    }
    lost = [name for name, is_lost in losses.items() if is_lost]
    if not lost:
        return []
    return [f"A section takes nothing from a lesson, so this is lost: its {', '.join(lost)}."]


def _merged(workspace: Workspace, gone_entry: Entry, target_entry: Entry) -> Lesson:
    gone = under_review(workspace, gone_entry)
    target = under_review(workspace, target_entry)
    refs: tuple[str, ...] = ()
    if gone.refs or target.refs:  # A list in the file displaces those that the index takes from the text.
        refs = (*target_entry.lesson.refs, *gone_entry.lesson.refs)
    severities = [each.severity for each in (target, gone)]
    merged = replace(
        target,
        text=target.text if says_the_same(gone.text, target.text) else f"{target.text}\n\n{gone.text}",
        rationale=_both(target.rationale, gone.rationale),
        description=_both(target.description, gone.description),
        severity=min(severities, key=_STRONGEST_FIRST.index),
        paths=path_sets.joined(target.paths, gone.paths),
        workflow=target.workflow if target.workflow == gone.workflow else None,
        alternatives=(*target.alternatives, *gone.alternatives),
        watch=(*target.watch, *gone.watch),
        tags=(*target.tags, *gone.tags),
        refs=refs,
        pinned=target.pinned or gone.pinned,
        case=target.case or gone.case,
    )
    result, _ = checked(stored_fields(merged), target.id)
    return replace(result, scope="workflow" if result.workflow else "repo")


def _both(first: str | None, second: str | None) -> str | None:
    if not second or second in (first or ""):
        return first
    if not first or first in second:
        return second
    return f"{first}\n{second}"


def _guard_growth(gone: Lesson, target: Lesson, result: Lesson) -> list[str]:
    """A guard runs on all of its lesson's paths, in whichever workflow."""
    if target.guard is None:
        return []
    guarded = [lesson.paths for lesson in (target, gone) if lesson.guard]
    if any(path_sets.covers(paths, result.paths) for paths in guarded):
        return []
    has_exceptions = any(glob.startswith("!") for paths in guarded for glob in paths)
    if gone.guard and not has_exceptions:  # It already runs on both sets of paths.
        return []
    return [
        f"The {target.guard.mode} guard of {target.id} runs on {path_sets.in_words(target.paths)} now. "
        f"It would run on {path_sets.in_words(result.paths)}."
    ]
