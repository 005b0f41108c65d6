"""A person's decisions on lessons. Each writes a new review file; earlier ones stay."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Final, Literal

from hardwon.cases.confirming import Unconfirmed, confirm, unconfirmed_of
from hardwon.cases.records import is_as_drafted
from hardwon.cases.timeline import check_admissible
from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.core.lesson import Lesson, Scope
from hardwon.core.review import Decision, Review
from hardwon.core.rule_tie import noted_tie, with_tie
from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed
from hardwon.delivery.required import check_decision
from hardwon.gate.person import pass_gate
from hardwon.guards.lost_paths import with_lost_paths
from hardwon.lessons import scope_change
from hardwon.lessons.authoring import (
    Written,
    add,
    check_name,
    check_watches,
    checked,
    provenance,
    update,
    written_lesson,
)
from hardwon.lessons.decided import Forgotten, Reproposed
from hardwon.lessons.git_tracking import keep_tracked
from hardwon.lessons.review_drafts import (
    draft_review,
    in_mode,
    new_review,
    refuse_if_changed,
    under_review,
    with_empty_paths,
    with_fingerprints,
)
from hardwon.lessons.stamps import Stamp
from hardwon.store import requests
from hardwon.store.index.entries import shelved_entries
from hardwon.store.journal import Batch, together
from hardwon.store.setup import ensure_config
from hardwon.store.shelf import refuse_if_packaged, stored_fields
from hardwon.store.workspace import Workspace
from hardwon.sync.run import refresh
from hardwon.system import files

if TYPE_CHECKING:
    from hardwon.core.guard import GuardMode

_NEED_A_REASON = ("reject", "expire")
REPROPOSED_FROM: Final = "reproposed_from"


@dataclass(frozen=True, slots=True)
class Prepared:
    """A decision that has passed every check, and is not written yet."""

    decision: Decision
    entries: list[Entry]
    reviews: list[Review]  # One for each entry.
    left_behind: list[Review]  # Those that expire the originals of moved lessons.
    changed_mode: frozenset[str]  # The ids of those that are admitted in another mode than their file has.
    actor: Actor
    confirmed: list[Unconfirmed]  # What admitting them confirms in their cases.


def decide(
    workspace: Workspace,
    actor: Actor,
    decision: Decision,
    ids: Sequence[str],
    *,
    reason: str | None = None,
    seen: Mapping[str, str] | None = None,
    mode: GuardMode | None = None,
) -> list[Entry]:
    """All or none. `seen` has the stamp (see `stamps.py`) of each lesson that the person read.

    With `mode`, an admission also sets each guard's mode. The stamp is still that of the lesson as it was read.
    """
    prepared = prepare(workspace, actor, decision, ids, reason=reason, seen=seen, mode=mode)
    with together(workspace.layout) as batch:
        stage(workspace, prepared, batch)
    return conclude(workspace, prepared)


def prepare(
    workspace: Workspace,
    actor: Actor,
    decision: Decision,
    ids: Sequence[str],
    *,
    reason: str | None = None,
    seen: Mapping[str, str] | None = None,
    mode: GuardMode | None = None,
) -> Prepared:
    """The first of `decide`'s three steps, for a caller whose own files belong in the same batch."""
    entries = list({entry.lesson.id: entry for entry in map(workspace.find, ids)}.values())
    if decision == "admit":
        entries = with_lost_paths(workspace, entries)
    reason = redact(well_formed(reason or "")).strip() or None
    as_read = [draft_review(workspace, entry, decision, actor, reason) for entry in entries]
    admitted = [review.content for review in as_read if decision == "admit"]
    confirmed = _check_cases(workspace, actor, admitted, seen or {})
    reviews = [in_mode(review, mode) for review in as_read] if mode else as_read
    changed_mode = frozenset(new.content.id for old, new in zip(as_read, reviews, strict=True) if old != new)
    if changed_mode:  # A request holds no mode, so none is left: granting it would do something else.
        pass_gate(workspace.layout, actor, "review admit --mode", [])
    left_behind = _expire_originals(workspace, actor, entries) if decision == "admit" else []
    leaving = [review.content.id for review in left_behind]
    check_decision(workspace, decision, [review.content for review in reviews], leaving)
    pass_gate(workspace.layout, actor, decision, [entry.lesson.id for entry in entries], reason=reason)
    if decision in _NEED_A_REASON and not reason:
        raise HardwonError(
            f"To {decision} a lesson takes a reason.", NextAction("Give it with --reason.", page="Say why.")
        )
    for review in as_read:
        if seen and review.content.id in seen:
            refuse_if_changed(workspace, review, seen[review.content.id])
    if decision in ("admit", "reconfirm"):
        reviews = with_empty_paths(workspace, with_fingerprints(workspace, reviews))
    keep_tracked(
        workspace.layout, [review for review in reviews if review.content.scope in ("repo", "workflow")]
    )
    return Prepared(decision, entries, reviews, left_behind, changed_mode, actor, confirmed)


