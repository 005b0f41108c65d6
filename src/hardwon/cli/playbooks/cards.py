"""Playbooks, issues and runs as text."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.cli.terminal.layout import ago, indented, style, table
from hardwon.core.text import counted, shorten
from hardwon.playbooks.drafting import Finished
from hardwon.playbooks.issues import Candidate
from hardwon.playbooks.records import Playbook, Workflow
from hardwon.playbooks.runs.results import Listed, Result
from hardwon.playbooks.runs.storage import Run

_COLOURS = {"done": "green", "failed": "red", "cancelled": "yellow"}


def attempts_table(attempts: Sequence[Finished]) -> Sequence[str]:
    rows = (
        (
            style(it.id, "cyan"),
            it.agent,
            ago(it.ended),
            "unknown" if it.steering is None else str(it.steering),
            shorten(it.task or "-", 50),
        )
        for it in attempts
    )
    return table(rows, ("attempt", "agent", "ended", "steering", "task"))


def playbook_card(playbook: Playbook) -> list[str]:
    switches = ", ".join(f"{slug} {state}" for slug, state in playbook.to_json()["skills"].items())
    facts = {
        "attempt": playbook.attempt,
        "workflow": f"{_version(playbook.workflow)}, run by {playbook.workflow.agent}",
        "skills": switches or "none switched on or off",
        "labels": ", ".join(playbook.labels),
    }
    lines: list[str] = [*table((style(name, dim=True), value) for name, value in facts.items() if value)]
    lines += ["", style("template", dim=True), *indented(playbook.workflow.template)]
    lines += ["", style("steering", dim=True), *([] if playbook.steering else ["  none"])]
    for number, note in enumerate(playbook.steering, 1):
        lines += indented(f"{number}. " + note.replace("\n", "\n   "))
    return lines


def playbooks_table(found: Sequence[Listed]) -> Sequence[str]:
    rows = (
        (
            style(it.playbook.name, "cyan"),
            it.playbook.workflow.agent,
            _version(it.playbook.workflow) + (" (since changed)" if it.outdated else ""),
            ", ".join(it.playbook.labels) or "any",
            run_counts(it),
            shorten(it.playbook.description, 50),
        )
        for it in found
    )
    return table(rows, ("playbook", "agent", "workflow", "labels", "runs", "description"))


def run_counts(listed: Listed) -> str:
    by_state = ", ".join(f"{count:,} {state}" for state, count in listed.counts.items() if count)
    return f"{len(listed.runs):,} ({by_state})" if by_state else "0"


def issues_table(found: Sequence[Candidate]) -> Sequence[str]:
    rows = (
        (
            style(f"#{it.issue.number}", "cyan"),
            shorten(it.issue.title, 48),
            counted(len(it.issue.text), "character"),
            _remarks(it),
        )
        for it in found
    )
    return table(rows, ("issue", "title", "size", ""))


def runs_table(found: Sequence[Run]) -> Sequence[str]:
    rows = (
        (
            style(run.id, "cyan"),
            run.playbook,
            f"#{run.issue}",
            style(run.state, _COLOURS.get(run.state)),
            ago(run.queued),
            shorten(run.reason or run.branch or "", 70),
        )
        for run in found
    )
    return table(rows, ("run", "playbook", "issue", "state", "queued", ""))


def result_card(result: Result) -> list[str]:
    run = result.run
    receipts = ", ".join(f"{count:,} {kind}" for kind, count in result.counts.items()) or "none"
    changed = _some(run.changed) or "nothing"
    facts = {
        "reason": run.reason,
        "branch": run.branch,
        "worktree": run.worktree,
        "changed": run.ended and run.attempt and changed,
        "attempt": run.attempt,
        "receipts": run.attempt and f"{receipts} (hardwon receipt list --attempt {run.attempt})",
    }
    head = f"Run {run.id} of {run.playbook} on #{run.issue}: {run.state}"
    rows = ((style(name, dim=True), value) for name, value in facts.items() if value)
    return [style(head, _COLOURS.get(run.state), bold=True), *table(rows)]


def _version(workflow: Workflow) -> str:
    return f"{workflow.name or '(built in)'} {workflow.version}"


def _remarks(it: Candidate) -> str:
    remarks = (
        it.obstacle and f"Cannot launch. {it.obstacle}",
        it.protected and f"Protected: {_some(it.protected)}.",
        it.cases and f"Open cases: {_some(it.cases)}.",
    )
    return " ".join(str(remark) for remark in remarks if remark)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
