"""How far each lesson got in one attempt, and why it got no further."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from hardwon.agents import transcripts
from hardwon.agents.transcripts.passage import UnreadableError
from hardwon.core.errors import NotFoundError
from hardwon.core.lesson import Lesson
from hardwon.evidence.transcript_reading import OF_AN_ATTEMPT, Reading, read
from hardwon.store.event_types import Kind
from hardwon.store.index.entries import entries_starting
from hardwon.store.ledger.database import Ledger, Recorded
from hardwon.store.workspace import Workspace

STEPS = ("installed", "delivered", "exposed", "used")
ASKED = ("retrieved", "acknowledged")
_FACTS = ("agent", "agent_version", "model", "parent", "started")
Step = dict[str, Any]


def trail(workspace: Workspace, ledger: Ledger, id: str | None, only: Lesson | None = None) -> dict[str, Any]:
    """Each step has `at`, `channel` and `reason`: a time, or else the reason that there is none."""
    attempt = ledger.attempt(id) if id else _latest(ledger, ledger.attempts())
    given = ledger.events(OF_AN_ATTEMPT, attempt=attempt["id"])
    reading = _reading(workspace, ledger, attempt, given)
    versions: dict[tuple[str, str], list[Recorded]] = {}
    for event in given:
        versions.setdefault((event.lesson or "", event.version or ""), []).append(event)
    for lesson, (_, version) in reading.cited.items():
        versions.setdefault((lesson, version), [])
    if only:
        versions = {key: events for key, events in versions.items() if key[0] == only.id}
        versions = versions or {(only.id, only.version): []}
    lessons = [
        {"lesson": lesson, "version": version, "title": _title(workspace, lesson)}
        | _steps(ledger, attempt, reading, lesson, version, events)
        for (lesson, version), events in versions.items()
    ]
    children = ledger.children(attempt["id"])
    facts = {name: attempt.get(name) for name in _FACTS}
    return {"attempt": attempt["id"], **facts, "children": children, "lessons": lessons}


def _reading(workspace: Workspace, ledger: Ledger, attempt: dict[str, Any], given: list[Recorded]) -> Reading:
    """The transcript is read again, since the reasons are not stored."""
    if not workspace.layout.parts.has_transcripts:
        return Reading(problem="unknown: its transcript is on its device")
    try:
        named = [it.data.get("transcript") for it in ledger.events(("attempt",), attempt=attempt["id"])]
        source = transcripts.locate(attempt, [path if isinstance(path, str) else "" for path in named])
        return read(workspace, attempt, source, given)
    except UnreadableError as error:
        return Reading(problem=str(error))


def _latest(ledger: Ledger, attempts: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """The session that was active last, which a resumed one may be. Its children are listed under it."""
    if not attempts:
        raise NotFoundError("No attempt is recorded yet.", "Run an agent here; `hardwon init` wires one.")
    recent = [event.attempt or "" for event in ledger.events(("attempt", "manifest", "stop"), newest=200)]
    roots = [id for id in (*recent, *reversed(attempts)) if id in attempts and not attempts[id].get("parent")]
    return attempts[roots[0] if roots else next(reversed(attempts))]


def _title(workspace: Workspace, id: str) -> str | None:
    return next((it.lesson.title for it in entries_starting(workspace.index, id) if it.lesson.id == id), None)


def _steps(
    ledger: Ledger,
    attempt: Mapping[str, Any],
    reading: Reading,
    lesson: str,
    version: str,
    events: Sequence[Recorded],
) -> dict[str, Step]:
    agent = attempt.get("agent") or "this agent"
    installed = [
        event
        for event in ledger.events(("installed",), lesson=lesson)
        if event.version == version and event.data.get("agent") == agent
        if event.data.get("clone") == attempt.get("clone")  # A pool has every device's.
    ]
    first = {event.kind: _seen(event.at, event.data) for event in reversed((*installed, *events))}
    delivered = [event for event in events if event.kind == "delivered"]
    # Where .git is read-only, what the transcript shows could not be recorded.
    for event in delivered:
        if at := reading.arrived.get(event.data.get("manifest", "")):
            first.setdefault("exposed", _seen(at, event.data))
    if lesson in reading.cited and reading.cited[lesson][1] == version:
        first.setdefault("used", _seen(reading.cited[lesson][0], {}))
    native = any(event.data.get("channel") != "hook" for event in installed[-1:])
    cited_as = reading.cited.get(lesson)
    reasons: dict[Kind, str] = {
        "installed": f"this version was not installed for {agent}",
        "delivered": "the client loads it by itself" if native else "no hook gave it to this attempt",
        "exposed": _why_not_exposed(agent, reading, delivered, native),
        "used": f"cited as version {cited_as[1]}" if cited_as else reading.problem or "not cited",
        "retrieved": "not asked for",
        "acknowledged": "not acknowledged",
    }
    return {
        kind: first.get(kind) or {"at": None, "channel": None, "reason": why} for kind, why in reasons.items()
    }


def _seen(at: str, data: Mapping[str, Any]) -> Step:
    details = {name: data[name] for name in ("occasion", "form") if data.get(name)}
    return {"at": at, "channel": data.get("channel"), "reason": None, **details}


def _why_not_exposed(agent: str, reading: Reading, delivered: Sequence[Recorded], native: bool) -> str:
    if not delivered:
        return "the client did not report loading it" if native else "it was not delivered"
    manifests = {event.data.get("manifest") for event in delivered}
    if reading.problem:
        return reading.problem
    if manifests & reading.cut:
        return "cut: the transcript holds only part of what was given"
    if manifests <= reading.unkept:
        return "the text that was given is no longer kept"
    if all(transcripts.is_unstored(agent, event.data.get("occasion", "")) for event in delivered):
        return "the client stores no context that is given at this event"
    return "not in the transcript"