def stage(workspace: Workspace, prepared: Prepared, batch: Batch) -> None:
    for unconfirmed in prepared.confirmed:
        confirm(workspace, prepared.actor, unconfirmed, batch)
    for entry, review in zip(prepared.entries, prepared.reviews, strict=True):
        if entry.lesson.id in prepared.changed_mode:
            shelf = workspace.shelf(entry.lesson.scope)
            shelf.write(review.content, batch)
            shelf.add_review(review, batch)
        else:
            _record(workspace, entry, review, batch)
    for review in prepared.left_behind:
        shelf = workspace.shelf(review.content.scope)
        shelf.add_review(review, batch)
        shelf.delete(review.content.id, batch)


def conclude(workspace: Workspace, prepared: Prepared) -> list[Entry]:
    """After the batch is written. Returns the lessons as they now stand."""
    _close_requests(workspace, prepared.entries, prepared.decision)
    if prepared.left_behind:
        _close_requests(workspace, [workspace.find(it.content.id) for it in prepared.left_behind], "forget")
    refresh(workspace)
    return [workspace.find(entry.lesson.id) for entry in prepared.entries]


def fold_into(workspace: Workspace, actor: Actor, gone: Entry, merged: Lesson) -> None:
    """Deletes one lesson and revises another, or does neither. A revision of an admitted lesson is admitted."""
    pass_gate(workspace.layout, actor, "forget", [gone.lesson.id])
    target, shelf = workspace.find(merged.id), workspace.shelf(merged.scope)
    reviews = []
    if target.status == "admitted" and merged.version != target.lesson.version:
        check_admissible(workspace, merged, actor)
        check_decision(workspace, "admit", [merged])
        admission = new_review(
            workspace, with_tie(merged, target.rule), "admit", actor, f"merged with {gone.lesson.id}"
        )
        reviews += with_fingerprints(workspace, [admission])
    if shelf.reviews(gone.lesson.id)[0]:
        reviews.append(new_review(workspace, gone.lesson, "expire", actor, f"merged into {merged.id}"))
    with together(workspace.layout) as batch:
        shelf.write(merged, batch)
        for review in reviews:
            shelf.add_review(review, batch)
        shelf.delete(gone.lesson.id, batch)
    _close_requests(workspace, [gone], "forget")
    refresh(workspace)


def revise(workspace: Workspace, actor: Actor, id: str, changes: Mapping[str, Any]) -> tuple[Written, bool]:
    """An update, and whether it was a reconfirm: a person's that changes nothing of an admitted lesson."""
    written = update(workspace, id, changes, by_agent=actor.is_agent)
    entry = written.entry
    if written.changed or actor.is_agent or entry.status != "admitted" or entry.pending or entry.conflict:
        return written, False
    return replace(written, entry=decide(workspace, actor, "reconfirm", [entry.lesson.id])[0]), True


