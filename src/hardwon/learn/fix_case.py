"""The case that goes with a fix's lesson."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hardwon.cases import timeline
from hardwon.cases.records import Case, Signature
from hardwon.core.actor import Actor
from hardwon.learn.fix_wording import cause_of, proof_of, remedy_of, title_of
from hardwon.store.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.learn.fix import Learned


@dataclass(frozen=True, slots=True)
class Account:
    """What a new case says. Where a text is empty, the commit speaks."""

    cause: str = ""
    remedy: str = ""
    is_shown: bool = False  # Nobody vouches for words that they are not shown. The lesson's card shows them.


IN_PERSON = Account(is_shown=True)


def case_of(workspace: Workspace, actor: Actor, learned: Learned, account: Account) -> Case:
    """The commit's case, with its cause and remedy. Words that someone already gave it stay."""
    commit, fixed = learned.commit, learned.candidate
    case = _opened(workspace, actor, learned)
    vouched = True if account.is_shown else None
    # `learn` does not show what someone else wrote in the case, so running it cannot vouch for that.
    drafted_cause, drafted_remedy = _in_own_words(learned, case)
    if drafted_cause or (case.cause and case.cause.by == actor.name):
        cause = None if case.cause else account.cause or cause_of(commit)
        case = timeline.record_cause(workspace, actor, case.id, cause, confirmed=vouched)
    if case.remedy and case.remedy.verified and (actor.is_agent or not (fixed and vouched)):
        return case
    if case.remedy and not (drafted_remedy or case.remedy.by == actor.name):
        return case
    evidence = f"commit {commit.id}" + (f"; the guard {proof_of(fixed)}" if fixed else "")
    remedy = None if case.remedy else account.remedy or remedy_of(commit, fixed)
    return timeline.record_remedy(workspace, actor, case.id, remedy, verified=vouched, evidence=evidence)


def _opened(workspace: Workspace, actor: Actor, learned: Learned) -> Case:
    lesson, commit = learned.lesson, learned.commit
    assert lesson and learned.origin
    signature = Signature("guard", lesson.id) if lesson.guard else Signature("fix", commit.id[:12])
    case = next((each for each in timeline.list_cases(workspace).cases if each.commit == commit.id), None)
    if case is None:
        return timeline.open_case(
            workspace,
            actor,
            title_of(commit),
            signature=signature,
            paths=lesson.paths,
            commit=commit.id,
            attempt=learned.origin.attempt,
        )
    if case.signature is None or case.signature.type in ("guard", "fix"):
        rescoped = learned.outcome == "revised" or not (learned.entry or case.paths)
        paths = lesson.paths if rescoped else case.paths
        return timeline.change_case(workspace, actor, case.id, {"signature": signature, "paths": paths})
    return case


def _in_own_words(learned: Learned, case: Case) -> tuple[bool, bool]:
    """Of the case's cause and its remedy: whether it is missing, or in the words that this commit gives."""
    commit = learned.commit
    remedies = {timeline.cleaned(remedy_of(commit, each)) for each in (None, *learned.drafted.candidates)}
    return (
        not case.cause or case.cause.text == timeline.cleaned(cause_of(commit)),
        not case.remedy or case.remedy.text in remedies,
    )
