"""`team run`."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import ago, indented, style, table
from hardwon.cli.terminal.options import yes_option
from hardwon.core.errors import RefusedError
from hardwon.core.text import shorten

if TYPE_CHECKING:
    from hardwon.playbooks.runs.launch import Plan
    from hardwon.team.runs import Queued


@click.command("run")
@click.argument("id", required=False, metavar="[RUN]")
@click.argument("arguments", nargs=-1, metavar="[-- AGENT ARGUMENTS]")
@yes_option
@with_console
def run_command(console: Console, id: str | None, arguments: tuple[str, ...], yes: bool) -> int:
    """List the playbook runs that you queued on the server, or read one and start it on this device."""
    from hardwon.cli.playbooks.commands import follow_to_its_end
    from hardwon.team import runs
    from hardwon.team.binding import bound

    binding = bound(console.layout)
    waiting = runs.waiting_runs(console.layout, binding)
    if not id:
        none = f"No run waits for you. Queue one at {binding.server}/playbooks?project={binding.project_name}"
        console.say(
            *([*_table(waiting), "Read and start one with `hardwon team run RUN`."] if waiting else [none])
        )
        console.result({"runs": [each.to_json() for each in waiting]})
        return 0
    plan = runs.plan_queued(console.workspace, console.actor, runs.find_queued(waiting, id), arguments)
    for line in _what_will_run(plan):
        console.notice(line)
    if not yes:
        if not console.can_ask:
            raise RefusedError("A run starts only when you say so.", "Read the above, then add --yes.")
        console.confirm("Start it on this device?")
    return follow_to_its_end(
        console, lambda: runs.carry_out(console.workspace, binding, plan, console.notice)
    )


def _table(waiting: Sequence[Queued]) -> Sequence[str]:
    rows = (
        (
            style(it.id, "cyan"),
            it.playbook.name,
            ago(it.queued),
            f"#{it.issue.number} {shorten(it.issue.title, 60)}",
        )
        for it in waiting
    )
    return table(rows, ("run", "playbook", "queued", "issue"))


def _what_will_run(plan: Plan) -> list[str]:
    pinned = plan.run.pinned
    facts = {
        "playbook": plan.run.playbook + (f", by {pinned['author']}" if pinned["author"] else ""),
        "command": shlex.join(plan.argv),
        "workflow": plan.variables["HARDWON_WORKFLOW"],
        "skills": plan.variables["HARDWON_SKILLS"],
        "where": f"a new worktree of {plan.run.base[:10]}, after this clone's own recipe",
    }
    rows = ((style(name, dim=True), value) for name, value in facts.items() if value)
    return [*table(rows), style("prompt", dim=True), *indented(plan.prompt), ""]
