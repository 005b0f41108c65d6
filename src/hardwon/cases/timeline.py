"""Opens, finds and advances cases. What takes a person goes through `decisions.py`, which puts the gate first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, cast

from hardwon.cases.records import (
    NO_SIGNATURE,
    SEVERITIES,
    Case,
    CaseSeverity,
    Event,
    EventData,
    EventKind,
    Signature,
    by_urgency,
    case_from,
    missing_for_admission,
    unfinished,
)
from hardwon.cases.storage import add_event, case_ids, read_case
from hardwon.core import globs
from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NeedsPersonError, NextAction, NotFoundError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.lesson_fields import MAX_FIELD_CHARS
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten, unix_lines, well_formed
from hardwon.store.config import read_config
from hardwon.store.index.entries import shelved_entries
from hardwon.store.journal import Batch
from hardwon.store.setup import ensure_config
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.git.changes import commit_of
from hardwon.system.git.run import ask


@dataclass(frozen=True, slots=True)
class Listed:
    cases: list[Case]
    total: int  # Before the filters and the limit.
    today: str
    problems: list[str]

    def to_json(self) -> dict[str, Any]:
        cases = [case.to_json() | {"overdue": case.is_overdue(self.today)} for case in self.cases]
        return {"cases": cases, "total": self.total, "warnings": self.problems}


def open_case(
    workspace: Workspace,
    actor: Actor,
    title: str,
    *,
    severity: CaseSeverity = "medium",
    due: str | None = None,
    signature: Signature | None = None,
    paths: Sequence[str] = (),
    commit: str | None = None,
    attempt: str | None = None,
    linked_from: str | None = None,
    batch: Batch | None = None,
) -> Case:
    given = {"due": due, "signature": signature, "paths": paths, "commit": commit, "attempt": attempt}
    given = {name: value for name, value in (given | {"linked_from": linked_from}).items() if value}
    data = _checked(workspace, {"title": title, "severity": severity, **given})
    layout = workspace.layout
    ensure_config(layout)
    repository = read_config(layout)["id"] or ask(layout.root, "remote", "get-url", "origin")
    data["repository"] = cleaned(repository) or None
    return _append(workspace, actor, files.random_id(), (), "opened", data, batch)


def change_case(workspace: Workspace, actor: Actor, id: str, changes: Mapping[str, Any]) -> Case:
    """Takes the fields of `open_case`, and `repository`. Another signature is a new version, and None clears it."""
    case = find_case(workspace, id)
    data = _checked(workspace, changes)
    if signature := data.get("signature"):
        signature["version"] = _version_of(case, signature["type"], signature["target"])
    current = case.to_json()
    data = cast(EventData, {name: value for name, value in data.items() if value != current[name]})
    if "signature" in data and data["signature"] is None:
        del data["signature"]
        data[NO_SIGNATURE] = True
    return add_to_timeline(workspace, actor, case, "changed", data) if data else case


def _version_of(case: Case, type: str, target: str) -> int:
    if case.signature is None:  # It may have had one, which was cleared.
        earlier = filter(None, (event.data.get("signature") for event in case.timeline))
        return max((signature["version"] for signature in earlier), default=0) + 1
    return case.signature.version + (not case.signature.names(type, target))


def record_cause(
    workspace: Workspace, actor: Actor, id: str, text: str | None, *, confirmed: bool | None
) -> Case:
    return with_cause(workspace, actor, find_case(workspace, id), text, confirmed=confirmed)


def with_cause(
    workspace: Workspace,
    actor: Actor,
    case: Case,
    text: str | None,
    *,
    confirmed: bool | None,
    batch: Batch | None = None,
) -> Case:
    """With no text, it is about the cause on record. With `confirmed` None, only new words make it a guess.

    What an agent says is never stored as confirmed.
    """
    old = case.cause
    text = cleaned(text) or (old.text if old else "")
    if not text:
        raise HardwonError(f"Case {case.id} has no cause yet.", "Say what went wrong.")
    if confirmed is None or (confirmed and actor.is_agent):
        confirmed = old is not None and old.text == text and old.confirmed
    if old and (old.text, old.confirmed) == (text, confirmed):
        return case
    return add_to_timeline(workspace, actor, case, "cause", {"text": text, "confirmed": confirmed}, batch)


def record_remedy(
    workspace: Workspace,
    actor: Actor,
    id: str,
    text: str | None,
    *,
    verified: bool | None,
    evidence: str | None = None,
) -> Case:
    return with_remedy(workspace, actor, find_case(workspace, id), text, verified=verified, evidence=evidence)


def with_remedy(
    workspace: Workspace,
    actor: Actor,
    case: Case,
    text: str | None,
    *,
    verified: bool | None,
    evidence: str | None,
    batch: Batch | None = None,
) -> Case:
    """As `with_cause`. Evidence of None stays while the text does, and an empty one clears it."""
    old = case.remedy
    text = cleaned(text) or (old.text if old else "")
    if not text:
        raise HardwonError(f"Case {case.id} has no remedy yet.", "Say what fixes it.")
    same = old if old and old.text == text else None
    if evidence is None and same:
        evidence = same.evidence
    evidence = cleaned(evidence) or None
    if verified is None or (verified and actor.is_agent):
        # A person's word does not cover evidence that an agent puts under it.
        verified = same is not None and same.verified and (same.evidence == evidence or not actor.is_agent)
    if same and (same.verified, same.evidence) == (verified, evidence):
        return case
    data: EventData = {"text": text, "verified": verified, "evidence": evidence}
    return add_to_timeline(workspace, actor, case, "remedy", data, batch)


def resolve_case(workspace: Workspace, actor: Actor, id: str, *, reason: str | None = None) -> Case:
    """It takes a confirmed cause and a verified remedy, or else a reason."""
    case = find_case(workspace, id)
    if actor.is_agent:
        raise NeedsPersonError(
            "Only a person can resolve a case.", f"Ask for `hardwon case resolve {case.id}`."
        )
    if case.state == "resolved":
        return case
    reason = cleaned(reason) or None
    if (lacks := unfinished(case)) and not reason:
        raise RefusedError(
            f"Case {case.id} lacks {_listed(lacks)}.",
            NextAction(
                f"Run {_commands(lacks)}, or close it as it is with --reason.",
                page="Supply that, or say why the case is closed as it is.",
            ),
        )
    head = ask(workspace.layout.root, "rev-parse", "--verify", "--quiet", "HEAD")
    return add_to_timeline(workspace, actor, case, "resolved", {"head": head, "reason": reason})


def find_case(workspace: Workspace, prefix: str) -> Case:
    """The case that an id, or a unique start of one, names."""
    prefix = well_formed(prefix).strip()
    ids = case_ids(workspace.layout)
    found = [prefix] if prefix in ids else [id for id in ids if prefix and id.startswith(prefix)]
    if not found:
        raise NotFoundError(
            f"No case has the id `{shorten(prefix, 80)}`.",
            NextAction("See `hardwon case list`.", page="See Memory, which lists the cases."),
        )
    if found[1:]:
        raise HardwonError(f"`{prefix}` starts {len(found)} cases' ids.", "Give more of the id.")
    case, problems = read_case(workspace.layout, found[0])
    if case is None:
        raise problems[0]
    return case


def list_cases(
    workspace: Workspace,
    *,
    states: Sequence[str] = (),
    severities: Sequence[str] = (),
    limit: int | None = None,
) -> Listed:
    read = [read_case(workspace.layout, id) for id in case_ids(workspace.layout)]
    today = date.today().isoformat()
    cases = by_urgency((case for case, _ in read if case), today)
    wanted = [
        case
        for case in cases
        if (not states or case.state in states) and (not severities or case.severity in severities)
    ]
    return Listed(wanted[:limit], len(cases), today, [str(each) for _, problems in read for each in problems])


def lessons_of(workspace: Workspace, case: Case) -> list[Entry]:
    """Oldest first."""
    return [entry for entry in shelved_entries(workspace.index) if entry.lesson.case == case.id]


def check_admissible(workspace: Workspace, lesson: Lesson, actor: Actor, case: Case | None = None) -> None:
    """Refuses a lesson whose case is not ready, naming all that is missing.

    `case` stands in for the stored one, where the admission itself will complete it.
    """
    if not lesson.case:
        return
    try:
        case = case or find_case(workspace, lesson.case)
    except NotFoundError:
        raise RefusedError(
            f"{lesson.id} comes from case {lesson.case}, which is not in this repository.",
            f"Restore the case with git, or delete the `case` line in {lesson.source_path}.",
        ) from None
    if lacks := missing_for_admission(case, actor.name):
        raise RefusedError(
            f"{lesson.id} cannot be admitted: its case {case.id} lacks {_listed(lacks)}.",
            NextAction(f"Run {_commands(lacks)}.", page="Complete the case, then admit it."),
        )


def add_to_timeline(
    workspace: Workspace,
    actor: Actor,
    case: Case,
    kind: EventKind,
    data: EventData,
    batch: Batch | None = None,
) -> Case:
    return _append(workspace, actor, case.id, case.timeline, kind, data, batch)


def cleaned(text: str | None) -> str:
    """Fit to be stored: well formed, with LF line ends and no secrets."""
    if text and len(text) > MAX_FIELD_CHARS:
        raise HardwonError(f"The text has more than {MAX_FIELD_CHARS:,} characters.", "Shorten it.")
    return redact(unix_lines(well_formed(text or "")).replace("\0", "").lstrip("\ufeff")).strip()


def parse_signature(text: str) -> Signature:
    type, _, target = text.partition(":")
    return cleaned_signature(Signature(type, target))


def cleaned_signature(signature: Signature) -> Signature:
    type, target = cleaned(signature.type).lower(), cleaned(signature.target)
    if not (type and target):
        raise HardwonError(
            "A signature needs a type and a target.", "Write it as TYPE:TARGET, such as ruff:B006."
        )
    return Signature(type, target, signature.version)


def _append(
    workspace: Workspace,
    actor: Actor,
    id: str,
    timeline: Sequence[Event],
    kind: EventKind,
    data: EventData,
    batch: Batch | None,
) -> Case:
    step = max((event.step for event in timeline), default=0) + 1
    event = Event(files.random_id(), step, kind, cleaned(actor.name), files.now(), data)
    add_event(workspace.layout, id, event, batch)
    return case_from(id, (*timeline, event))


def _checked(workspace: Workspace, given: Mapping[str, Any]) -> EventData:
    """The details of a case as a door gave them, cleaned and checked."""
    data: dict[str, Any] = {}
    for name, value in given.items():
        if name == "signature":
            data[name] = asdict(cleaned_signature(value)) if value else None
        elif name == "paths":
            data[name] = list(dict.fromkeys(filter(None, map(cleaned, value))))
            globs.expand(data[name])
        else:
            data[name] = " ".join(cleaned(value).split()) or None
    if data.get("title", "") is None:
        raise HardwonError("The case has no title.", "Say in one line what went wrong.")
    if data.get("severity", SEVERITIES[0]) not in SEVERITIES:
        raise HardwonError(f"`{data['severity']}` is no severity.", f"Use one of: {', '.join(SEVERITIES)}.")
    if data.get("due"):
        try:
            data["due"] = date.fromisoformat(data["due"]).isoformat()
        except ValueError:
            raise HardwonError(
                f"`{shorten(data['due'], 40)}` is no date.", "Write it as YYYY-MM-DD."
            ) from None
    if data.get("commit"):
        data["commit"] = commit_of(workspace.layout.root, data["commit"])
    return cast(EventData, data)


def _listed(lacks: Mapping[str, str]) -> str:
    *first, last = lacks
    return f"{', '.join(first)} and {last}" if first else last


def _commands(lacks: Mapping[str, str]) -> str:
    return " and ".join(f"`{command}`" for command in lacks.values())
