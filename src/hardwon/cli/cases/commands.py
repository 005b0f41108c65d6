"""`case`."""

from __future__ import annotations

from typing import Any

import click

from hardwon.cases import decisions, timeline
from hardwon.cases.records import SEVERITIES, STATES
from hardwon.cli.cases import cards, sightings
from hardwon.cli.lessons.authoring import guard_fields, guard_options, report_written
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.glossary import explained
from hardwon.cli.terminal.layout import style, table
from hardwon.cli.terminal.options import limit_option, together
from hardwon.core.errors import HardwonError
from hardwon.evidence.case_outcome import case_file
from hardwon.learn.case_lesson import draft_lesson
from hardwon.lessons.authoring import rooted

_case_options = together(
    click.option("--severity", type=click.Choice(SEVERITIES), help="A new case is medium unless you say."),
    click.option("--due", metavar="YYYY-MM-DD", help="When it should be resolved."),
    click.option(
        "--signature", metavar="TYPE:TARGET", help="What makes a defect this one, such as ruff:B006."
    ),
    click.option("--path", "paths", multiple=True, metavar="GLOB", help="Its scope. Default: everywhere."),
    click.option("--commit", metavar="REV", help="The commit that fixed it."),
    click.option("--attempt", metavar="ATTEMPT", help="The attempt that wrote it."),
)


@click.group("case")
@with_console
def case_command(console: Console) -> None:
    """Follow a defect from where it was seen to its prevention."""


@case_command.command("open")
@click.argument("title")
@_case_options
@with_console
def open_command(console: Console, title: str, **options: Any) -> None:
    """Open a case for one defect."""
    case = timeline.open_case(console.workspace, console.actor, title, **_fields(console, options))
    console.say(f"Opened case {case.id}. Next: hardwon case cause {case.id} TEXT")
    console.result(case.to_json())


@case_command.command("update")
@click.argument("id", metavar="CASE")
@click.argument("title", required=False)
@_case_options
@click.option("--repository", metavar="NAME", help="For a case that was opened with none.")
@with_console
def update_command(console: Console, id: str, **options: Any) -> None:
    """Change a case's details. Another signature is a new version of it. An empty value clears a field."""
    change = decisions.change_details(console.workspace, console.actor, id, _fields(console, options))
    console.say(change.notice, "", *explained(*cards.details(change.after)))
    console.result(change.to_json())


@case_command.command("list")
@click.option("--state", "states", multiple=True, type=click.Choice(STATES), help="Only this state.")
@click.option(
    "--severity", "severities", multiple=True, type=click.Choice(SEVERITIES), help="Only this severity."
)
@limit_option(50)
@with_console
def list_command(console: Console, **filters: Any) -> None:
    """List cases: overdue first, then by severity."""
    listed = timeline.list_cases(console.workspace, **filters)
    console.warn_of(listed.problems)
    console.say(*cards.listing(listed))
    console.result(listed.to_json())


@case_command.command("show")
@click.argument("id", metavar="CASE")
@with_console
def show_command(console: Console, id: str) -> None:
    """Show a case: its sightings, timeline and prevention."""
    file = case_file(console.workspace, id)
    console.warn_of(file.problems)
    from hardwon.library.pages import pages_naming  # Its parsers would slow every other case command.

    pages = pages_naming(console.workspace, file.case.id)
    console.say(*explained(*cards.card(file)))
    if pages:
        rows = (("", f"{page['path']}:{page['line']}", page["title"], page["state"]) for page in pages)
        console.say("", style("pages that name it", dim=True), *table(rows))
    console.result(file.to_json() | {"pages": pages})


@case_command.command("cause")
@click.argument("id", metavar="CASE")
@click.argument("text", required=False)
@click.option("--confirm", "confirmed", is_flag=True, help="It is shown, not guessed.")
@click.option("--guess", is_flag=True, help="It is only a guess, even if it was confirmed.")
@with_console
def cause_command(console: Console, id: str, text: str | None, confirmed: bool, guess: bool) -> None:
    """Record what went wrong. Without TEXT, --confirm confirms the cause on record."""
    said = _either(confirmed, guess, "--confirm and --guess")
    change = decisions.state_cause(console.workspace, console.actor, id, text, confirmed=said)
    console.say(change.notice, cards.progress(change.after))
    console.result(change.to_json())


@case_command.command("remedy")
@click.argument("id", metavar="CASE")
@click.argument("text", required=False)
@click.option("--verify", "verified", is_flag=True, help="It was seen to work.")
@click.option("--untried", is_flag=True, help="It was not seen to work, even if it was verified.")
@click.option(
    "--evidence", metavar="TEXT", help="What shows that, such as a test or a link. Empty clears it."
)
@with_console
def remedy_command(
    console: Console, id: str, text: str | None, verified: bool, untried: bool, evidence: str | None
) -> None:
    """Record what fixes it. Without TEXT, --verify verifies the remedy on record."""
    said = _either(verified, untried, "--verify and --untried")
    change = decisions.state_remedy(
        console.workspace, console.actor, id, text, verified=said, evidence=evidence
    )
    console.say(change.notice, cards.progress(change.after))
    console.result(change.to_json())


@case_command.command("resolve")
@click.argument("id", metavar="CASE")
@click.option("--reason", metavar="TEXT", help="Needed without a confirmed cause and a verified remedy.")
@with_console
def resolve_command(console: Console, id: str, reason: str | None) -> None:
    """Close a case. The same defect in a later commit is a recurrence."""
    change = decisions.resolve(console.workspace, console.actor, id, reason=reason)
    console.say(change.notice)
    console.result(change.to_json())


@case_command.command("draft")
@click.argument("id", metavar="CASE")
@click.option("--trigger", metavar="TEXT", help='When the lesson applies, such as "adding an HTTP call".')
@guard_options
@with_console
def draft_command(console: Console, id: str, trigger: str | None, **options: Any) -> None:
    """Propose a lesson from a case's cause and remedy. Drafting again revises it."""
    written = draft_lesson(console.workspace, console.actor, id, trigger=trigger, guard=guard_fields(options))
    lesson = written.entry.lesson.id
    if written.changed:
        console.say(f"Drafted {lesson}. Agents get this version after: hardwon review admit {lesson}")
    else:
        console.say(f"Nothing changed: {lesson} already says that.")
    report_written(console, written)


def _either(yes: bool, no: bool, options: str) -> bool | None:
    """None if neither of two opposite flags was given."""
    if yes and no:
        raise HardwonError(f"{options} say the opposite.", "Give one of them.")
    return yes if yes or no else None


def _fields(console: Console, options: dict[str, Any]) -> dict[str, Any]:
    fields = {name: value for name, value in options.items() if value not in (None, ())}
    if fields.get("signature"):
        fields["signature"] = timeline.parse_signature(fields["signature"])
    if "paths" in fields:
        fields["paths"] = rooted(console.workspace, filter(None, fields["paths"]))
    return fields


case_command.add_command(sightings.sighting_command)
case_command.add_command(sightings.compare_command)
