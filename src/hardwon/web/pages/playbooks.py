"""Playbooks: making one from a past attempt, aiming it at an issue, and its runs."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response

from hardwon import __version__
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import counted, digest
from hardwon.playbooks import drafting, github, issues
from hardwon.playbooks.issue import Issue, issues_from, number_in
from hardwon.playbooks.records import Playbook
from hardwon.playbooks.runs import background, launch, results
from hardwon.playbooks.runs.storage import all_runs
from hardwon.playbooks.storage import WORKFLOWS
from hardwon.system import files
from hardwon.web import render
from hardwon.web.forms import PageNumber, Posted, paged
from hardwon.web.permissions import changes
from hardwon.web.place import Area, Here, opened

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


class PlaybooksArea(Area):
    """Asking GitHub is too slow for a page load, so the last list of issues is cached in a derived file."""

    def playbooks(self) -> tuple[list[dict[str, Any]], list[str]]:
        """As `playbook list --json`: those that can be read, and what is wrong with the others."""
        found, problems = results.list_playbooks(self.workspace.layout)
        return [each.to_json() for each in found], problems

    def playbook(self, name: str) -> dict[str, Any]:
        return results.listed(self.workspace.layout, self._find(name)).to_json()

    def finished_attempts(self) -> list[dict[str, Any]]:
        try:
            return [each.to_json() for each in drafting.finished_attempts(self.workspace)]
        except NotFoundError:  # There is none.
            return []

    def workflows(self) -> list[str]:
        return WORKFLOWS.names(self.workspace.layout)

    def draft(self, attempt: str, workflow: str) -> dict[str, Any]:
        return drafting.draft_from(self.workspace, attempt, workflow).to_json()

    def save(self, new: NewPlaybook) -> str:
        """Returns the name that it got."""
        workspace = self.workspace
        draft = drafting.draft_from(workspace, new.attempt, new.workflow).playbook
        if draft.workflow.version != new.seen:
            raise RefusedError("The workflow has changed since you read it.", "Reload the page.")
        captured = {slug: on for slug, on in draft.skills.items() if new.switches.get(slug) == on}
        added = {slug: on for slug, on in new.switches.items() if slug not in captured}
        wished = drafting.revised(
            workspace, replace(draft, skills=captured), steering=new.steering, switches=added
        )
        return drafting.save_playbook(
            workspace, self.actor, wished, new.name, description=new.description, labels=new.labels
        ).name

    def fetch_issues(self, name: str, pasted: str | None) -> int:
        """From GitHub, unless JSON is given. Only this asks GitHub. Returns how many are open."""
        found = self._read_issues(pasted)
        # The order is every playbook's. With it cached, a load weighs only the issues that it shows.
        ranked = issues.issues_for(self.workspace, replace(self._find(name), labels=()), "", found)
        ordered = {it.number: it for it in (*(each.issue for each in ranked.found), *found)}.values()
        cached = [stored(it) for it in ordered]
        about = {
            "format": __version__,
            "at": files.now(),
            "source": "GitHub" if pasted is None else "pasted JSON",
        }
        files.write_state(self._file, about | {"open": ranked.open, "issues": cached})
        return ranked.open

    def issues(self, name: str, query: str, page: int) -> dict[str, Any] | None:
        """Of the last fetch, as `playbook issues --json`, with `at` and `source`. `issues` is paged, and each
        has a `seen`."""
        about, known = self._fetched_issues()
        if not about:
            return None
        playbook, by_number = self._find(name), number_in(query) is not None
        wanted = [it for it in known if not query or it.is_found_by(query)]
        shown = paged([it for it in wanted if by_number or not playbook.declines(it)], page)
        listed = issues.issues_for(self.workspace, playbook, query, shown.rows)
        result = listed.to_json()
        rows = [
            row | {"seen": seen_of(playbook, it.issue), "obstacle": it.obstacle}
            for row, it in zip(result["issues"], listed.found, strict=True)
        ]
        return result | about | {"issues": replace(shown, rows=rows)}

    def issue(self, name: str, number: int) -> dict[str, Any]:
        """One of those, with its `prompt`."""
        playbook, found = (
            self._find(name),
            issues.find_issue(self.workspace, str(number), self._fetched_issues()[1]),
        )
        [row] = issues.issues_for(self.workspace, playbook, str(number), [found]).to_json()["issues"]
        return {**row, "prompt": playbook.prompt(found), "seen": seen_of(playbook, found)}

    def queue(self, name: str, number: str, *, seen: str) -> str:
        """Returns the run's id, as soon as it is in the queue."""
        playbook, found = (
            self._find(name),
            issues.find_issue(self.workspace, number, self._fetched_issues()[1]),
        )
        if seen != seen_of(playbook, found):
            raise RefusedError("The issue or the playbook has changed since you read it.", "Reload the page.")
        return self._start(playbook, found)

    def runs(self) -> list[dict[str, Any]]:
        """Newest first."""
        return [each.to_json() for each in reversed(all_runs(self.workspace.layout))]

    def run(self, id: str) -> dict[str, Any]:
        """With its `progress`, and whether it `is_active`."""
        progress: list[str] = []
        found = results.follow(self.workspace.layout, id, progress.append, wait=False)
        return found.to_json() | {"is_active": found.is_active, "progress": progress}

    def cancel(self, id: str) -> str:
        """Returns the run's state."""
        return results.cancel(self.workspace.layout, id).state

    def _start(self, playbook: Playbook, issue: Issue) -> str:
        plan = launch.plan_run(self.workspace, self.actor, playbook, issue)
        return background.queue_run(self.workspace.layout, plan).id

    def _read_issues(self, pasted: str | None) -> list[Issue]:
        if pasted == "":  # It would replace the cached list with none.
            raise HardwonError("Nothing was pasted.", "Paste the issues as JSON.")
        return github.open_issues(self.workspace.layout.root) if pasted is None else issues_from(pasted)

    def _find(self, name: str) -> Playbook:
        return results.find_playbook(self.workspace.layout, name)

    @property
    def _file(self) -> str:
        return os.path.join(self.workspace.layout.local, "issues.json")

    def _fetched_issues(self) -> tuple[dict[str, Any], list[Issue]]:
        """When and where the issues were read, and the issues."""
        cached = files.read_state(self._file)
        if cached.get("format") != __version__:
            return {}, []
        return cached, restored(cached.pop("issues"))


