"""Playbooks: making one from a past attempt, aiming it at an issue, and its runs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Protocol

from fastapi import APIRouter, Request, Response

from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.web import render
from hardwon.web.forms import PageNumber, Posted, paged
from hardwon.web.place import Here, area

router = APIRouter()


@dataclass(frozen=True, slots=True)
class NewPlaybook:
    attempt: str
    workflow: str  # Empty for the attempt's own.
    seen: str  # The version of the workflow that was shown.
    name: str
    description: str
    labels: Sequence[str]
    steering: Sequence[str]
    switches: Mapping[str, bool]
    agent: str  # With `template`, only on a server: it has no attempt's own to keep.
    template: str


class PlaybookData(Protocol):
    def playbooks(self) -> tuple[list[dict[str, Any]], list[str]]:
        """As `playbook list --json`: those that can be read, and what is wrong with the others."""

    def playbook(self, name: str) -> dict[str, Any]: ...

    def finished_attempts(self) -> list[dict[str, Any]]: ...

    def workflows(self) -> list[str]: ...

    def draft(self, attempt: str, workflow: str) -> dict[str, Any]: ...

    def save(self, new: NewPlaybook) -> str:
        """Returns the name that it got."""

    def fetch_issues(self, name: str, pasted: str | None) -> int:
        """From GitHub, unless JSON is given. Only this asks GitHub. Returns how many are open."""

    def issues(self, name: str, query: str, page: int) -> dict[str, Any] | None:
        """Of the last fetch, as `playbook issues --json`, with `at` and `source`. `issues` is paged, and each
        has a `seen`."""

    def issue(self, name: str, number: int) -> dict[str, Any]:
        """One of those, with its `prompt`."""

    def queue(self, name: str, number: str, *, seen: str) -> str:
        """Returns the run's id, as soon as it is in the queue."""

    def runs(self) -> list[dict[str, Any]]:
        """Newest first."""

    def run(self, id: str) -> dict[str, Any]:
        """With its `progress`, and whether it `is_active`."""

    def cancel(self, id: str) -> str:
        """Returns the run's state."""


Data = Annotated[PlaybookData, area("playbooks")]


@router.get("/playbooks")
def playbooks(request: Request, data: Data, number: PageNumber = 1) -> Response:
    found, unread = data.playbooks()
    runs = paged(data.runs(), number)
    return render.page(request, "playbooks/index.html", playbooks=found, unread=unread, runs=runs)


@router.get("/playbooks/new")
def new(request: Request, place: Here, data: Data, attempt: str = "", workflow: str = "") -> Response:
    if not (attempt or place.team):
        return render.page(request, "playbooks/attempts.html", attempts=data.finished_attempts())
    draft = data.draft(attempt, workflow)
    return render.page(request, "playbooks/new.html", draft=draft, workflows=data.workflows())


@router.post("/playbooks/new")
def save(request: Request, place: Here, data: Data, form: Posted) -> Response:
    on, off = form.lines("on"), form.lines("off")
    if both := set(on) & set(off):
        raise HardwonError(f"`{min(both)}` is both on and off.", "Take it out of one list.")
    name = data.save(
        NewPlaybook(
            **{key: form.text(key) for key in ("attempt", "workflow", "seen", "name", "description")},
            agent=form.text("agent"),
            template=form.text("template"),
            labels=form.text("labels").split(","),
            steering=form.each("note"),
            switches=dict.fromkeys(on, True) | dict.fromkeys(off, False),
        )
    )
    note = "Saved." if place.team else "Saved. Commit its file to share it."
    return render.done(request, render.url("/playbook", name=name), note)


@router.get("/playbook")
def playbook(request: Request, data: Data, name: str, q: str = "", number: PageNumber = 1) -> Response:
    found = data.playbook(name)
    return render.page(
        request, "playbooks/playbook.html", playbook=found, listed=data.issues(name, q, number)
    )


@router.post("/playbook/issues")
def fetch_issues(request: Request, data: Data, form: Posted) -> Response:
    count = data.fetch_issues(form.text("name"), form.text("json") if form.each("json") else None)
    note = f"Read {counted(count, 'open issue')}."
    return render.done(request, render.url("/playbook", name=form.text("name")), note)


@router.get("/playbook/issue")
def issue(request: Request, data: Data, name: str, number: int) -> Response:
    return render.page(request, "playbooks/issue.html", name=name, issue=data.issue(name, number))


@router.post("/playbook/queue")
def queue(request: Request, data: Data, form: Posted) -> Response:
    id = data.queue(form.text("name"), form.text("number"), seen=form.text("seen"))
    return render.done(request, render.url("/playbook/run", id=id))


@router.get("/playbook/run")
def run(request: Request, place: Here, data: Data, id: str) -> Response:
    return render.page(request, "team/run.html" if place.team else "playbooks/run.html", run=data.run(id))


@router.post("/playbook/cancel")
def cancel(request: Request, data: Data, form: Posted) -> Response:
    state = data.cancel(form.text("id"))
    if state in ("queued", "running"):
        note = "It has been asked to stop."
    elif state == "cancelled":
        note = "Cancelled."
    else:
        note = f"It ended before it could be cancelled: {state}."
    return render.done(request, render.url("/playbook/run", id=form.text("id")), note)
