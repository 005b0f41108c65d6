"""`status`."""

from __future__ import annotations

import click

from hardwon.cli.team.pull import binding_line
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import ago, style, table
from hardwon.core.text import counted
from hardwon.inbox.rule_counts import RuleCounts
from hardwon.inbox.status import overview
from hardwon.store.ledger.database import ledger_warnings


@click.command("status")
@with_console
def status_command(console: Console) -> None:
    """Show lessons, rules, what waits for review, receipts, tokens injected and the last hook seen."""
    status = overview(console.workspace)
    console.warn_of(ledger_warnings(console.layout))
    last, error = status["last_hook"], status["last_hook_error"]
    rules = RuleCounts(**status["rules"])
    rows = {
        "Lessons": _counts(status["lessons"]) or "none yet; write one with `hardwon add`",
        "Sources": counted(status["files"], "instruction file"),
        "Skipped": status["skipped"]
        and f"{counted(len(status['skipped']), 'file')}; `hardwon sync` says why",
        "Truncated": status["truncated"],
        "Rules": rules.found and rules.in_words,
        "To draft": rules.how_to_draft,
        "Guards": f"{status['guards']:,} in force",
        "Inbox": f"{status['waiting']:,} waiting; run `hardwon review`" if status["waiting"] else "empty",
        "Held back": status["held_back"] and f"{status['held_back']:,} more, until the inbox has room",
        "Agents": ", ".join(status["agents"]) or "none wired; run `hardwon init`",
        "Team": (team := binding_line(console)),
        "Receipts": _counts(status["receipts"]) or "none yet",
        "Injected": f"about {status['tokens_injected']:,} tokens over {counted(status['attempts'], 'attempt')}",
        "Last hook": f"{ago(last['at'])}, from {last['agent']}" if last else "none seen yet",
        "Hook errors": error
        and f"{status['hook_errors']:,}; the last, {ago(error['at'])}: {error['message']}",
    }
    console.say(*table((style(name, dim=True), value) for name, value in rows.items() if value))
    console.result(status | {"team": team})


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)
