"""A mistake on the command line, worded as any other error: the cause and the next action."""

from __future__ import annotations

from difflib import get_close_matches

import click

# What people try from habit, where no command is spelled like it.
_MEANT = {
    "help": "--help",
    "version": "--version",
    "install": "init",
    "setup": "init",
    "inbox": "review",
    "admit": "review admit",
    "approve": "review admit",
    "reject": "review reject",
    "lesson": "list",
    "lessons": "list",
    "get": "show",
    "edit": "update",
    "delete": "forget",
    "remove": "forget",
    "rm": "forget",
    "completion": "--help",
}


def explain(error: click.UsageError, context: click.Context) -> tuple[str, str]:
    name, command = context.command_path, context.command
    if isinstance(error, click.NoSuchCommand) and isinstance(command, click.Group):
        problem, commands = f"`{name}` has no command `{error.command_name}`.", command.list_commands(context)
        habit = None if context.parent else _MEANT.get(error.command_name)
        if meant := habit or closest(error.command_name, commands):
            return problem, f"Did you mean `{name} {meant}`?"
        return problem, f"It has {', '.join(commands)}." if context.parent else f"See `{name} --help`."
    problem = " ".join(error.format_message().split())
    problem += "" if problem.endswith((".", "?", "?)")) else "."
    if isinstance(error, click.NoSuchOption | click.BadOptionUsage) or type(error) is click.BadParameter:
        return problem, f"See `{name} --help`."
    usage = " ".join([name, *command.collect_usage_pieces(context)[1:]])
    takes_text = any(it.human_readable_name in ("TEXT", "TITLE", "NAME") for it in command.params)
    quote = ", with quotes around text that has spaces" if takes_text and "extra argument" in problem else ""
    return problem, f"Run it as `{usage}`{quote}. --help has its options."


def closest(word: str, known: list[str]) -> str | None:
    starts = [each for each in known if word and each.startswith(word)]
    return next(
        iter(starts if len(starts) == 1 else get_close_matches(word[:100].lower(), known, 1, 0.7)), None
    )
