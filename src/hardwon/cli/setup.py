"""`init` and `uninstall`."""

from __future__ import annotations

import os

import click

from hardwon.agents import registry
from hardwon.agents.settings.git_hook import (
    install_git_hook,
    require_own_hooks,
    uninstall_git_hook,
    upgrade_git_hook,
)
from hardwon.agents.settings.install import FileChange, install, uninstall
from hardwon.cli.learn_rules import draft_rules
from hardwon.cli.sync import suggest_rule_files, warn_of_gaps
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import style, table
from hardwon.core.text import counted
from hardwon.delivery.installed import record_installed
from hardwon.gate.person import pass_gate
from hardwon.inbox.rule_counts import count_rules
from hardwon.store.uncommitted import write_copies
from hardwon.sync.run import sync

_MOST_FILES = 8
_SKILL_OFFER = ("  hardwon init --skill", "give your agent a skill that drafts guards from your rules")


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
@with_console
def init_command(console: Console, agents: tuple[str, ...], git_hook: bool, skill: bool) -> None:
    """Index this repository and add hardwon's hooks and MCP server to its agents' settings.

    Your own settings stay as they are, and running it again changes nothing. In a terminal it ends by
    offering to draft guards from your rules.
    """
    if git_hook:
        require_own_hooks(console.layout)
    installed = install(console.layout, agents, with_skill=skill)
    hook = install_git_hook(console.layout) if git_hook else upgrade_git_hook(console.layout)
    installed.changes.extend(hook.changes)
    installed.notices.extend(hook.notices)
    synced = sync(console.layout)
    record_installed(console.layout, synced.index)
    found = synced.to_json()
    paths = synced.index.meta("paths")
    items = [item for item in synced.index.all_items() if item.status == "synced"]
    if paths:
        console.say(f"Found {counted(len(items), 'lesson')} in {counted(len(paths), 'file')}:")
        shallowest = sorted(paths, key=lambda path: path.count("/"))[:_MOST_FILES]
        console.say(*(f"  {path}" for path in shallowest))
        if paths[_MOST_FILES:]:
            console.say(f"  … and {len(paths) - _MOST_FILES:,} more (`hardwon sync --dry-run` lists them)")
    else:
        console.say("Found no instruction files, such as CLAUDE.md or AGENTS.md.")
    console.say("")
    for agent in installed.agents:
        native = sum(agent in item.native.split() for item in items)
        by_hook = sum(agent not in item.native.split() and item.kind != "skill" for item in items)
        share = (
            f": it loads {native:,} by itself, and hardwon brings {by_hook:,} when they apply"
            if items
            else ""
        )
        console.say(f"{registry.client(agent).TITLE} is wired{share}.")
    _show(console, installed.changes)
    changed = [each.path for each in installed.changes if each.action != "unchanged"]
    if not changed:
        console.say("Nothing changed.")
    elif any(map(_is_in_work_tree, changed)):
        console.say("Commit the repository's files, so that your team gets them too.")
    trust = {agent: step for agent in installed.agents if (step := registry.client(agent).TRUST)}
    if trust:
        console.say("", "Only you can grant trust:")
        console.say(*table((f"  {registry.client(agent).TITLE}", step) for agent, step in trust.items()))
    console.say(
        "",
        "Next:",
        *table(
            [
                ("  hardwon doctor", "fire each hook, and see what is missing"),
                *([("  hardwon audit", "see which rules point at things that are gone")] if paths else []),
                ("  hardwon learn --scan", "draft guards from mistakes that were fixed more than once"),
                *([] if skill or not paths else [_SKILL_OFFER]),
                ("  hardwon add --help", "write a lesson with a guard that refuses the mistake"),
                ("  hardwon preview --path FILE", "see what an agent is told"),
                ("  hardwon receipt list", "see what reached whom"),
            ]
        ),
    )
    warn_of_gaps(console, synced)
    suggest_rule_files(console, synced)
    for notice in installed.notices:
        console.notice(f"note: {notice}")
    console.result({"agents": installed.agents, **_changes(installed.changes), "trust": trust, "sync": found})
    if paths and not console.as_json:
        _offer_guards(console)


def _offer_guards(console: Console) -> None:
    """The last step, since until a guard is admitted nothing is enforced. It asks only before the first draft."""
    rules = count_rules(console.workspace)
    if not rules.found:
        return
    if not rules.is_untouched:
        console.say("", f"Rules: {rules.in_words}.")
        return
    console.say(
        "", f"Your instruction files hold {counted(rules.found, 'rule')}, and no guard enforces one yet."
    )
    if console.can_ask and console.has_screen:
        console.say("hardwon can draft guards from the plain ones, with no model. You decide on each draft.")
        if click.confirm("Draft them now?", default=True):
            console.say("")
            draft_rules(console, dry_run=False)
            return
    console.say("To draft guards from them: hardwon learn --rules")


@click.command("uninstall")
@with_console
def uninstall_command(console: Console) -> None:
    """Take hardwon's entries out of the agents' settings. Lessons and receipts stay."""
    pass_gate(console.layout, console.actor, "uninstall", [])
    changes = uninstall(console.layout) + uninstall_git_hook(console.layout)
    write_copies(console.layout, {})  # Or a hook that is still loaded would put the settings back.
    _show(console, changes)
    console.say(
        "Lessons and receipts are kept." if changes else "Nothing changed: there was nothing to take out."
    )
    console.result(_changes(changes))


def _is_in_work_tree(path: str) -> bool:
    return not os.path.isabs(path) and not path.startswith((".git/", "../"))


def _show(console: Console, changes: list[FileChange]) -> None:
    rows = (("", style(each.action, dim=each.action == "unchanged"), each.path) for each in changes)
    console.say(*table(rows))


def _changes(changes: list[FileChange]) -> dict[str, object]:
    return {"changed": [{"path": it.path, "action": it.action} for it in changes if it.action != "unchanged"]}
