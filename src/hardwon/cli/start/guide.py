"""`init` in a terminal. Each step looks at what is on disk, so a second run asks only about what is left."""

from __future__ import annotations

from collections.abc import Sequence

import click

from hardwon.agents import registry
from hardwon.agents.settings.install import agents_in_use, detected_agents, planned_changes
from hardwon.cli.inbox.review_walk import walk
from hardwon.cli.start.drafting import offer_drafts
from hardwon.cli.start.past import offer_replay
from hardwon.cli.start.steps import agrees, heading, reopen
from hardwon.cli.start.wiring import Wanted, change_lines, found_lines, trust_lines, wire
from hardwon.cli.sync import warn_of_gaps
from hardwon.cli.terminal.console import INTERRUPTED, Console
from hardwon.core.text import counted
from hardwon.inbox.items import inbox
from hardwon.inbox.next_step import next_step
from hardwon.inbox.to_commit import commit_command
from hardwon.learn.sweep.run import run_sweep
from hardwon.store.config import read_config, set_config
from hardwon.sync.run import Synced, sync
from hardwon.sync.unread_rules import not_yet_suggested, note_suggested

_GO_ON = "What is done is kept, and `hardwon init` goes on from there."


def guide(console: Console, wanted: Wanted) -> int | None:
    try:
        _introduce(console)
        wired = _offer_wiring(console, wanted)
        for step in (offer_drafts, offer_replay, _offer_review):
            reopen(console)
            step(console)
    except (KeyboardInterrupt, click.Abort):  # Abort is also the end of input.
        console.say("", f"Stopped. {_GO_ON}")
        return INTERRUPTED
    reopen(console)
    if command := commit_command(console.layout):
        heading(console, "Commit")
        console.say("So that your team and CI get the same:", f"  {command}")
    console.say(*trust_lines(wired), "", next_step(console.workspace, commit_is_said=True).line)
    return None


def _introduce(console: Console) -> None:
    console.say(
        "hardwon turns your rules into guards: checks that warn or stop a coding agent as it breaks one.",
        "It asks before each step. Ctrl-C stops, and loses nothing.",
        "",
    )
    with console.working("Reading the instruction files"):
        found = list(found_lines(console.workspace))
    console.say(*found)
    warn_of_gaps(console, sync(console.layout))


def _offer_wiring(console: Console, wanted: Wanted) -> Sequence[str]:
    """Returns the agents that it leaves wired."""
    layout = console.layout
    agents = list(dict.fromkeys(wanted.agents)) or detected_agents(layout)
    titles = ", ".join(registry.client(agent).TITLE for agent in agents)
    planned = planned_changes(layout, agents, with_skill=wanted.skill)
    paths = [each.path for each in planned if each.action != "unchanged"]

    heading(console, "Wire your agents")
    if not paths and not wanted.git_hook:
        console.say(f"Wired already: {titles}.")
    elif not _agrees_to_wiring(console, wanted, titles, paths):
        return ()

    installed, synced = wire(layout, wanted)
    if changed := [each for each in installed.changes if each.action != "unchanged"]:
        console.say(*change_lines(changed), *trust_lines(installed.agents))
    for notice in installed.notices:
        console.notice(f"note: {notice}")
    _offer_rule_files(console, synced)  # Now that the file of settings exists.
    return installed.agents


def _offer_rule_files(console: Console, synced: Synced) -> None:
    paths = not_yet_suggested(console.layout, synced.index)
    if not paths:
        return
    heading(console, "Read more rules")
    console.say("Your instruction files send agents to rules that hardwon does not read yet:")
    console.say(*(f"  {path}" for path in paths))
    if agrees(console, "Add them to `sync.files` in .hardwon/config.toml?"):
        listed = read_config(console.layout)["sync.files"]
        set_config(console.layout, "sync.files", [*listed, *paths])
        warn_of_gaps(console, sync(console.layout))
    note_suggested(console.layout, paths)


def _agrees_to_wiring(console: Console, wanted: Wanted, titles: str, paths: list[str]) -> bool:
    is_a_guess = not wanted.agents and not agents_in_use(console.layout)
    if is_a_guess:
        console.say(
            "There is no sign of a coding agent here. To name yours: hardwon init --agent NAME",
            f"NAME is one of {', '.join(registry.NAMES)}.",
        )
    if paths:
        console.say(
            f"This adds hardwon's hooks and tools to the settings of {titles}.",
            "Your own settings stay, and `hardwon uninstall` undoes it.",
        )
        if outside := [path for path in paths if console.layout.relative(path, console.layout.root) is None]:
            console.say(f"It also writes outside the repository: {', '.join(outside)}")
    if wanted.git_hook:
        console.say("It adds a git hook, which runs the guards on each commit.")
    return agrees(console, f"Wire {titles}{' anyway' if is_a_guess else ''}?", default=not is_a_guess)


def _offer_review(console: Console) -> None:
    swept = run_sweep(console.workspace)
    console.warn_of(swept.warnings)
    if items := inbox(console.workspace, swept):
        heading(console, "Review")
        console.say("A draft does nothing until you accept it.")
        if agrees(console, f"Review {counted(len(items), 'item')} now?"):
            walk(console, items)
