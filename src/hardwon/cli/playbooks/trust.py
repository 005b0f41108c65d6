"""`trust`."""

from __future__ import annotations

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import indented, style
from hardwon.cli.terminal.options import yes_option
from hardwon.playbooks.profile import trust


@click.command("trust")
@click.option("--list", "only_list", is_flag=True, help="Show the commands, and change nothing.")
@click.option("--revoke", is_flag=True, help="Trust none of them any more.")
@yes_option
@with_console
def trust_command(console: Console, only_list: bool, revoke: bool, yes: bool) -> None:
    """Let this repository's commands run on this device, as they stand now.

    A command that changes needs your trust again. The code that it runs is not part of the digest.
    """
    workspace = console.workspace
    commands = trust.commands_to_trust(workspace)
    if revoke:
        if trust.revoke(workspace, console.actor):
            console.say("None of this repository's commands is trusted any more.")
        else:
            console.say("None of this repository's commands was trusted. Nothing changed.")
    elif not commands:
        console.say("This repository has no command to trust.")
    else:
        for what, trusted in commands.items():
            console.say(
                style("trusted" if trusted else "not trusted", "green" if trusted else "yellow"),
                *indented(what),
            )
        if not only_list and not all(commands.values()):
            if console.can_ask and not yes:
                console.confirm("Let these run?")
            trust.trust(workspace, console.actor, seen=trust.summed(commands))
            console.say("They are now trusted on this device.")
    now = trust.commands_to_trust(workspace)
    console.result({"commands": [{"command": what, "trusted": trusted} for what, trusted in now.items()]})