def repropose(workspace: Workspace, actor: Actor, ids: Sequence[str]) -> list[Reproposed]:
    """For each expired lesson, a new proposal that names it. Watches that name nothing now are left off."""
    from hardwon.staleness.watches import unresolved

    entries = {entry.lesson.id: entry for entry in map(workspace.find, ids)}
    live = [it.lesson for it in shelved_entries(workspace.index) if it.status in ("proposed", "admitted")]
    for id, entry in entries.items():
        if entry.status != "expired":
            raise RefusedError(
                f"{id} is {entry.status}, not expired.",
                NextAction(
                    f"See it with `hardwon show {id}`.", page="Open it under Lessons, as it now stands."
                ),
            )
        if again := next((each.id for each in live if each.note(REPROPOSED_FROM) == id), None):
            raise RefusedError(
                f"{id} was already proposed again, as {again}.",
                NextAction(f"See `hardwon show {again}`.", page="Open that one under Lessons."),
            )
    proposals = []
    for id, entry in entries.items():
        lesson = entry.lesson
        dead = list(unresolved(workspace.layout, lesson.watch))
        fields = stored_fields(replace(lesson, author=None, attempt=None, branch=None, created=None))
        fields |= {REPROPOSED_FROM: id, "watch": [each for each in lesson.watch if each not in dead]}
        fields["source"] = "; ".join(filter(None, (f"expired lesson {id}", lesson.source)))
        new = add(workspace, actor, fields, scope=lesson.scope).entry
        proposals.append(Reproposed(new, id, dead))
    return proposals


def forget(workspace: Workspace, actor: Actor, id: str, *, reason: str | None = None) -> Forgotten:
    """Deletes the lesson's file. One that was ever reviewed expires, and its reviews stay."""
    entry = workspace.find(id)
    lesson = entry.lesson
    refuse_if_packaged(lesson)
    if entry.status == "synced":
        written_lesson(workspace, entry)
    shelf = workspace.shelf(lesson.scope)
    reviewed = bool(shelf.reviews(lesson.id)[0])
    has_file = os.path.lexists(os.path.join(shelf.folder, shelf.path_of(lesson.id)))
    if not has_file and entry.status in ("rejected", "expired"):
        return Forgotten(lesson, changed=False)
    own_proposal = (
        not reviewed and actor.attempt and (lesson.author, lesson.attempt) == (actor.name, actor.attempt)
    )
    if not own_proposal:
        pass_gate(workspace.layout, actor, "forget", [lesson.id], reason=reason)
    with together(workspace.layout) as batch:
        if reviewed and entry.status in ("admitted", "proposed"):
            shelf.add_review(
                new_review(workspace, lesson, "expire", actor, redact(reason or "forgotten")), batch
            )
        shelf.delete(lesson.id, batch)
    _close_requests(workspace, [entry], "forget")
    refresh(workspace)
    return Forgotten(lesson, changed=True)


def rescope(workspace: Workspace, actor: Actor, id: str, scope: Scope, changes: Mapping[str, Any]) -> Entry:
    """Reviews belong to one shelf, so on another the lesson starts again as a proposal.

    An admitted lesson stays in force until that proposal is admitted.
    """
    entry = workspace.find(id)
    refuse_if_packaged(entry.lesson)
    lesson = under_review(workspace, entry)
    workflow = (changes.get("workflow") or lesson.workflow) if scope == "workflow" else None
    if workspace.shelf(scope) == workspace.shelf(lesson.scope) and (workflow or scope != "workflow"):
        return update(workspace, id, {"workflow": workflow}).entry
    pass_gate(workspace.layout, actor, "update --scope", [])
    scope_change.refuse_if_moving(workspace, entry)
    original = entry if entry.status == "admitted" else scope_change.original_of(workspace, lesson)
    fields = stored_fields(lesson) | dict(changes) | {"workflow": workflow}
    fields.pop(scope_change.MOVED_FROM, None)
    if original:
        fields[scope_change.MOVED_FROM] = original.lesson.id
    moved, _ = checked({**provenance(workspace, actor), **fields}, files.random_id())
    check_name(workspace, moved, scope)
    check_watches(workspace, [each for each in moved.watch if each not in lesson.watch])
    shelf = workspace.shelf(lesson.scope)
    with together(workspace.layout) as batch:
        if workspace.shelf(scope).write(moved, batch).scope in ("repo", "workflow"):
            ensure_config(workspace.layout)
        if original:
            note = new_review(
                workspace, original.lesson, "move", actor, scope_change.reason_for(scope, moved.id)
            )
            workspace.shelf(original.lesson.scope).add_review(note, batch)
        if entry.status != "admitted":
            if entry.status == "proposed" and shelf.reviews(lesson.id)[0]:
                gone = new_review(
                    workspace, lesson, "expire", actor, f"moved {scope_change.reason_for(scope, moved.id)}"
                )
                shelf.add_review(gone, batch)
            shelf.delete(lesson.id, batch)
    if entry.status != "admitted":
        _close_requests(workspace, [entry], "forget")
    refresh(workspace)
    return workspace.find(moved.id)


