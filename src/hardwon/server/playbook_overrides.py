"""Playbooks on a server, which has no transcripts, never asks GitHub and starts no agent."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from typing_extensions import override

from hardwon.agents import registry
from hardwon.core.errors import RefusedError
from hardwon.playbooks import drafting, issues
from hardwon.playbooks.issue import Issue, number_in
from hardwon.playbooks.records import DEFAULT_TEMPLATE, Playbook, Workflow, playbook_from
from hardwon.playbooks.runs.storage import STATES
from hardwon.playbooks.storage import WORKFLOWS
from hardwon.server import run_queue
from hardwon.server.database import upsert
from hardwon.server.people import audit_log
from hardwon.server.place import OnServer
from hardwon.server.tables.playbooks import issue_lists, runs
from hardwon.store.ledger.database import open_ledger
from hardwon.system.files import now
from hardwon.web.forms import Paged, paged
from hardwon.web.pages.playbooks import NewPlaybook, PlaybooksArea, restored, seen_of, stored

_RUNS_LISTED = 1000
_ORDER = "In the order that they were pasted. Which paths an issue names is unknown: the server has no files."
_RESULT = ("reason", "base", "branch", "attempt", "changed")


class ServerPlaybooks(OnServer, PlaybooksArea):
    @override
    def playbooks(self) -> tuple[list[dict[str, Any]], list[str]]:
        found, problems = super().playbooks()
        return self._with_runs(found), problems

    @override
    def playbook(self, name: str) -> dict[str, Any]:
        return self._with_runs([super().playbook(name)])[0]

    @override
    def draft(self, attempt: str, workflow: str) -> dict[str, Any]:
        draft = self._of_attempt(attempt) if attempt else Playbook("", Workflow("", registry.NAMES[0]))
        if workflow:
            draft = replace(draft, workflow=WORKFLOWS.read(self.workspace.layout, workflow))
        notices = (
            ["What was typed in that attempt is unknown: transcripts stay on devices."] if attempt else []
        )
        return drafting.Draft(draft, notices).to_json() | {"agents": registry.NAMES}

    @override
    def save(self, new: NewPlaybook) -> str:
        draft = playbook_from(self.draft(new.attempt, new.workflow), "")
        workflow = Workflow(
            draft.workflow.name, registry.client(new.agent).NAME, new.template or DEFAULT_TEMPLATE
        )
        wished = drafting.revised(
            self.workspace,
            replace(draft, workflow=workflow, skills={}),
            steering=new.steering,
            switches=new.switches,
        )
        return drafting.save_playbook(
            self.workspace, self.actor, wished, new.name, description=new.description, labels=new.labels
        ).name

    @override
    def fetch_issues(self, name: str, pasted: str | None) -> int:
        if pasted is None:
            raise RefusedError("The server does not ask GitHub.", "Paste the issues as JSON.")
        self._find(name)
        found = [it for it in self._read_issues(pasted) if it.is_open and not it.is_pull_request]
        place, values = self._place, {"at": now(), "issues": [stored(it) for it in found]}
        with place.node.database.writing() as db:
            insert = upsert(db, issue_lists).values(project=place.project.id, **values)
            db.execute(insert.on_conflict_do_update(index_elements=["project"], set_=values))
            audit_log.note(db, place.caller, "issues.paste", place.name, place.project.id, open=len(found))
        return len(found)

    @override
    def issues(self, name: str, query: str, page: int) -> dict[str, Any] | None:
        about, known = self._fetched_issues()
        if not about:
            return None
        playbook, by_number = self._find(name), number_in(query) is not None
        wanted = [it for it in known if it.is_found_by(query) and (by_number or not playbook.declines(it))]
        shown = paged(wanted, page)
        rows = self._described(playbook, list(shown.rows))
        return about | {
            "open": len(known),
            "obstacles": [],
            "order": _ORDER,
            "issues": Paged(rows, shown.number, shown.total),
        }

    @override
    def issue(self, name: str, number: int) -> dict[str, Any]:
        playbook, found = (
            self._find(name),
            issues.find_issue(self.workspace, str(number), self._fetched_issues()[1]),
        )
        return self._described(playbook, [found])[0] | {"prompt": playbook.prompt(found)}

    @override
    def runs(self) -> list[dict[str, Any]]:
        with self._place.node.database.reading() as db:
            found = db.execute(run_queue.runs_of(self._place.project).limit(_RUNS_LISTED)).mappings()
            return [self._shown(each) for each in found]

    @override
    def run(self, id: str) -> dict[str, Any]:
        with self._place.node.database.reading() as db:
            found = run_queue.find_run(db, self._place.project, id)
        playbook = playbook_from(found["pinned"], found["playbook"])
        issue = Issue(found["number"], found["title"], found["body"])
        return self._shown(found) | {"prompt": playbook.prompt(issue)}

    @override
    def cancel(self, id: str) -> str:
        with self._place.node.database.writing() as db:
            return run_queue.cancel(db, self._place.caller, self._place.project, id)

    @override
    def _start(self, playbook: Playbook, issue: Issue) -> str:
        with self._place.node.database.writing() as db:
            return run_queue.enqueue(db, self._place.caller, self._place.project, playbook, issue)

    @override
    def _fetched_issues(self) -> tuple[dict[str, Any], list[Issue]]:
        with self._place.node.database.reading() as db:
            row = db.execute(
                issue_lists.select().where(issue_lists.c.project == self._place.project.id)
            ).first()
        return ({"at": row.at, "source": "pasted JSON"}, restored(row.issues)) if row else ({}, [])

    def _of_attempt(self, id: str) -> Playbook:
        """A run's has its playbook. Of any other, only the agent and the workflow's name were shared."""
        ran = run_queue.runs_of(self._place.project).where(runs.c.result["attempt"].as_string() == id)
        with self._place.node.database.reading() as db:
            run = db.execute(ran.limit(1)).first() if id.isprintable() else None
        if run:
            return replace(playbook_from(run.pinned, ""), attempt=id)
        layout = self.workspace.layout
        with open_ledger(layout) as ledger:
            attempt = ledger.attempt(id)
        name, agent = attempt.get("workflow") or "", attempt.get("agent", "")
        workflow = WORKFLOWS.read(layout, name) if name in WORKFLOWS.names(layout) else Workflow(name, agent)
        return Playbook("", workflow, attempt=attempt["id"])

    def _with_runs(self, playbooks: list[dict[str, Any]]) -> list[dict[str, Any]]:
        by = (runs.c.playbook, runs.c.state)
        query = sa.select(*by, sa.func.count()).where(runs.c.project == self._place.project.id).group_by(*by)
        with self._place.node.database.reading() as db:
            counts = Counter({(name, state): count for name, state, count in db.execute(query)})
        tallies = [{state: counts[it["name"], state] for state in STATES} for it in playbooks]
        return [
            it | {"runs": sum(tally.values()), "runs_by_state": tally}
            for it, tally in zip(playbooks, tallies, strict=True)
        ]

    def _described(self, playbook: Playbook, found: list[Issue]) -> list[dict[str, Any]]:
        with self._place.node.database.reading() as db:
            busy = run_queue.busy_issues(db, self._place.project)
        return [
            {name: getattr(it, name) for name in ("number", "title", "labels")}
            | dict.fromkeys(("paths", "protected", "cases"))
            | dict.fromkeys(("obstacle", "reason"), run_queue.obstacle_to(playbook, it, busy))
            | {"length": len(it.text), "seen": seen_of(playbook, it)}
            for it in found
        ]

    def _shown(self, run: run_queue.Row) -> dict[str, Any]:
        caller = self._place.caller
        return {
            **run,
            **{name: (run["result"] or {}).get(name) for name in _RESULT},
            "issue": run["number"],
            "workflow": run["pinned"]["workflow"],
            "is_active": run["state"] in run_queue.ACTIVE,
            "is_silent": run_queue.is_silent(run),
            "is_mine": run["member"] == caller.member,
            "why_not_cancel": run_queue.why_not_cancel(caller, run),
        }
