"""Everything that waits for a person, in one list."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from hardwon.cases.recurrence import Possible
from hardwon.core.actor import Actor
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.core.review import Decision
from hardwon.core.secrets.redact import redact
from hardwon.gate.person import pass_gate
from hardwon.guards.allowances import UNALLOWED_CHANGE, WRITE
from hardwon.guards.lost_paths import with_lost_paths
from hardwon.inbox.drafted_guards import DraftedGuard, drafted_guard
from hardwon.learn.sweep.decisions import answer_recurrence, decide_whole, find_recurrence, recurrence_id
from hardwon.learn.sweep.run import Swept, run_sweep, survey
from hardwon.learn.sweep.thresholds import key_of
from hardwon.learn.sweep.topics import Topic
from hardwon.lessons import decisions
from hardwon.lessons.decided import Settled
from hardwon.lessons.skills import repo_map
from hardwon.playbooks.profile import protection
from hardwon.playbooks.profile.trust import trust
from hardwon.store import requests
from hardwon.store.index.entries import guarded_entries, waiting_entries
from hardwon.store.spool import events
from hardwon.store.workspace import Workspace
from hardwon.system import files

if TYPE_CHECKING:
    from hardwon.core.guard import GuardMode
    from hardwon.store.requests import Request, RequestAction, RequestState

WaitingKind = Literal[
    "proposal",
    "revision",
    "conflict",
    "needs-revision",
    "stale",
    "recurrence",
    "allowance",
    "report",
    "request",
]

# The kind and title of requests whose subject is no lesson.
_ABOUT_PATHS: dict[RequestAction, tuple[WaitingKind, str]] = {
    WRITE: ("allowance", "Let an agent write {} once"),  # A protection or a `path` guard refused it.
    UNALLOWED_CHANGE: (
        "report",
        "The protected path {} changed during an agent's turn, and nobody allowed it",
    ),
    "protect": ("request", "An agent asks to protect {}"),
    "unprotect": ("request", "An agent asks to lift the protection of {}"),
}


def kind_in_words(kind: str) -> str:
    return "permission" if kind == "allowance" else kind


@dataclass(frozen=True, slots=True)
class Waiting:
    id: str
    kind: WaitingKind
    title: str
    entry: Entry | None = None
    request: Request | None = None
    topic: Topic | None = None  # Of what the sweep drafted.
    recurrence: Possible | None = None
    draft: DraftedGuard | None = None  # Of a guard that was drafted from a rule.

    def to_json(self) -> dict[str, Any]:
        lesson = self.entry.lesson.id if self.entry else None
        return {
            "id": self.id,
            "kind": self.kind,
            "title": self.title,
            "lesson": lesson,
            "questions": self.entry.questions if self.entry else [],
            "request": self.request,
            "sweep": self.topic.to_json() if self.topic else None,
            "recurrence": self.recurrence.to_json() if self.recurrence else None,
        }


def inbox(workspace: Workspace, swept: Swept | None = None) -> list[Waiting]:
    """Requests first: an agent may be held up by one. Drafted guards come last, in their rules' order.

    Without `swept`, it runs the sweep.
    """
    swept = swept or run_sweep(workspace)
    topics, folded = {it.offered[0].lesson.id: it for it in swept.topics if it.offered}, swept.folded
    entries = {entry.lesson.id: entry for entry in _waiting_lessons(workspace)}
    lessons = [
        Waiting(id, _kind(entry), entry.lesson.title, entry, topic=topics.get(id), draft=drafted_guard(entry))
        for id, entry in entries.items()
    ]
    listed = {item.id for item in lessons}
    asked = [
        _request_item(workspace, request)
        for request in requests.all_requests(workspace.layout)
        if request["state"] == "waiting"
        and not (request["action"] == "admit" and request["subject"] in listed)
    ]
    back = [Waiting(recurrence_id(it), "recurrence", it.title, recurrence=it) for it in swept.recurrences]
    lessons.sort(key=lambda item: -len(item.topic.seen) if item.topic else 0)
    lessons.sort(key=lambda item: item.draft.order if item.draft else ())
    return asked + back + [item for item in lessons if item.id not in folded]


def _waiting_lessons(workspace: Workspace) -> list[Entry]:
    """The index does not follow the files that guards cover, so those that lost theirs are found here."""
    guarded = with_lost_paths(workspace, guarded_entries(workspace.index))
    waiting = {entry.lesson.id: entry for entry in waiting_entries(workspace.index)}
    waiting |= {entry.lesson.id: entry for entry in guarded if entry.lost_paths}
    return list(waiting.values())


def is_lesson(workspace: Workspace, id: str) -> bool:
    """False for the id of a request or of a possible recurrence."""
    return not (find_request(workspace, id) or find_recurrence(workspace, id))


def settle(
    workspace: Workspace,
    actor: Actor,
    decision: Decision,
    ids: Sequence[str],
    *,
    reason: str | None = None,
    seen: Mapping[str, str] | None = None,
    only: str | None = None,
    mode: GuardMode | None = None,
) -> list[Settled]:
    """Decide any items of the inbox."""
    asked = {id: request for id in ids if (request := find_request(workspace, id))}
    back = {id: possible for id in ids if (possible := find_recurrence(workspace, id))}
    if (asked or back) and decision not in ("admit", "reject"):
        raise RefusedError(
            "A request or a recurrence can only be admitted or rejected.",
            NextAction("Use `hardwon review admit|reject`.", page="Decide it on its card."),
        )
    if (asked or back) and mode:
        raise RefusedError(
            "A request or a recurrence has no mode.",
            NextAction("Admit it without --mode.", page="Decide it on its card."),
        )
    lessons = [id for id in ids if id not in asked and id not in back]
    before = {entry.lesson.id: entry for entry in map(workspace.find, lessons)}
    entries = (
        decide_whole(workspace, actor, decision, lessons, reason=reason, seen=seen, only=only, mode=mode)
        if lessons
        else []
    )
    settled = [_settled_lesson(before.get(entry.lesson.id), entry, decision, mode) for entry in entries]
    for possible in back.values():
        status, outcome = answer_recurrence(workspace, actor, possible, decision == "admit", reason)
        id = recurrence_id(possible)
        settled.append(Settled(id=id, title=possible.title, status=status, outcome=outcome, changed=True))
    if back or any(key_of(it.lesson) for it in entries):
        survey(workspace)  # For the count at an agent's start.
    return settled + [
        _answer(workspace, actor, each, decision == "admit", reason, seen) for each in asked.values()
    ]


def find_request(workspace: Workspace, prefix: str) -> Request | None:
    if len(prefix) < 4 or prefix[0] != "r":
        return None
    found = [
        request for request in requests.all_requests(workspace.layout) if request["id"].startswith(prefix)
    ]
    return found[0] if len(found) == 1 else None


def _answer(
    workspace: Workspace,
    actor: Actor,
    request: Request,
    grant: bool,
    reason: str | None,
    seen: Mapping[str, str] | None,
) -> Settled:
    layout = workspace.layout
    pass_gate(layout, actor, "admit" if grant else "reject", [request["id"]])
    id, title = request["id"], _request_item(workspace, request).title
    state: RequestState = "granted" if grant else "refused"
    if request["state"] == state:
        return Settled(id=id, title=title, status=state, outcome=_already(state), changed=False)
    why = request.get("reason") or reason or "an agent asked for it"
    if grant:
        _carry_out(workspace, actor, request, why, seen)
    answered: Request = {
        **request,
        "state": state,
        "decided_by": actor.name,
        "decided_at": files.now(),
        "answer": reason and redact(reason),
    }
    requests.save_request(layout, answered)
    without_code = {name: value for name, value in answered.items() if name != "text"}
    events.record(layout, None, "request-decided", request=without_code)
    return Settled(id=id, title=title, status=state, outcome=state, changed=True)


def _carry_out(
    workspace: Workspace, actor: Actor, request: Request, why: str, seen: Mapping[str, str] | None
) -> None:
    action, subject = request["action"], request["subject"]
    match action:
        case "waiver" | "protected-write" | "went-around":
            pass  # The answer itself is all that these ask for.
        case "forget":
            decisions.forget(workspace, actor, subject, reason=why)
        case "trust":
            trust(workspace, actor, seen=subject)
        case "protect" | "unprotect":
            protection.change(workspace, actor, action, [subject])
        case repo_map.OPT_IN:
            repo_map.opt_in(workspace, actor)
        case _:
            read = seen if action in ("admit", "reject") else None  # The others are not about a revision.
            decide_whole(workspace, actor, action, [subject], reason=why, seen=read)


def _settled_lesson(
    before: Entry | None, after: Entry, decision: Decision, mode: GuardMode | None
) -> Settled:
    """A reconfirm always records what the lesson watches as it is now, though its entry may read the same."""
    changed = after != before or decision == "reconfirm"
    outcome = _outcome(after, decision)
    if mode and after.status == "admitted" and after.lesson.guard:
        outcome += f" as {mode}"
    return Settled(
        id=after.lesson.id,
        title=after.lesson.title,
        status=after.status,
        version=after.lesson.version,
        outcome=outcome if changed else _already(outcome),
        changed=changed,
    )


def _already(outcome: str) -> str:
    return f"already {outcome}, so nothing was changed"


def _outcome(entry: Entry, decision: Decision) -> str:
    if decision == "reject" and entry.status == "admitted":
        return "the revision is rejected, and the admitted version stays in force"
    return entry.status + (f" ({', '.join(entry.labels)})" if entry.labels else "")


def _kind(entry: Entry) -> WaitingKind:
    kinds: dict[WaitingKind, object] = {
        "conflict": entry.conflict,
        "proposal": entry.status == "proposed",
        "revision": entry.pending,
        "needs-revision": entry.needs_revision,
        "stale": entry.stale or entry.questions,
    }
    return next(kind for kind, holds in kinds.items() if holds)


def _request_item(workspace: Workspace, request: Request) -> Waiting:
    if request["action"] in _ABOUT_PATHS:
        kind, title = _ABOUT_PATHS[request["action"]]
        where = f" (worktree {request['worktree']})" if request.get("worktree") else ""
        return Waiting(request["id"], kind, title.format(request["subject"]) + where, None, request)
    try:
        entry = workspace.find(request["subject"])
    except HardwonError:
        entry = None
    subject = f"“{entry.lesson.title}”" if entry else request["subject"]
    if request["action"] == "waiver":
        place = f"at {request['path']}:{request['line']}" if request["path"] else "for a command"
        kind, title = "allowance", f"Waive {subject} {place}"
    elif request["action"] == "trust":  # Its subject is a digest.
        kind, title = "request", "An agent asks to trust these commands"
    else:
        kind, title = "request", f"An agent asks to {request['action']} {subject}"
    because = f": {request['reason']}" if request.get("reason") else ""
    return Waiting(request["id"], kind, title + because, entry, request)
