"""`case sighting`, `case sightings` and `case compare`."""

from __future__ import annotations

import click

from hardwon.cli.case_cards import sighting_table
from hardwon.cli.console import Console, with_console
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.evidence.cases import parse_signature
from hardwon.evidence.reports import MAX_REPORT_BYTES, read_reports
from hardwon.evidence.sightings import list_sightings, record_sighting
from hardwon.review.cases import decide_recurrence
from hardwon.review.sweep import survey


@click.command("sighting")
@click.argument("names", nargs=-1, metavar="[CASE | --from REPORT...]")
@click.option("--from", "from_reports", is_flag=True, help="Read SARIF or JUnit XML; `-` is standard input.")
@click.option("--signature", metavar="TYPE:TARGET", help="Default: the case's.")
@click.option("--path", metavar="FILE")
@click.option("--line", type=click.IntRange(1, 10**9), metavar="N")
@click.option("--commit", metavar="REV", help="Where it was seen. Default: the work tree.")
@click.option("--message", "-m", metavar="TEXT", help="What was seen.")
@with_console
def sighting_command(
    console: Console,
    names: tuple[str, ...],
    from_reports: bool,
    signature: str | None,
    path: str | None,
    line: int | None,
    commit: str | None,
    message: str | None,
) -> None:
    """Record that a defect was seen: by hand, or from reports. Saying it twice adds nothing."""
    if from_reports:
        if not names or any((signature, path, line, commit, message)):
            raise HardwonError("--from takes reports, and no other option.", "Name the files after it.")
        return _from_reports(console, names)
    if names[1:]:
        raise HardwonError("A sighting has one case.", "Name one, or put --from before reports.")
    sighting = record_sighting(
        console.workspace,
        case=names[0] if names else None,
        signature=parse_signature(signature) if signature else None,
        path=console.workspace.relative(path) if path else None,
        line=line,
        commit=commit,
        message=message,
    )
    survey(console.workspace)  # So that an agent's next start announces what now waits.
    console.say(f"Sighting {sighting.id} is on record.")
    return console.result(sighting.to_json())


def _from_reports(console: Console, names: tuple[str, ...]) -> None:
    read = read_reports(console.workspace, {name: console.read(name, MAX_REPORT_BYTES) for name in names})
    survey(console.workspace)
    if read.outside:
        console.warn_of([f"left out {counted(read.outside, 'finding')} in files outside this repository."])
    console.say(f"Read {counted(read.found, 'finding')}, and added {counted(len(read.added), 'sighting')}.")
    console.result(read.to_json())


@click.command("sightings")
@click.argument("case", required=False)
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, metavar="N")
@with_console
def sightings_command(console: Console, case: str | None, limit: int) -> None:
    """List sightings, newest first: all, or those of one case."""
    seen = list_sightings(console.workspace, case, limit=limit)
    console.say(
        *sighting_table(seen.sightings), f"{len(seen.sightings):,} of {counted(seen.total, 'sighting')}."
    )
    console.result(seen.to_json())


@click.command("compare")
@click.argument("case")
@click.argument("sighting")
@click.option("--dismiss", metavar="REASON", help="Record no-match whatever the rule says.")
@with_console
def compare_command(console: Console, case: str, sighting: str, dismiss: str | None) -> None:
    """Decide whether a sighting is a resolved case come back: reopen, link-new or no-match."""
    compared = decide_recurrence(console.workspace, console.actor, case, sighting, dismiss=dismiss)
    survey(console.workspace)
    data = compared.event.data
    console.say(f"{data['decision']}: {data['reason'].rstrip('.')}.")
    if not compared.recorded:
        console.say("This was decided before, so nothing was added.")
    elif data["decision"] == "reopen":
        console.say(f"Case {compared.case.id} is being investigated again.")
        console.say(
            *(f"Lesson {id} needs revision; its guard, if any, keeps running." for id in data["flagged"])
        )
    elif data["decision"] == "link-new":
        console.say(f"Opened case {data['linked']}, linked to {compared.case.id}.")
    console.result(compared.to_json())
