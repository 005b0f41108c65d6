"""`case sighting` and `case compare`."""

from __future__ import annotations

import click

from hardwon.cases.sightings import list_sightings, note_by_hand
from hardwon.cases.timeline import parse_signature
from hardwon.cases.tool_output.to_sightings import MAX_REPORT_BYTES, read_reports
from hardwon.cli.cases.cards import sighting_table
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.glossary import explained
from hardwon.cli.terminal.options import Number, limit_option
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.learn.sweep.run import survey
from hardwon.lessons.came_back import decide_recurrence


@click.group("sighting")
@with_console
def sighting_command(console: Console) -> None:
    """A sighting is one time that a defect was seen. Recording one twice adds nothing."""


@sighting_command.command("add")
@click.argument("case", required=False)
@click.option("--signature", metavar="TYPE:TARGET", help="Which defect it is. Default: the case's.")
@click.option("--path", metavar="FILE", help="The file where it was seen.")
@click.option("--line", type=Number(10**9), help="The line there.")
@click.option("--commit", metavar="REV", help="Where it was seen. Default: the work tree.")
@click.option("--message", metavar="TEXT", help="What was seen.")
@with_console
def add_command(
    console: Console,
    case: str | None,
    signature: str | None,
    path: str | None,
    line: int | None,
    commit: str | None,
    message: str | None,
) -> None:
    """Record by hand that a defect was seen. Name its case, or give its --signature."""
    noted = note_by_hand(
        console.workspace,
        case=case,
        signature=parse_signature(signature) if signature else None,
        path=console.workspace.relative(path) if path else None,
        line=line,
        commit=commit,
        message=message,
    )
    survey(console.workspace)  # So that an agent's next start announces what now waits.
    console.say(*explained(noted.notice))
    console.result(noted.sighting.to_json() | {"changed": noted.is_new})


@sighting_command.command("import")
@click.argument("names", nargs=-1, required=True, metavar="FILE...")
@with_console
def import_command(console: Console, names: tuple[str, ...]) -> None:
    """Read sightings from SARIF or JUnit XML reports. FILE `-` reads standard input."""
    read = read_reports(console.workspace, {name: console.read(name, MAX_REPORT_BYTES) for name in names})
    survey(console.workspace)
    console.warn_of(read.warnings)
    if read.outside:
        console.warn_of([f"left out {counted(read.outside, 'finding')} in files outside this repository."])
    added = counted(len(read.added), "sighting")
    console.say(*explained(f"Read {counted(read.found, 'finding')}, and added {added}."))
    console.result(read.to_json())


@sighting_command.command("list")
@click.argument("case", required=False)
@limit_option(50)
@with_console
def list_command(console: Console, case: str | None, limit: int) -> None:
    """List sightings, newest first: all, or those of one case."""
    seen = list_sightings(console.workspace, case, limit=limit)
    count = f"{len(seen.sightings):,} of {counted(seen.total, 'sighting')}."
    none = "No sightings yet. They come from guards' hits, and from `hardwon case sighting add` or `import`."
    console.say(*explained(*sighting_table(seen.sightings), count if seen.total else none))
    console.result(seen.to_json())


@click.command("compare")
@click.argument("case")
@click.argument("sighting")
@click.option("--dismiss", is_flag=True, help="Record no-match whatever the rule says. Takes --reason.")
@click.option(
    "--came-back", is_flag=True, help="It is new, though the history cannot date it. Takes --reason."
)
@click.option("--reason", metavar="TEXT", help="Why it is dismissed, or why it is new.")
@with_console
def compare_command(
    console: Console, case: str, sighting: str, dismiss: bool, came_back: bool, reason: str | None
) -> None:
    """Decide whether a sighting is a resolved case come back: reopen, link-new or no-match."""
    if dismiss and came_back:
        raise HardwonError("--dismiss and --came-back say the opposite.", "Give one of them.")
    if reason and not (dismiss or came_back):
        raise HardwonError("--reason goes with --dismiss or --came-back.", "Add one, or leave --reason out.")
    compared = decide_recurrence(
        console.workspace,
        console.actor,
        case,
        sighting,
        dismiss=(reason or "") if dismiss else None,
        vouch=(reason or "") if came_back else None,
    )
    survey(console.workspace)
    data = compared.event.data
    console.say(f"{data['decision']}: {compared.event.because}")
    if data.get("undated"):
        console.say("It may still have come back. If you know that it did, add --came-back --reason TEXT.")
    if not compared.recorded:
        console.say("Nothing changed: this was decided before.")
    elif data["decision"] == "reopen":
        console.say(f"Case {compared.case.id} is being investigated again.")
        console.say(
            *(f"Lesson {id} needs revision; its guard, if any, keeps running." for id in data["flagged"])
        )
    elif data["decision"] == "link-new":
        console.say(f"Opened case {data['linked']}, linked to {compared.case.id}.")
    console.result(compared.to_json())
