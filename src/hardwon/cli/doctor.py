"""`doctor`."""

from __future__ import annotations

from dataclasses import asdict

import click

from hardwon.agents import registry
from hardwon.agents.settings.git_hook import examine_git_hook
from hardwon.cli.team.pull import binding_line
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import ago, line, style, table
from hardwon.core.text import counted
from hardwon.inbox.doctor import CAPABILITIES, Checkup, examine
from hardwon.store.ledger.database import ledger_warnings

_COLOURS = {"ok": "green", "wired": "green", "broken": "red", "blocked": "yellow"}


@click.command("doctor")
@with_console
def doctor_command(console: Console) -> None:
    """Fire each installed hook, show what each agent can carry, and say how to mend each gap.

    The hooks run against a scratch repository, so this one's receipts stay as they are.
    """
    console.warn_of(warnings := ledger_warnings(console.layout, check=True))
    checkups = examine(console.layout)
    rows = ((name, *(_cell(each.states[name]) for each in checkups)) for name in CAPABILITIES)
    console.say(*table(rows, ("", *(each.agent for each in checkups))))
    for checkup in sorted(checkups, key=lambda each: not each.wired):
        _explain(console, checkup)
    wired = any(each.wired for each in checkups)
    if not wired:
        console.say("", "No agent is wired. Run `hardwon init`.")
    hook = examine_git_hook(console.layout)
    console.say("", line("Commit hook:", _cell(hook.state)))
    if hook.problem:
        console.say(style(f"  {hook.problem}", "yellow"), f"    Fix: {hook.fix}")
    if team := binding_line(console):
        console.say("", f"Team: {team}")
    healthy = wired and not warnings and not hook.problem and not any(each.gaps for each in checkups)
    console.result(
        {
            "ok": healthy,
            "agents": [each.to_json() for each in checkups],
            "git_hook": asdict(hook),
            "warnings": warnings,
        }
    )


def _cell(state: str) -> str:
    return style(state, _COLOURS.get(state), dim=state not in _COLOURS)


def _explain(console: Console, checkup: Checkup) -> None:
    client = registry.client(checkup.agent)
    if not (checkup.wired or checkup.gaps or client.CANNOT):
        return
    answered = sum(not each.problem for each in checkup.fired)
    facts = [
        f"{answered} of {counted(len(checkup.fired), 'hook')} answered" if checkup.fired else None,
        checkup.last_seen and f"last called {ago(checkup.last_seen)}",
        None if checkup.wired or checkup.gaps else "not wired",
        checkup.note,
    ]
    console.say("", style("; ".join(filter(None, [client.TITLE, *facts])).replace(";", ":", 1), bold=True))
    console.say(*(f"  {name}: cannot carry: {reason}" for name, reason in client.CANNOT.items()))
    if checkup.wired:
        console.say(*(style(f"  {fact}", dim=True) for fact in client.ELSEWHERE))
    for problem, fix in checkup.gaps:
        console.say(style(f"  {problem}", "yellow"), f"    Fix: {fix}")
