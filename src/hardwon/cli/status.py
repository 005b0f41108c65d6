"""`status`, and `hardwon` alone."""

from __future__ import annotations

import os
from dataclasses import asdict

import click

from hardwon.cli.team.pull import binding_line
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import ago, style, table
from hardwon.core.errors import NotARepositoryError
from hardwon.core.text import counted
from hardwon.inbox.instruction_counts import sections_and_skills
from hardwon.inbox.next_step import next_step
from hardwon.inbox.rule_counts import RuleCounts
from hardwon.inbox.status import overview
from hardwon.store.layout import layouts_above
from hardwon.store.ledger.database import ledger_warnings


@click.command("status")
@with_console
def status_command(console: Console) -> None:
    """Show the rules, guards and lessons, what waits for review, the last hook seen, and the next step."""
    if _is_outside_a_repository(console):
        step = next_step(None)
        raise NotARepositoryError(f"{os.path.abspath(console.folder)} is not in a git repository.", step.line)
    status = overview(console.workspace)
    console.warn_of(ledger_warnings(console.layout))
    last, error = status["last_hook"], status["last_hook_error"]
    rules = RuleCounts(**status["rules"])
    written = {name: count for name, count in status["lessons"].items() if name != "synced"}
    parts = sections_and_skills(console.workspace.index)
    attempts = counted(status["attempts"], "attempt")
    rows = {
        "Instructions": f"{parts} in {counted(status['files'], 'file')}" if status["files"] else "no files",
        "Skipped": status["skipped"]
        and f"{counted(len(status['skipped']), 'file')}; `hardwon sync` says why",
        "Truncated": status["truncated"],
        "Rules": rules.found and rules.in_words,
        "Lessons": _counts(written),
        "Guards": f"{status['guards']:,} in force",
        "Inbox": f"{status['waiting']:,} waiting" if status["waiting"] else "empty",
        "Held back": status["held_back"] and f"{status['held_back']:,} more, until the inbox has room",
        "Agents": ", ".join(status["agents"]) or "none wired",
        "Team": (team := binding_line(console)),
        "Receipts": status["attempts"] and _counts(status["receipts"]),
        "Told": status["attempts"]
        and f"about {status['tokens_injected']:,} tokens over {attempts} (sessions of an agent)",
        "Last hook": f"{ago(last['at'])}, from {last['agent']}" if last else "none seen yet",
        "Hook errors": error
        and f"{status['hook_errors']:,}; the last, {ago(error['at'])}: {error['message']}",
    }
    step = next_step(console.workspace, status)
    console.say(*table((style(name, dim=True), value) for name, value in rows.items() if value))
    console.say("", step.line)
    console.result(status | {"team": team, "next_step": asdict(step)})


@click.command()
@with_console
def alone_command(console: Console) -> None:
    """What `hardwon` says with no command."""
    step = next_step(None if _is_outside_a_repository(console) else console.workspace)
    console.say(step.line, style("`hardwon --help` lists the commands.", dim=True))
    console.result({"next_step": asdict(step)})


def _is_outside_a_repository(console: Console) -> bool:
    return os.path.isdir(console.folder) and not layouts_above(console.folder)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)
