"""A case: one defect. Its timeline only grows, and its state follows from the timeline."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Final, Literal, TypedDict, get_args

from hardwon.core import globs
from hardwon.core.paths import applies

CaseSeverity = Literal["critical", "high", "medium", "low"]
CaseState = Literal["open", "investigating", "resolved"]
EventKind = Literal["opened", "changed", "cause", "remedy", "drafted", "resolved", "compared"]
Recurrence = Literal["reopen", "link-new", "no-match"]  # What comparing a sighting with a case decided.

SEVERITIES: tuple[CaseSeverity, ...] = get_args(CaseSeverity)
STATES: tuple[CaseState, ...] = get_args(CaseState)
NO_SIGNATURE: Final = "no_signature"  # In a `changed` event that takes the signature away.


@dataclass(frozen=True, slots=True)
class Signature:
    """What makes two defects the same, such as type `ruff` and target `B006`."""

    type: str
    target: str
    version: int = 1

    def names(self, type: str | None, target: str | None) -> bool:
        return (self.type, self.target) == (type, target)

    def __str__(self) -> str:
        return f"{self.type}:{self.target}"


class StoredSignature(TypedDict):
    type: str
    target: str
    version: int


class EventData(TypedDict, total=False):
    """What an event says. Its kind decides which keys it has, and `storage.py` checks them as it reads."""

    # opened, changed
    title: str
    repository: str | None
    severity: CaseSeverity
    due: str | None
    paths: list[str]
    signature: StoredSignature | None
    no_signature: bool
    commit: str | None
    attempt: str | None
    linked_from: str | None
    # cause, remedy
    text: str
    confirmed: bool
    verified: bool
    evidence: str | None
    # drafted
    lesson: str
    trigger: str | None
    # resolved, and `reason` also for compared
    head: str | None
    reason: str | None
    # compared
    sighting: str
    path: str | None
    line: int | None
    hash: str | None
    signature_version: int | None
    decision: Recurrence
    undated: bool
    dismissed: bool
    flagged: list[str]  # The lessons that it marked as needing revision.
    linked: str  # The case that it opened.


@dataclass(frozen=True, slots=True)
class Event:
    id: str
    step: int  # One more than the highest step that its writer could see.
    kind: EventKind
    by: str
    at: str
    data: EventData = field(default_factory=EventData)

    @property
    def fields(self) -> list[str]:
        """Of a `changed` event: what it changed."""
        return [name.replace("_", " ") for name in self.data]

    @property
    def verdict(self) -> str:
        """Of a `compared` event: its decision, in words."""
        if self.data.get("dismissed"):
            return "Sighting dismissed"
        if self.data.get("undated"):
            return "Cannot tell"
        came_back = {"reopen": "Came back", "link-new": "Came back elsewhere"}
        return came_back.get(self.data["decision"], "No recurrence")

    @property
    def because(self) -> str:
        """Of a `compared` event: its reason, with one full stop."""
        return (self.data["reason"] or "").rstrip(".") + "."

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "kind": self.kind, "by": self.by, "at": self.at, **self.data}


@dataclass(frozen=True, slots=True)
class Cause:
    text: str
    confirmed: bool
    by: str


@dataclass(frozen=True, slots=True)
class Remedy:
    text: str
    verified: bool
    by: str
    evidence: str | None = None


@dataclass(frozen=True, slots=True)
class Resolution:
    by: str
    at: str
    head: str | None  # The commit that was checked out: nothing in its history is a recurrence.
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    title: str
    opened_by: str
    opened_at: str
    state: CaseState = "open"
    repository: str | None = None
    severity: CaseSeverity = "medium"
    due: str | None = None
    paths: tuple[str, ...] = ()  # Its scope; none means the whole repository.
    signature: Signature | None = None
    commit: str | None = None  # The fix.
    attempt: str | None = None  # The attempt that wrote the defect.
    linked_from: str | None = None  # The case that had this defect first, in another scope.
    cause: Cause | None = None
    remedy: Remedy | None = None
    resolutions: tuple[Resolution, ...] = ()
    timeline: tuple[Event, ...] = ()

    @property
    def comparisons(self) -> list[Event]:
        return [event for event in self.timeline if event.kind == "compared"]

    def last(self, *kinds: EventKind) -> Event | None:
        """The latest event of these kinds."""
        return next((event for event in reversed(self.timeline) if event.kind in kinds), None)

    def covers(self, path: str | None) -> bool:
        """What has no path, such as a failed test, cannot be shown to lie outside."""
        return path is None or applies(globs.expand(self.paths), path)

    def is_overdue(self, today: str) -> bool:
        return self.state != "resolved" and self.due is not None and self.due < today

    def to_json(self) -> dict[str, Any]:
        return asdict(replace(self, timeline=())) | {
            "paths": list(self.paths),
            "resolutions": [asdict(each) for each in self.resolutions],
            "timeline": [event.to_json() for event in self.timeline],
        }


def case_from(id: str, events: Iterable[Event]) -> Case:
    """Order comes from steps. Clocks only order events of which neither could see the other."""
    timeline = tuple(sorted(events, key=lambda event: (event.step, event.at, event.id)))
    case = Case(id, "(untitled)", timeline[0].by, timeline[0].at, timeline=timeline)
    for event in timeline:
        case = _after(case, event)
    return case


def _after(case: Case, event: Event) -> Case:
    data = event.data
    worked_on = "investigating" if case.state == "open" else case.state
    match event.kind:
        case "opened" | "changed":
            return _changed(case, data)
        case "cause":
            return replace(case, state=worked_on, cause=Cause(data["text"], data["confirmed"], event.by))
        case "remedy":
            remedy = Remedy(data["text"], data["verified"], event.by, data.get("evidence"))
            return replace(case, state=worked_on, remedy=remedy)
        case "resolved":
            resolution = Resolution(event.by, event.at, data.get("head"), data.get("reason"))
            return replace(case, state="resolved", resolutions=(*case.resolutions, resolution))
        case "compared" if data["decision"] == "reopen":
            return replace(case, state="investigating")
    return case


def _changed(case: Case, data: EventData) -> Case:
    case = replace(
        case,
        title=data.get("title", case.title),
        repository=data.get("repository", case.repository),
        severity=data.get("severity", case.severity),
        due=data.get("due", case.due),
        commit=data.get("commit", case.commit),
        attempt=data.get("attempt", case.attempt),
        linked_from=data.get("linked_from", case.linked_from),
    )
    if "paths" in data:
        case = replace(case, paths=tuple(data["paths"]))
    if data.get(NO_SIGNATURE):
        return replace(case, signature=None)
    new, old = data.get("signature"), case.signature
    if not new or (old and old.names(new["type"], new["target"])):
        return case
    # Counted here, so that two branches that each change it do not share a number.
    version = old.version + 1 if old else new["version"]
    return replace(case, signature=Signature(new["type"], new["target"], version))


def by_urgency(cases: Iterable[Case], today: str) -> list[Case]:
    """Overdue first, then by severity and due date. Resolved cases come last."""

    def urgency(case: Case) -> tuple[object, ...]:
        rank = (not case.is_overdue(today), case.state == "resolved", SEVERITIES.index(case.severity))
        return *rank, case.due is None, case.due, case.opened_at, case.id

    return sorted(cases, key=urgency)


def unfinished(case: Case) -> dict[str, str]:
    """What the investigation still lacks, each with the command that supplies it."""
    lacks = {}
    if not (case.cause and case.cause.confirmed):
        lacks["a confirmed cause"] = f"hardwon case cause {case.id}{'' if case.cause else ' TEXT'} --confirm"
    if not (case.remedy and case.remedy.verified):
        lacks["a verified remedy"] = f"hardwon case remedy {case.id}{'' if case.remedy else ' TEXT'} --verify"
    return lacks


def is_as_drafted(case: Case) -> bool:
    """Whether its cause and its remedy are untouched since its lesson was drafted."""
    latest = case.last("cause", "remedy", "drafted")
    return latest is not None and latest.kind == "drafted"


def missing_for_admission(case: Case, reviewer: str) -> dict[str, str]:
    lacks = unfinished(case)
    if not case.repository:
        lacks["a repository"] = f"hardwon case update {case.id} --repository NAME"
    if not reviewer.strip():
        lacks["a reviewer"] = "git config user.name NAME"
    return lacks
