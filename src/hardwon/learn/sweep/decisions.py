"""A person's decision on what the sweep offers: a lesson with its skill, or a possible recurrence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hardwon.cases.recurrence import Possible, possible_recurrences
from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction
from hardwon.core.lesson import Note
from hardwon.core.review import Decision, Review
from hardwon.core.text import digest
from hardwon.gate.person import pass_gate
from hardwon.learn.sweep.plan import COUNT, HEAD
from hardwon.learn.sweep.run import readable_sightings
from hardwon.learn.sweep.thresholds import key_of
from hardwon.learn.sweep.topics import Topic, find_topics, part_of, repeated_topics
from hardwon.lessons import decisions
from hardwon.lessons.authoring import written_lesson
from hardwon.lessons.came_back import decide_recurrence
from hardwon.lessons.stamps import stamp_of
from hardwon.store.journal import Batch, together
from hardwon.store.workspace import Workspace
from hardwon.system.git.run import ask

if TYPE_CHECKING:
    from hardwon.core.guard import GuardMode

PARTS = ("lesson", "skill")


def topics_named(workspace: Workspace, ids: Sequence[str]) -> dict[str, Topic]:
    """For those of the ids that name one of the sweep's inbox items, its topic by the full id."""
    drafts = {it.lesson.id for it in map(workspace.find, ids) if key_of(it.lesson)}
    topics = find_topics(workspace, readable_sightings(workspace)[0]) if drafts else []
    return {it.offered[0].lesson.id: it for it in topics if it.offered and it.offered[0].lesson.id in drafts}


def topics_shown(workspace: Workspace, ids: Sequence[str]) -> dict[str, Topic]:
    """As `topics_named`, and for a waiting lesson that a person had to say again, those repeats."""
    waiting = {it.lesson.id for it in map(workspace.find, ids) if it.pending or it.status == "proposed"}
    repeated = repeated_topics(workspace, {}) if waiting else []
    shown = {
        it.offered[0].lesson.id: it for it in repeated if it.offered and it.offered[0].lesson.id in waiting
    }
    return shown | topics_named(workspace, ids)


def decide_whole(
    workspace: Workspace,
    actor: Actor,
    decision: Decision,
    ids: Sequence[str],
    *,
    reason: str | None = None,
    seen: Mapping[str, str] | None = None,
    only: str | None = None,
    mode: GuardMode | None = None,
) -> list[Entry]:
    """As `decisions.decide`, but the id of a sweep's item covers its skill and all that it stands for.

    With `only`, one part is admitted and the other rejected. Returns all that were decided. All or none.
    """
    topics = topics_named(workspace, ids) if decision in ("admit", "reject") else {}
    if only and not (decision == "admit" and topics and all(_offers(it, only) for it in topics.values())):
        raise HardwonError(
            f"There is no {only} of the sweep's to admit by itself.",
            NextAction("Leave --only out.", page="Reload the page, and decide again."),
        )
    if not topics:
        return decisions.decide(workspace, actor, decision, ids, reason=reason, seen=seen, mode=mode)
    named = [workspace.find(id).lesson.id for id in ids]
    pass_gate(workspace.layout, actor, decision, named, reason=reason)  # So that a pair is one request.
    chosen = {id: _chosen(topics[id], only) if id in topics else [id] for id in named}
    covered = [id for each in chosen.values() for id in each]
    first = decisions.prepare(workspace, actor, decision, covered, reason=reason, seen=seen, mode=mode)
    steps = [first]
    for id, topic in topics.items():
        settled = {entry.lesson.id for step in steps for entry in step.entries}
        offered = (*topic.offered, *_as_read(workspace, topic.stands_for, seen))
        rest = [entry.lesson.id for entry in offered if entry.lesson.id not in settled]
        if not rest:
            continue
        why = f"{chosen[id][0]} was admitted in its place"
        if decision == "reject":
            why = f"rejected with {id}: {reason}"
        steps.append(decisions.prepare(workspace, actor, "reject", rest, reason=why))
    reviews = {review.content.id: review for review in first.reviews}
    with together(workspace.layout) as batch:
        for step in steps:
            decisions.stage(workspace, step, batch)
        for id, topic in topics.items():
            _note_decision(workspace, topic, reviews[chosen[id][0]], batch)
    return [entry for step in steps for entry in decisions.conclude(workspace, step)]


def _offers(topic: Topic, part: str) -> bool:
    return any(part_of(it) == part for it in topic.offered)


def _chosen(topic: Topic, only: str | None) -> list[str]:
    return [it.lesson.id for it in topic.offered if only in (None, part_of(it))]


def _as_read(
    workspace: Workspace, entries: Sequence[Entry], seen: Mapping[str, str] | None
) -> Sequence[Entry]:
    """If the person was shown them, one that has come or changed since stays in the inbox."""
    if not seen or not any(it.lesson.id in seen for it in entries):
        return entries
    return [it for it in entries if seen.get(it.lesson.id) == stamp_of(workspace, it.lesson)]


def _note_decision(workspace: Workspace, topic: Topic, review: Review, batch: Batch) -> None:
    """A review does not cover these keys, so noting them makes no revision."""
    if review.keeps:  # Only a revision was rejected.
        return
    key: Note
    if review.decision == "admit":
        key, value = HEAD, ask(workspace.layout.root, "rev-parse", "--verify", "--quiet", "HEAD")
    else:
        key, value = COUNT, str(len(topic.seen))
    written = written_lesson(workspace, workspace.find(review.content.id))
    if value and written:
        if review.decision == "admit":
            written = replace(written, guard=review.content.guard)  # Its mode may change in this batch.
        workspace.shelf_of(written).write(written.with_note(key, value), batch)


def recurrence_id(possible: Possible) -> str:
    """It stays the same when a later report names the line again."""
    line = possible.sighting
    return "s" + digest(ascii([possible.case.id, line.path, line.hash or line.id]), 10)


def find_recurrence(workspace: Workspace, prefix: str) -> Possible | None:
    if len(prefix) < 4 or prefix[0] != "s" or prefix[1:].strip("0123456789abcdef"):
        return None
    found = [each for each in possible_recurrences(workspace) if recurrence_id(each).startswith(prefix)]
    return found[0] if len(found) == 1 else None


def answer_recurrence(
    workspace: Workspace, actor: Actor, possible: Possible, agree: bool, reason: str | None
) -> tuple[str, str]:
    """The decision that the case now has, and its outcome in words."""
    case = possible.case.id
    if not (agree or (reason or "").strip()):
        raise HardwonError(
            "To dismiss a possible recurrence takes a reason.",
            NextAction("Give it with --reason.", page="Say why."),
        )
    done = decide_recurrence(workspace, actor, case, possible.sighting.id, dismiss=None if agree else reason)
    data = done.event.data
    outcomes = {
        "reopen": f"case {case} is reopened",
        "link-new": f"case {data.get('linked')} is opened, and linked to {case}",
        "no-match": f"no recurrence: {data['reason']}",
    }
    return data["decision"], outcomes[data["decision"]]