def _expire_originals(workspace: Workspace, actor: Actor, admitted: Sequence[Entry]) -> list[Review]:
    reviews = []
    for entry in admitted:
        if original := scope_change.original_of(workspace, entry.lesson):
            reason = f"moved {scope_change.reason_for(entry.lesson.scope, entry.lesson.id)}"
            reviews.append(new_review(workspace, original.lesson, "expire", actor, reason))
    return reviews


def _check_cases(
    workspace: Workspace, actor: Actor, lessons: Sequence[Lesson], seen: Mapping[str, str]
) -> list[Unconfirmed]:
    """Refuses a lesson whose case is not ready. Returns what admitting the lessons confirms.

    Words that were put into a case after its lesson was drafted are confirmed only from a card that showed them.
    """
    confirmed = {}
    for lesson in lessons:
        unconfirmed = unconfirmed_of(workspace, lesson)
        had_a_card = bool(Stamp.parse(seen.get(lesson.id, "")).confirms)
        if unconfirmed and (had_a_card or is_as_drafted(unconfirmed.case)):
            check_admissible(workspace, lesson, actor, unconfirmed.case_once_confirmed)
            confirmed[unconfirmed.case.id] = unconfirmed
        else:
            check_admissible(workspace, lesson, actor)
    return list(confirmed.values())


def _record(workspace: Workspace, entry: Entry, review: Review, batch: Batch) -> None:
    is_asked_about = entry.pending or entry.conflict or entry.stale or entry.questions
    settled = entry.status == "admitted" and not is_asked_about
    if review.decision == "admit" and settled:
        return
    if review.decision == "flag" and entry.needs_revision == (review.reason or "flagged"):
        return
    shelf = workspace.shelf(entry.lesson.scope)
    shelf.add_review(review, batch)
    if review.keeps:  # The review keeps the rejected words; the file goes back to those in force.
        shelf.write(entry.lesson, batch)
    elif review.decision in ("admit", "reconfirm") and entry.rule and entry.rule.changed:
        written = None if entry.pending == "unreadable" else written_lesson(workspace, entry)
        if written:
            shelf.write(with_tie(written, noted_tie(review.content)), batch)


def _close_requests(
    workspace: Workspace, entries: Sequence[Entry], decision: Decision | Literal["forget"]
) -> None:
    """Those that the decision answers, or leaves nothing to ask about."""
    answered = ("admit", "reject") if decision in ("admit", "reject") else (decision,)
    by_id = {entry.lesson.id: entry for entry in entries}
    for request in requests.all_requests(workspace.layout):
        entry = by_id.get(request["subject"])
        if entry is None or request["state"] != "waiting" or request["action"] == "waiver":
            continue
        is_out = decision in ("forget", "expire") or (decision == "reject" and not entry.pending)
        if is_out or request["action"] in answered:
            requests.save_request(workspace.layout, request | {"state": "done"})
