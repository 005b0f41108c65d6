"""`hardwon`. A command's module is imported only when it runs."""

from __future__ import annotations

import gc
import importlib
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from hardwon import __version__
from hardwon.core.glossary import meanings_for

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# By section of the help: name, module and summary.
COMMANDS = {
    "Every day": [
        ("init", "setup", "Start here: wire your agents, and turn your rules into guards."),
        ("status", "status", "See where things stand, and the next step."),
        ("learn", "learn", "Draft guards and lessons from rules, fixes, transcripts or reviews."),
        ("add", "lessons.authoring", 'Write a lesson or a guard, such as "don\'t edit this file".'),
        ("review", "inbox.review", "Accept or reject what was drafted."),
        ("report", "report", "See how often each rule was broken."),
        ("ui", "ui", "Review and read the report in the browser."),
    ],
    "Set up": [
        ("demo", "demo.command", "Run the whole loop in a made-up repository."),
        ("doctor", "doctor", "Fire each agent's hooks, and say how to mend what fails."),
        ("sync", "sync", "Read the instruction files now, and say what changed."),
        ("mcp", "mcp", "Serve lessons to an agent over MCP."),
        ("uninstall", "setup", "Take hardwon out of the agents' settings."),
    ],
    "Find": [
        ("near", "search", "List the lessons for a path, closest first."),
        ("search", "search", "Find lessons by words and meaning."),
        ("ask", "ask", "Answer a question with cited passages."),
        ("list", "lessons.listing", "List lessons."),
        ("show", "lessons.showing", "Show one lesson with its reviews."),
        ("preview", "preview", "Show what an agent would be told."),
    ],
    "Write": [
        ("update", "lessons.authoring", "Change a lesson."),
        ("forget", "lessons.authoring", "Remove a lesson."),
        ("try", "trial", "Try drafts of guards, and store nothing."),
        ("skill", "lessons.skills", "Write, list and switch skills."),
        ("import", "lessons.exchange", "Propose lessons from files."),
        ("export", "lessons.exchange", "Write lessons out: JSON Lines, a block, skills or a plugin."),
    ],
    "Enforce": [
        ("mute", "mute", "Stop telling a section or a rule of an instruction file."),
        ("unmute", "mute", "Have it told again."),
        ("trust", "playbooks.trust", "Let this repository's test guards and recipe run here."),
        ("check", "check", "Run the guards on changes or on the tree."),
    ],
    "Run agents": [
        ("profile", "playbooks.profile", "Keep the protected paths, the set-up recipe and the repo-map."),
        ("playbook", "playbooks.commands", "Keep a good run, and aim it at the next issue."),
    ],
    "Keep it true": [
        ("audit", "audit", "Flag dead references and lessons that no longer hold."),
        ("library", "library", "List and review the repository's documents."),
    ],
    "Evidence": [
        ("case", "cases.commands", "Follow a defect from where it was seen to its prevention."),
        ("replay", "replay", "Show what a guard would have flagged in past commits."),
        ("receipt", "receipts", "See what reached whom."),
    ],
    "As a team": [
        ("team", "team.commands", "Share lessons and receipts with a server, and take its packages."),
        ("server", "server", "Run a team server."),
    ],
}
_COMPLETION = {
    "bash": 'eval "$(_HARDWON_COMPLETE=bash_source hardwon)"',
    "zsh": 'eval "$(_HARDWON_COMPLETE=zsh_source hardwon)"  # after compinit',
    "fish": "_HARDWON_COMPLETE=fish_source hardwon | source",
}
_REPEATS = "Repeatable."
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # More than a short command makes.
_MODULES = {name: module for section in COMMANDS.values() for name, module, _ in section}


