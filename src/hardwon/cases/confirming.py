"""Admitting a lesson that an agent learned from a fix also confirms the cause and the remedy of its case."""

from __future__ import annotations

from dataclasses import dataclass, replace

from hardwon.cases import timeline
from hardwon.cases.records import Case, Cause, Remedy, unfinished
from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson
from hardwon.core.text import digest
from hardwon.store.journal import Batch
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Unconfirmed:
    """A fix's cause and remedy, of which at least one still waits for a person's word."""

    case: Case
    cause: Cause
    remedy: Remedy

    @property
    def stamp(self) -> str:
        return digest(ascii([self.case.id, self.cause.text, self.remedy.text, self.remedy.evidence]), 16)

    @property
    def case_once_confirmed(self) -> Case:
        cause, remedy = replace(self.cause, confirmed=True), replace(self.remedy, verified=True)
        return replace(self.case, cause=cause, remedy=remedy)


def unconfirmed_of(workspace: Workspace, lesson: Lesson) -> Unconfirmed | None:
    if not (lesson.case and lesson.commit):
        return None
    try:
        case = timeline.find_case(workspace, lesson.case)
    except HardwonError:  # An admission says what is wrong with the case.
        return None
    if case.commit == lesson.commit and case.cause and case.remedy and unfinished(case):
        return Unconfirmed(case, case.cause, case.remedy)
    return None


def confirm(workspace: Workspace, actor: Actor, unconfirmed: Unconfirmed, batch: Batch) -> None:
    """The caller has put the gate first."""
    case = timeline.with_cause(workspace, actor, unconfirmed.case, None, confirmed=True, batch=batch)
    timeline.with_remedy(workspace, actor, case, None, verified=True, evidence=None, batch=batch)
