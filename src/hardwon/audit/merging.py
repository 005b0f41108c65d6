"""Works out what merging one lesson into another would give. It only reads.

A merge that would take the rule from anyone who is told it now is refused. Any other loss, and a guard that
would reach further, is listed as a cost, which a person must accept.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, replace

from hardwon.audit import reach
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.text import digest
from hardwon.lessons.authoring import checked
from hardwon.lessons.decisions import under_review
from hardwon.search.similar import says_the_same
from hardwon.store.shelf import refuse_if_packaged, stored_fields
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.pieces import IMPORTED

_STRONGEST_FIRST = ("must", "should", None, "prefer")
_OTHER_WAY = "Merge the other way, or keep both."


@dataclass(frozen=True, slots=True)
class Merge:
    gone: Entry
    kept: Entry
    result: Lesson  # For a section of an instruction file, the section as it is.
    costs: list[str]  # Sentences.

    @property
    def is_into_section(self) -> bool:
        return self.kept.status == "synced"

    @property
    def digest(self) -> str:
        """Changes with anything that the preview shows."""
        lessons = (self.gone.lesson, self.kept.lesson, self.result)
        shown = [stored_fields(lesson) for lesson in lessons]
        return digest(json.dumps([shown, self.gone.status, self.kept.status, self.costs], default=str))


def plan_merge(workspace: Workspace, id: str, into: str) -> Merge:
    if not into.strip():
        raise HardwonError("No lesson to merge into was named.", "Give its id.")
    gone, kept = workspace.find(id), workspace.find(into)
    _check_states(gone, kept)
    _check_force(gone.lesson, kept.lesson)
    costs = []
    if gone.lesson.name and gone.lesson.name != kept.lesson.name:
        costs.append(f"The name `{gone.lesson.name}` goes, and overrides nothing any more.")
    if gone.lesson.case and kept.lesson.case not in (None, gone.lesson.case):
        costs.append(f"Case {gone.lesson.case} loses its lesson.")
    if kept.status == "synced":
        _check_section(workspace, gone.lesson, kept.lesson)
        return Merge(gone, kept, kept.lesson, costs + _lost_in_section(gone.lesson, kept.lesson))
    if gone.stale:
        costs.append(f"{gone.lesson.id} is stale, and the merge counts it as checked: {gone.stale}")
    result = _merged(workspace, gone, kept)
    return Merge(gone, kept, result, costs + _guard_growth(gone.lesson, kept.lesson, result))


def audience_of(lesson: Lesson) -> str:
    """Where and for whom it applies, in words."""
    if lesson.workflow:
        return f"{reach.in_words(lesson.paths)}, only in the workflow {lesson.workflow}"
    if lesson.scope != "repo":
        return f"{reach.in_words(lesson.paths)}, in the {lesson.scope} scope"
    return reach.in_words(lesson.paths)


def _check_states(gone: Entry, kept: Entry) -> None:
    id = kept.lesson.id
    if gone.lesson.id == id:
        raise HardwonError("A lesson cannot be merged into itself.", "Name the other one.")
    if gone.status not in ("proposed", "admitted"):
        raise RefusedError(f"{gone.lesson.id} is {gone.status}.", "Only a lesson of your own can be merged.")
    for entry in (gone, kept):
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
    if kept.status not in ("synced", "admitted", gone.status):
        raise RefusedError(f"{id} is {kept.status}.", "Review it first, or merge the other way.")
    if kept.stale:  # Admitting the merged lesson would settle that unseen.
        raise RefusedError(f"{id} is stale: {kept.stale}", "Review it first, or merge the other way.")
    if kept.off and not gone.off:
        raise RefusedError(f"{id} is switched off, so no agent would be told the rule.", _OTHER_WAY)


def _check_force(gone: Lesson, kept: Lesson) -> None:
    if (gone.kind == "skill") != (kept.kind == "skill"):
        raise RefusedError("A skill and a lesson reach an agent in different ways.", "Keep both.")
    if (gone.required and not kept.required) or (gone.severity == "must" and kept.severity != "must"):
        raise RefusedError(f"{gone.id} binds more than {kept.id}.", _OTHER_WAY)
    if gone.guard and gone.guard != kept.guard:
        raise RefusedError(f"The guard of {gone.id} would be lost.", _OTHER_WAY)
    if kept.name and kept.name != gone.name and kept.workflow not in (None, gone.workflow):
        raise RefusedError(
            f"{kept.id} overrides `{kept.name}` in its workflow alone, and would do so everywhere.",
            _OTHER_WAY,
        )


def _check_section(workspace: Workspace, gone: Lesson, section: Lesson) -> None:
    """hardwon never changes a section, so it must reach everyone that the lesson does as it stands."""
    if not reach.covers(section.paths, gone.paths):
        raise RefusedError(
            f"{gone.id} applies to {reach.in_words(gone.paths)}, and the section only to "
            f"{reach.in_words(section.paths)}. Elsewhere the rule would be gone.",
            f"Keep both, or delete the section from {section.source_path}.",
        )
    is_replaced = not workspace.index.item(section.id).body and IMPORTED not in gone.extra
    if section.on_request or is_replaced or workspace.index.settings["deliver.admitted_only"]:
        raise RefusedError(f"Not every agent that is told {gone.id} is told that section.", "Keep both.")


def _lost_in_section(gone: Lesson, section: Lesson) -> list[str]:
    held = {
        "wording": not says_the_same(gone.text, section.text),
        "rationale": gone.rationale and gone.rationale not in section.text,
        "rejected alternatives": gone.alternatives,
        "watches": gone.watch,
        "tags": gone.tags,
        "link to its case": gone.case,
    }
    lost = [name for name, is_lost in held.items() if is_lost]
    if not lost:
        return []
    return [f"A section takes nothing from a lesson, so this is lost: its {', '.join(lost)}."]


def _merged(workspace: Workspace, gone_entry: Entry, kept_entry: Entry) -> Lesson:
    gone = under_review(workspace, gone_entry)
    kept = under_review(workspace, kept_entry)
    refs: tuple[str, ...] = ()
    if gone.refs or kept.refs:  # A list in the file displaces those that the index takes from the text.
        refs = (*kept_entry.lesson.refs, *gone_entry.lesson.refs)
    severities = [each.severity for each in (kept, gone)]
    merged = replace(
        kept,
        text=kept.text if says_the_same(gone.text, kept.text) else f"{kept.text}\n\n{gone.text}",
        rationale=_both(kept.rationale, gone.rationale),
        description=_both(kept.description, gone.description),
        severity=min(severities, key=_STRONGEST_FIRST.index),
        paths=reach.joined(kept.paths, gone.paths),
        workflow=kept.workflow if kept.workflow == gone.workflow else None,
        alternatives=(*kept.alternatives, *gone.alternatives),
        watch=(*kept.watch, *gone.watch),
        tags=(*kept.tags, *gone.tags),
        refs=refs,
        pinned=kept.pinned or gone.pinned,
        case=kept.case or gone.case,
    )
    result, _ = checked(stored_fields(merged), kept.id)
    return replace(result, scope="workflow" if result.workflow else "repo")


def _both(first: str | None, second: str | None) -> str | None:
    if not second or second in (first or ""):
        return first
    if not first or first in second:
        return second
    return f"{first}\n{second}"


def _guard_growth(gone: Lesson, kept: Lesson, result: Lesson) -> list[str]:
    """A guard runs on all of its lesson's paths, in whichever workflow."""
    if kept.guard is None:
        return []
    guarded = [lesson.paths for lesson in (kept, gone) if lesson.guard]
    if any(reach.covers(paths, result.paths) for paths in guarded):
        return []
    has_exceptions = any(glob.startswith("!") for paths in guarded for glob in paths)
    if gone.guard and not has_exceptions:  # It already runs on both sets of paths.
        return []
    return [
        f"The {kept.guard.mode} guard of {kept.id} runs on {reach.in_words(kept.paths)} now. "
        f"It would run on {reach.in_words(result.paths)}."
    ]