@contextmanager
def _usage_explained(context: click.Context) -> Iterator[None]:
    """A program that asked for JSON gets an object even when its arguments are wrong."""
    try:
        yield
    except KeyboardInterrupt:  # While a command loads. Click's status would be 1, which here means findings.
        context.exit(130)
    except click.UsageError as error:
        as_json = context.meta["asks_for_json"]
        if isinstance(error, click.exceptions.NoArgsIsHelpError) and not as_json:
            raise
        from hardwon.cli.terminal.console import REFUSED, Console, report_error
        from hardwon.cli.terminal.usage import explain

        problem, next_action = explain(error, error.ctx or context)
        context.exit(report_error(Console(".", as_json), "usage", problem, next_action, REFUSED))


def _prepare(command: click.Command, *, completing: bool) -> None:
    command.short_help = " ".join((command.help or "").split()).partition(". ")[0].rstrip(".") + "."  # Uncut.
    helps = [getattr(each, "help", None) or "" for each in (command, *command.params)]
    command.epilog = " ".join(meanings_for(" ".join(" ".join(helps).split()))) or None
    for option in command.params:
        if isinstance(option, click.Option) and option.multiple and _REPEATS not in (option.help or ""):
            option.help = f"{option.help} {_REPEATS}"
    if completing:
        from hardwon.cli.terminal.completion import offer_values

        offer_values(command)
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        _prepare(each, completing=completing)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"hardwon.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        _prepare(command, completing=ctx.resilient_parsing)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["asks_for_json"] = "--json" in args
        if ctx.resilient_parsing:
            _prepare(self, completing=True)
        with _usage_explained(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _usage_explained(ctx):
            return super().invoke(ctx)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """From the table, so that no command is loaded."""
        from click.shell_completion import CompletionItem

        named = [
            CompletionItem(name, help=summary)
            for section in COMMANDS.values()
            for name, _, summary in section
            if name.startswith(incomplete)
        ]
        return named + click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), summary) for name, _, summary in section])
        with formatter.section("For tab completion, add its line to your shell's start-up file"):
            formatter.write("".join(f"  {shell:<10}  {line}\n" for shell, line in _COMPLETION.items()))


@click.group(
    "hardwon",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="hardwon")
@click.option("-C", "folder", metavar="DIR", help="Run as if started in DIR.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_context
def cli(context: click.Context, /, folder: str | None, as_json: bool) -> None:
    """Memory for coding agents that shows whether it worked.

    A guard checks a rule as an agent works, and warns it or refuses. To keep agents from editing a file,
    see --guard-path in `hardwon add --help`, or `hardwon profile protect --help`.

    `hardwon` alone says the next step. Every command has its own --help.
    """
    context.meta.update(folder=folder or ".", as_json=as_json)
    if context.invoked_subcommand is None:
        from hardwon.cli.status import alone_command

        context.invoke(alone_command)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        from hardwon.system.utf8 import restart_in_utf8

        restart_in_utf8()
    if "_HARDWON_COMPLETE" in os.environ:
        from hardwon.cli.terminal.completion import register_shells

        register_shells()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A lesson may hold letters that the terminal lacks.
            piped_on_windows = sys.platform == "win32" and not stream.isatty()  # Else in a legacy code page.
            stream.reconfigure(encoding="utf-8" if piped_on_windows else None, errors="replace")
    try:
        cli(prog_name="hardwon", windows_expand_args=False)
    except ImportError as error:  # Python's own status for this is 1, which here means findings.
        if error.name == "_sqlite3":  # Installing again would not help.
            from hardwon.cli.terminal.console import REFUSED, Console, report_error
            from hardwon.system.requirements import NO_SQLITE, OTHER_PYTHON

            console = Console(".", as_json="--json" in sys.argv)
            sys.exit(report_error(console, "unsupported", NO_SQLITE, OTHER_PYTHON, REFUSED))
        click.echo(f"hardwon: This install is broken: {error}. Install hardwon again.", err=True)
        sys.exit(3)
    finally:
        gc.freeze()  # Otherwise Python walks every object on its way out.