def stored(issue: Issue) -> dict[str, Any]:
    return asdict(issue) | {"title": redact(issue.title), "body": redact(issue.body), "url": ""}


def restored(cached: list[Any]) -> list[Issue]:
    return [Issue(**each | {"labels": tuple(each["labels"])}) for each in cached]


def seen_of(playbook: Playbook, issue: Issue) -> str:
    return digest(json.dumps([playbook.to_json(), issue.number, issue.text]))


ThisArea = Annotated[PlaybooksArea, opened(PlaybooksArea)]


@router.get("/playbooks")
def playbooks(request: Request, area: ThisArea, number: PageNumber = 1) -> Response:
    found, unread = area.playbooks()
    runs = paged(area.runs(), number)
    return render.page(request, "playbooks/index.html", playbooks=found, unread=unread, runs=runs)


@router.get("/playbooks/new")
def new(request: Request, place: Here, area: ThisArea, attempt: str = "", workflow: str = "") -> Response:
    if not (attempt or place.team):
        return render.page(request, "playbooks/attempts.html", attempts=area.finished_attempts())
    draft = area.draft(attempt, workflow)
    return render.page(request, "playbooks/new.html", draft=draft, workflows=area.workflows())


@router.post("/playbooks/new", dependencies=[changes("admin")])
def save(request: Request, place: Here, area: ThisArea, form: Posted) -> Response:
    on, off = form.lines("on"), form.lines("off")
    if both := set(on) & set(off):
        raise HardwonError(f"`{min(both)}` is both on and off.", "Take it out of one list.")
    name = area.save(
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
def playbook(request: Request, area: ThisArea, name: str, q: str = "", number: PageNumber = 1) -> Response:
    found = area.playbook(name)
    return render.page(
        request, "playbooks/playbook.html", playbook=found, listed=area.issues(name, q, number)
    )


@router.post("/playbook/issues", dependencies=[changes("review")])
def fetch_issues(request: Request, area: ThisArea, form: Posted) -> Response:
    count = area.fetch_issues(form.text("name"), form.text("json") if form.each("json") else None)
    note = f"Read {counted(count, 'open issue')}."
    return render.done(request, render.url("/playbook", name=form.text("name")), note)


@router.get("/playbook/issue")
def issue(request: Request, area: ThisArea, name: str, number: int) -> Response:
    return render.page(request, "playbooks/issue.html", name=name, issue=area.issue(name, number))


@router.post("/playbook/queue", dependencies=[changes("review")])
def queue(request: Request, area: ThisArea, form: Posted) -> Response:
    id = area.queue(form.text("name"), form.text("number"), seen=form.text("seen"))
    return render.done(request, render.url("/playbook/run", id=id))


@router.get("/playbook/run")
def run(request: Request, place: Here, area: ThisArea, id: str) -> Response:
    return render.page(request, "team/run.html" if place.team else "playbooks/run.html", run=area.run(id))


@router.post("/playbook/cancel", dependencies=[changes("review")])
def cancel(request: Request, area: ThisArea, form: Posted) -> Response:
    state = area.cancel(form.text("id"))
    if state in ("queued", "running"):
        note = "It has been asked to stop."
    elif state == "cancelled":
        note = "Cancelled."
    else:
        note = f"It ended before it could be cancelled: {state}."
    return render.done(request, render.url("/playbook/run", id=form.text("id")), note)
