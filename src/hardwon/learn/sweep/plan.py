"""Which topics are due a proposal or a revision. It only reads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Final

from hardwon.cases.timeline import list_cases
from hardwon.core.entry import Entry
from hardwon.core.review import Review, standing
from hardwon.learn.sweep.repeated import lesson_for_rule
from hardwon.learn.sweep.thresholds import AT_A_TIME, TO_PROPOSE, TO_REVISE, Seen, enough, seed_of
from hardwon.learn.sweep.topics import Topic
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace
from hardwon.system.git import blame

# Front matter written at a decision, because a clone has the reviews but not the ledger.
COUNT: Final = "sweep_count"
HEAD: Final = "sweep_head"


@dataclass(frozen=True, slots=True)
class Plan:
    propose: list[Topic]
    revise: list[Topic]
    more: int  # Due as well, and held back until the inbox has room.

    @property
    def due(self) -> int:
        return len(self.propose) + len(self.revise)

    @property
    def merges(self) -> set[str]:
        """The lessons that what is due will stand for."""
        return {it.lesson.id for topic in (*self.propose, *self.revise) for it in topic.members}


def plan(workspace: Workspace, topics: Sequence[Topic]) -> Plan:
    due = [topic for topic in topics if _needs_proposal(workspace, topic)]
    taught = _taught_by_cases(workspace) if due else set()
    due = [topic for topic in due if topic.key not in taught]
    now = []
    for similar in (True, False):
        drafted = [it for it in topics if it.with_status("proposed") and not it.is_repeated]
        waiting = sum(bool(seed_of(it.key)) == similar for it in drafted)
        now += [it for it in due if bool(seed_of(it.key)) == similar][: max(0, AT_A_TIME - waiting)]
    return Plan(now, [topic for topic in topics if _needs_revision(workspace, topic)], len(due) - len(now))


def reviews_of(workspace: Workspace, entry: Entry) -> list[Review]:
    return workspace.shelf_of(entry.lesson).reviews(entry.lesson.id)[0]


def _taught_by_cases(workspace: Workspace) -> set[str]:
    """Signatures whose case has a lesson. The case follows their recurrences."""
    live = (it for it in shelved_entries(workspace.index) if it.status in ("proposed", "admitted"))
    ids = {it.lesson.case for it in live}
    return {str(case.signature) for case in list_cases(workspace).cases if case.id in ids and case.signature}


def _needs_proposal(workspace: Workspace, topic: Topic) -> bool:
    threshold = TO_REVISE if topic.is_repeated else TO_PROPOSE  # A written rule is in force already.
    if len(topic.seen) < threshold or topic.with_status("proposed", "admitted", "expired"):
        return False
    if topic.is_repeated and not lesson_for_rule(workspace, topic.key, len(topic.drafts)):
        return False
    counts = [
        max(_noted_count(entry), sum(it.at <= review.at for it in topic.seen))
        for entry in topic.drafts
        for review in reviews_of(workspace, entry)
    ]
    return len(topic.seen) >= enough(threshold, max(counts, default=None))


def _noted_count(entry: Entry) -> int:
    noted = entry.lesson.note(COUNT) or ""
    return int(noted) if noted.isdecimal() and len(noted) < 10 else 0


def _needs_revision(workspace: Workspace, topic: Topic) -> bool:
    entry = next(iter(topic.with_status("admitted")), None)
    if not entry or len(topic.seen) < TO_REVISE or topic.with_status("proposed"):
        return False
    if entry.lesson.package:
        return False  # It is revised on the server.
    if entry.pending or entry.conflict or entry.needs_revision or entry.off:
        return False  # It waits for a person already, or they have switched it off.
    reviews = reviews_of(workspace, entry)
    approval = standing(reviews).decided
    if approval is None:
        return False
    rejected = max((it.at for it in reviews if it.keeps and it.at >= approval.at), default=None)
    later = _came_back(workspace, entry, topic, approval)
    if rejected is None:
        return len(list(islice(later, TO_REVISE))) == TO_REVISE
    times = [it.at for it in later]
    return len(times) >= enough(TO_REVISE, sum(at <= rejected for at in times))


def _came_back(workspace: Workspace, entry: Entry, topic: Topic, approval: Review) -> Iterator[Seen]:
    """What was first seen after the approval, but for lines that git shows to be older."""
    root, head = workspace.layout.root, entry.lesson.note(HEAD) or ""
    known = head if head.isalnum() else None
    moment = datetime.fromisoformat(approval.at).timestamp()
    for each in topic.seen:
        line = each.sighting
        if each.at <= approval.at:
            continue
        if line and line.path and line.hash and line.source != "junit":
            commit = blame.commit_that_added(
                root, line.commit or "HEAD", line.path, line.hash, line.line or 1
            )
            if commit and not blame.came_after(root, commit, known, moment):
                continue
        yield each
