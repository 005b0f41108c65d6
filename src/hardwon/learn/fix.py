"""From a fix to a case and a proposed lesson with a proved guard."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from hardwon.cases import timeline
from hardwon.cases.records import Case, is_as_drafted, unfinished
from hardwon.cases.sightings import record_sighting
from hardwon.core.actor import Actor
from hardwon.core.changes import line_hash
from hardwon.core.entry import Entry
from hardwon.core.errors import GuardError, HardwonError, NextAction
from hardwon.core.guard import TYPES, Guard
from hardwon.core.lesson import Lesson
from hardwon.core.lesson_fields import guard_from
from hardwon.core.secrets.records import redacted
from hardwon.core.text import counted
from hardwon.evidence.origins import Origin, Origins
from hardwon.guards import test_guards
from hardwon.guards.proof import activate
from hardwon.guards.replay.records import Replay
from hardwon.guards.replay.run import judges_files, replay, replay_lesson
from hardwon.learn.drafter.draft import draft_guards
from hardwon.learn.drafter.records import Candidate, Drafted
from hardwon.learn.drafter.site_proof import prove_on_fix
from hardwon.learn.fix_case import IN_PERSON, Account, case_of
from hardwon.learn.fix_wording import lesson_text, proof_of
from hardwon.learn.repeated_fix import record_repeat, repeats_in
from hardwon.lessons import authoring
from hardwon.search.similar import near_duplicates
from hardwon.store.index.entries import shelved_entries
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.git.commits import Commit, read_commit
from hardwon.system.git.history import Progress

_MOST_SIGHTINGS = 20


@dataclass(frozen=True, slots=True)
class Learned:
    commit: Commit
    drafted: Drafted
    lesson: Lesson | None = None  # What was proposed, or in a dry run would be.
    entry: Entry | None = None  # None if nothing was written.
    case: Case | None = None
    origin: Origin | None = None
    outcome: str = "declined"  # Or: dry run, proposed, revised, unchanged.
    redacted: bool = False
    similar: Sequence[Entry] = ()

    @property
    def picked(self) -> int | None:
        """The candidate whose guard the lesson has, from 1."""
        lesson = self.lesson
        in_lesson = lesson and lesson.guard and (lesson.guard.pattern, lesson.paths)
        numbered = enumerate(self.drafted.candidates, 1)
        return next((n for n, each in numbered if (each.guard.pattern, each.paths) == in_lesson), None)

    @property
    def candidate(self) -> Candidate | None:
        return self.drafted.candidates[self.picked - 1] if self.picked else None

    @property
    def next_commands(self) -> list[str]:
        """What a person runs to put the lesson in force."""
        if not self.entry or not (self.entry.status == "proposed" or self.entry.pending):
            return []
        admit = f"hardwon review admit {self.entry.lesson.id}"
        if self.case is None or not unfinished(self.case) or is_as_drafted(self.case):
            return [admit]  # It confirms the cause and the remedy that came with the lesson.
        return [f"hardwon case show {self.case.id}", *unfinished(self.case).values(), admit]

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.entry.lesson.id if self.entry else None,
            "declined": None if self.lesson else self.drafted.declined,
            "outcome": self.outcome,
            "status": self.entry.status if self.entry else None,
            "commit": self.commit.id,
            "case": self.case.id if self.case else None,
            "text": self.lesson.text if self.lesson else None,
            "candidates": [candidate_json(each) for each in self.drafted.candidates],
            "picked": self.picked,
            "origin": self.origin.to_json() if self.origin else None,
            "warnings": list(self.drafted.unread),
            "redacted": self.redacted,
            "next": self.next_commands,
        }


def candidate_json(candidate: Candidate) -> dict[str, Any]:
    proof = {"summary": proof_of(candidate), "sites": [site._asdict() for site in candidate.sites]}
    shown = {
        "paths": list(candidate.paths),
        "shape": candidate.shape,
        "advice": candidate.advice,
        "proof": proof,
        "siblings": [site._asdict() for site in candidate.siblings],
    }
    return {"guard": candidate.guard.to_dict(), **redacted(shown)}


def learn(
    workspace: Workspace,
    actor: Actor,
    revision: str,
    *,
    guard: Mapping[str, Any] | None = None,
    text: str | None = None,
    paths: Sequence[str] = (),
    pick: int | None = None,
    dry_run: bool = False,
    shapes: bool = True,
    more: Mapping[str, Any] | None = None,
    account: Account = IN_PERSON,
) -> Learned:
    """`guard` is in the import format. With no pattern, its mode and examples go to the drafted one.
    `more` has other fields of the lesson, such as its severity. Without `shapes`, no guard is drafted.

    A commit has one lesson. Learning it again changes only what is asked for.
    """
    guard = dict(guard or {})
    commit = read_commit(workspace.layout.root, revision)
    known = next((each for each in shelved_entries(workspace.index) if each.lesson.commit == commit.id), None)
    drafted = _drafted(workspace, commit, guard, paths, pick) if guard or shapes else Drafted()
    candidate = None if drafted.recommended is None else drafted.candidates[drafted.recommended]
    repeats = repeats_in(workspace, commit, candidate) if candidate else []
    for repeat in () if dry_run else repeats:
        record_repeat(workspace, commit, repeat)
    guarded = next((repeat.lesson.id for repeat in repeats if repeat.caught), None)
    if guarded and not (text or guard or pick or known):
        reason = f"The guard of {guarded} already fires on the fixed lines, so they count as its sightings."
        return Learned(commit, replace(drafted, declined=reason))
    if not (candidate or text or known):
        return Learned(commit, drafted)
    fields: dict[str, Any] = dict(more or {})
    fields |= {"text": text} if text else {}
    fields |= {"paths": paths} if paths else {}
    if candidate and (not known or pick or guard.keys() & set(TYPES)):
        proved = {name: value for name, value in candidate.guard.to_dict().items() if name != "mode"}
        fields |= {"guard": proved | guard, "paths": candidate.paths}
    elif guard:
        fields["guard"] = guard
    if known:
        learned = _learned_again(workspace, Learned(commit, drafted), known, fields, dry_run)
    else:
        said = {"text": lesson_text(commit, candidate)} if candidate else {}
        fields = authoring.provenance(workspace, actor) | {"commit": commit.id} | said | fields
        lesson, was_redacted = authoring.checked(fields, files.random_id())
        learned = Learned(commit, drafted, lesson, outcome="dry run", redacted=was_redacted)
    learned = replace(learned, origin=_origin(workspace, commit, learned.candidate))
    return learned if dry_run else _stored(workspace, actor, learned, account)


def replay_learned(workspace: Workspace, learned: Learned, progress: Progress | None = None) -> Replay | None:
    """None where there is no guard that past commits can be judged by."""
    lesson = learned.lesson
    if lesson is None or not judges_files(lesson.guard):
        return None
    if learned.outcome == "dry run":
        return replay(workspace.layout.root, activate(lesson), progress=progress)
    return replay_lesson(workspace.layout, lesson, progress=progress)


def _drafted(
    workspace: Workspace, commit: Commit, given: dict[str, Any], paths: Sequence[str], pick: int | None
) -> Drafted:
    """With the chosen candidate as the recommended one."""
    root = workspace.layout.root
    if given.keys() & set(TYPES):
        if pick:
            raise HardwonError("--pick chooses among drafted guards, and you gave one.", "Leave one out.")
        guard = guard_from(given)
        if judges_files(guard):
            return Drafted((_supplied(root, commit, guard, paths),), 0, None, commit.unread)
        if guard.type == "test":
            test_guards.prove_on_fix(workspace, commit, guard)
        return Drafted((Candidate(guard, tuple(paths), "supplied", "", (), ()),), 0)
    if "language" in given:
        raise HardwonError(
            "A language was given with no pattern.",
            NextAction(
                "Add --guard-ast, or leave it out.",
                page="Give an ast-grep pattern, or leave the language out.",
            ),
        )
    drafted = draft_guards(root, commit)
    if drafted.recommended is None:
        return drafted
    candidates = list(drafted.candidates)
    chosen = drafted.recommended if pick is None else pick - 1
    if not 0 <= chosen < len(candidates):
        offered = counted(len(candidates), "candidate")
        raise HardwonError(
            f"There is no candidate {pick}: this fix has {offered}.",
            NextAction("See them with --dry-run.", page="Choose one of those."),
        )
    if paths:
        scoped = prove_on_fix(root, commit, candidates[chosen].guard, paths)
        candidates[chosen] = replace(scoped, shape=candidates[chosen].shape, advice=candidates[chosen].advice)
    return replace(drafted, candidates=tuple(candidates), recommended=chosen)


def _supplied(root: str, commit: Commit, guard: Guard, paths: Sequence[str]) -> Candidate:
    try:
        return prove_on_fix(root, commit, guard, paths)
    except GuardError as error:
        raise GuardError(" ".join([error.problem, *commit.unread[:3]]), error.advice) from None


def _learned_again(
    workspace: Workspace, learned: Learned, known: Entry, changes: dict[str, Any], dry_run: bool
) -> Learned:
    lesson = authoring.written_lesson(workspace, known) or known.lesson
    if dry_run:
        merged = lesson.to_dict() | changes
        if "guard" in changes and not changes["guard"].keys() & set(TYPES):
            merged["guard"] = lesson.to_dict().get("guard", {}) | changes["guard"]
        return replace(learned, lesson=authoring.checked(merged, lesson.id)[0], outcome="dry run")
    if not changes:
        return replace(learned, lesson=lesson, entry=known, outcome="unchanged")
    written = authoring.update(workspace, lesson.id, changes)
    return replace(
        learned,
        lesson=authoring.written_lesson(workspace, written.entry),
        entry=written.entry,
        outcome="revised" if written.changed else "unchanged",
        redacted=written.redacted,
    )


def _stored(workspace: Workspace, actor: Actor, learned: Learned, account: Account) -> Learned:
    lesson, commit, fixed = learned.lesson, learned.commit, learned.candidate
    assert lesson
    if learned.entry and learned.entry.status in ("rejected", "expired") and learned.outcome == "unchanged":
        return learned
    case = case_of(workspace, actor, learned, account)
    if learned.entry is None:
        learned = replace(learned, outcome="proposed", similar=near_duplicates(workspace, lesson.text))
    if lesson.case != case.id:
        lesson = replace(lesson, case=case.id)
        authoring.save(workspace, [lesson], lesson.scope)
        case = timeline.add_to_timeline(workspace, actor, case, "drafted", {"lesson": lesson.id})
    for site in fixed.sites[:_MOST_SIGHTINGS] if fixed else ():
        record_sighting(
            workspace,
            source="fix",
            path=site.path,
            line=site.line,
            hash=line_hash(site.text),
            commit=commit.parent,
            lesson=lesson.id,
            attempt=case.attempt,
            case=case.id,
        )
    return replace(learned, lesson=lesson, entry=workspace.find(lesson.id), case=case)


def _origin(workspace: Workspace, commit: Commit, fixed: Candidate | None) -> Origin:
    if not (fixed and fixed.sites):
        return Origin(reason="no guard points at the lines that were wrong")
    before = (datetime.fromisoformat(commit.date) + timedelta(seconds=1)).isoformat()  # Git drops fractions.
    with open_ledger(workspace.layout) as ledger:
        origins = Origins(ledger)
    found = [origins.of(site.path, [site.text], before) for site in fixed.sites]
    if len({origin.attempt for origin in found}) > 1:
        return Origin(reason="the fixed lines do not all come from one attempt")
    return found[0]
