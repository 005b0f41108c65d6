"""`init` and `uninstall`."""

from __future__ import annotations

import os

import click

from hardwon.agents import registry
from hardwon.agents.settings.git_hook import require_own_hooks, uninstall_git_hook
from hardwon.agents.settings.install import FileChange, Installed, uninstall
from hardwon.cli.start.wiring import Wanted, change_lines, found_lines, trust_lines, trust_steps, wire
from hardwon.cli.sync import suggest_rule_files, warn_of_gaps
from hardwon.cli.terminal.console import Console, with_console
from hardwon.gate.person import pass_gate
from hardwon.store.uncommitted import write_copies


@click.command("init")
@click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice(registry.NAMES),
    help="Wire this agent. Default: those in use.",
)
@click.option(
    "--git-hook", is_flag=True, help="Also check each commit. Your own pre-commit hook keeps running."
)
@click.option(
    "--skill", is_flag=True, help="Also give the agents a skill that drafts guards from your rules."
)
@click.option("--yes", "-y", is_flag=True, help="Only wire the agents, and ask nothing.")
@with_console
def init_command(
    console: Console, agents: tuple[str, ...], git_hook: bool, skill: bool, yes: bool
) -> int | None:
    """Wire your agents, draft guards from your rules, and review them.

    In a terminal it asks before each step, and a second run picks up what is left. Elsewhere, or with
    --yes or --json, it only adds hardwon's hooks and MCP server to the agents' settings, and calls no model.
    Your own settings stay as they are.
    """
    if git_hook:
        require_own_hooks(console.layout)
    wanted = Wanted(agents, git_hook, skill)
    if console.can_ask and console.has_screen and not yes:
        from hardwon.cli.start.guide import guide

        return guide(console, wanted)
    _only_wire(console, wanted)
    return None


def _only_wire(console: Console, wanted: Wanted) -> None:
    installed, synced = wire(console.layout, wanted)
    found = synced.to_json()
    if not console.as_json:
        _say_wired(console, installed)
    warn_of_gaps(console, synced)
    suggest_rule_files(console, synced)
    for notice in installed.notices:
        console.notice(f"note: {notice}")
    trust = trust_steps(installed.agents)
    console.result({"agents": installed.agents, **_changes(installed.changes), "trust": trust, "sync": found})


def _say_wired(console: Console, installed: Installed) -> None:
    from hardwon.inbox.next_step import next_step

    titles = ", ".join(registry.client(agent).TITLE for agent in installed.agents)
    console.say(*found_lines(console.workspace), "", f"Wired: {titles}.", *change_lines(installed.changes))
    changed = [each.path for each in installed.changes if each.action != "unchanged"]
    if not changed:
        console.say("Nothing changed.")
    elif any(map(_is_in_work_tree, changed)):
        console.say("Commit the repository's files, so that your team gets them too.")
    console.say(*trust_lines(installed.agents), "", next_step(console.workspace, commit_is_said=True).line)


@click.command("uninstall")
@with_console
def uninstall_command(console: Console) -> None:
    """Take hardwon's entries out of the agents' settings. Lessons and receipts stay."""
    pass_gate(console.layout, console.actor, "uninstall", [])
    changes = uninstall(console.layout) + uninstall_git_hook(console.layout)
    write_copies(console.layout, {})  # Or a hook that is still loaded would put the settings back.
    console.say(*change_lines(changes))
    console.say(
        "Lessons and receipts are kept." if changes else "Nothing changed: there was nothing to take out."
    )
    console.result(_changes(changes))


def _is_in_work_tree(path: str) -> bool:
    return not os.path.isabs(path) and not path.startswith((".git/", "../"))


def _changes(changes: list[FileChange]) -> dict[str, object]:
    return {"changed": [{"path": it.path, "action": it.action} for it in changes if it.action != "unchanged"]}
