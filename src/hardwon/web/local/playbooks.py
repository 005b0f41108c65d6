"""Asking GitHub is too slow for a page load, so the last list of issues is kept in a derived file."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, replace
from typing import Any

from hardwon import __version__
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import digest
from hardwon.playbooks import drafting, github, issues
from hardwon.playbooks.issue import Issue, issues_from, number_in
from hardwon.playbooks.records import Playbook
from hardwon.playbooks.runs import background, launch, results
from hardwon.playbooks.runs import storage as runs
from hardwon.playbooks.storage import WORKFLOWS
from hardwon.system import files
from hardwon.web.forms import paged
from hardwon.web.local.place import Local
from hardwon.web.pages.playbooks import NewPlaybook, PlaybookData


class Data(Local, PlaybookData):
    def playbooks(self) -> tuple[list[dict[str, Any]], list[str]]:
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
        found = self._read_issues(pasted)
        # The order is every playbook's. With it kept, a load weighs only the issues that it shows.
        ranked = issues.issues_for(self.workspace, replace(self._find(name), labels=()), "", found)
        ordered = {it.number: it for it in (*(each.issue for each in ranked.found), *found)}.values()
        kept = [stored(it) for it in ordered]
        about = {
            "format": __version__,
            "at": files.now(),
            "source": "GitHub" if pasted is None else "pasted JSON",
        }
        files.write_state(self._file, about | {"open": ranked.open, "issues": kept})
        return ranked.open

    def issues(self, name: str, query: str, page: int) -> dict[str, Any] | None:
        about, known = self._kept()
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
        playbook, found = self._find(name), issues.find_issue(self.workspace, str(number), self._kept()[1])
        [row] = issues.issues_for(self.workspace, playbook, str(number), [found]).to_json()["issues"]
        return {**row, "prompt": playbook.prompt(found), "seen": seen_of(playbook, found)}

    def queue(self, name: str, number: str, *, seen: str) -> str:
        playbook, found = self._find(name), issues.find_issue(self.workspace, number, self._kept()[1])
        if seen != seen_of(playbook, found):
            raise RefusedError("The issue or the playbook has changed since you read it.", "Reload the page.")
        return self._start(playbook, found)

    def runs(self) -> list[dict[str, Any]]:
        return [each.to_json() for each in reversed(runs.all_runs(self.workspace.layout))]

    def run(self, id: str) -> dict[str, Any]:
        progress: list[str] = []
        found = results.follow(self.workspace.layout, id, progress.append, wait=False)
        return found.to_json() | {"is_active": found.is_active, "progress": progress}

    def cancel(self, id: str) -> str:
        return results.cancel(self.workspace.layout, id).state

    def _start(self, playbook: Playbook, issue: Issue) -> str:
        plan = launch.plan_run(self.workspace, self.actor, playbook, issue)
        return background.queue_run(self.workspace.layout, plan).id

    def _read_issues(self, pasted: str | None) -> list[Issue]:
        if pasted == "":  # It would replace the kept list with none.
            raise HardwonError("Nothing was pasted.", "Paste the issues as JSON.")
        return github.open_issues(self.workspace.layout.root) if pasted is None else issues_from(pasted)

    def _find(self, name: str) -> Playbook:
        return results.find_playbook(self.workspace.layout, name)

    @property
    def _file(self) -> str:
        return os.path.join(self.workspace.layout.local, "issues.json")

    def _kept(self) -> tuple[dict[str, Any], list[Issue]]:
        """When and where the issues were read, and the issues."""
        kept = files.read_state(self._file)
        if kept.get("format") != __version__:
            return {}, []
        return kept, restored(kept.pop("issues"))


def stored(issue: Issue) -> dict[str, Any]:
    return asdict(issue) | {"title": redact(issue.title), "body": redact(issue.body), "url": ""}


def restored(kept: list[Any]) -> list[Issue]:
    return [Issue(**each | {"labels": tuple(each["labels"])}) for each in kept]


def seen_of(playbook: Playbook, issue: Issue) -> str:
    return digest(json.dumps([playbook.to_json(), issue.number, issue.text]))
