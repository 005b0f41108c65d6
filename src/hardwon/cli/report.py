"""`report`."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import click

from hardwon.cli.report_rules import print_rules
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import clock, line, style, table
from hardwon.core.errors import HardwonError
from hardwon.core.glossary import MEANINGS
from hardwon.core.text import shorten
from hardwon.evidence.cells import CAVEAT, LABEL, MERGEABLE, MERGED, STATE_WORDS, Cell
from hardwon.evidence.export import write_file, write_records
from hardwon.evidence.lesson_rows import LessonRow
from hardwon.evidence.opportunity import CAUGHT, DID_NOT_RUN, ERROR, MISSED, NOT_APPLICABLE, Opportunity
from hardwon.evidence.receipts import lesson_id
from hardwon.evidence.report import Report
from hardwon.inbox.refresh_report import fresh_report

_MOST_ROWS = 20
_LESSONS = "Lessons: how often each was told (delivered), asked for (retrieved) and cited (used)"
_NUMBERS = ("delivered", "retrieved", "used", "caught", "missed", "did_not_run", "came_back", "tokens")


@click.command("report")
@click.option("--lesson", metavar="ID", help="Only this lesson, with the attempts behind its numbers.")
@click.option(
    "--by",
    multiple=True,
    metavar="PART",
    help=f"Keep rates apart only by these, and merge the rest: lesson, {', '.join(MERGEABLE)}.",
)
@click.option("--export", metavar="FILE", help="Write the records as JSON Lines, or as CSV to a .csv file.")
@with_console
def report_command(console: Console, lesson: str | None, by: tuple[str, ...], export: str | None) -> None:
    """Show how often each rule was broken, before and after it was written and guarded."""
    parts = [part.strip() for given in by for part in given.split(",")]
    if unknown := [part for part in parts if part not in ("lesson", *MERGEABLE)]:
        raise HardwonError(
            f"Rates cannot be kept apart by `{unknown[0]}`.", f"Use lesson, {', '.join(MERGEABLE)}."
        )
    if export == "-" and console.as_json:
        raise HardwonError("--json and --export - both want standard output.", "Export to a file.")
    workspace = console.workspace
    only = lesson_id(workspace, lesson) if lesson else None
    write = functools.partial(_export, console, export) if export else None
    found, warnings = fresh_report(workspace, by=parts or None, export=write)
    console.warn_of(warnings)
    if export == "-":
        return
    found = found.of_lesson(only) if only else found
    if console.as_json:
        console.result(found.to_json() | {"warnings": warnings})
    else:
        _print(console, found, detailed=bool(only))


def _export(console: Console, target: str, rows: Iterable[dict[str, Any]]) -> None:
    if target == "-":
        console.hush()
        write_records(sys.stdout, rows, "jsonl")
        return
    write_file(console.path(target), rows)
    console.notice(f"Wrote the records to {target}.")


def _print(console: Console, report: Report, *, detailed: bool) -> None:
    titles = {row.lesson: shorten(row.title or "(no longer here)", 60) for row in report.lessons}
    print_rules(console, report.rules, None if detailed else _MOST_ROWS)
    if report.unchecked or report.untraced or (detailed and any(it.opportunities for it in report.cells)):
        console.say("", style(MEANINGS["sighting"], dim=True))
    cells = [cell for cell in report.cells if detailed or cell.outcomes.total()]
    if cells:
        console.say("", style("What each guard caught while the hook ran", bold=True))
        console.say(style(f"The rate is {LABEL}. {CAVEAT}", dim=True))
        if merged := report.cells[0].merged:
            console.say(style(f"Merged across {', '.join(merged)}.", "yellow"))
    for (lesson, version), group in groupby(cells, lambda cell: cell.key[:2]):
        own = list(group)
        which = "all versions" if version == MERGED else f"version {version}"
        console.say("", line(style(lesson, "cyan"), titles[lesson], style(which, dim=True), gap="  "))
        console.say(*(each for cell in own for each in _cell_lines(cell)))
        loose = [
            it
            for it in report.unchecked
            if it["lesson"] == lesson and version in (MERGED, it["version"]) and not it["attempt"]
        ]
        if loose:
            note = f"In no rate: {len(loose):,} that got through unchecked, from no known attempt."
            console.say(line(" ", style(note, "yellow")))
        if detailed:
            behind = sorted((each for cell in own for each in cell.opportunities), key=lambda each: each.at)
            header = ("", "when", "attempt", "outcome", "where", "sighting", "")
            console.say(*[""] * bool(behind), *table(map(_opportunity_row, behind), header))
    most = None if detailed else _MOST_ROWS
    _section(console, "Got through unchecked", [_sighting_row(each) for each in report.unchecked], most)
    untraced = [_sighting_row(each) for each in report.untraced]
    _section(console, "Seen later, and traced to no one attempt", untraced, most)
    columns = ("", "lesson", *(name.replace("_", " ") for name in _NUMBERS), "")
    active = [row for row in report.lessons if detailed or any(getattr(row, name) for name in _NUMBERS)]
    _section(console, _LESSONS, [_lesson_row(row) for row in active], most, columns)
    signs = [("", style(row.lesson, "cyan"), *sign) for row in report.lessons for sign in row.retire.items()]
    _section(console, "Worth a look before you keep them", signs, most)


def _section(
    console: Console, title: str, rows: Sequence[Sequence[str]], most: int | None, header: Sequence[str] = ()
) -> None:
    if rows:
        console.say("", style(title, bold=True), *table(rows[:most], header))
    if most and rows[most:]:
        console.say(f"  {len(rows) - most:,} more. --json has them all.")


def _cell_lines(cell: Cell) -> list[str]:
    data, key = cell.to_json(), cell.key
    if data["state"]:
        verdict: str = line(style(f"{STATE_WORDS[data['state']]}:", "yellow"), data["reason"])
    else:
        verdict = f"{data['rate']:.0%} (95% interval {data['interval'][0]:.0%} to {data['interval'][1]:.0%})"
    outcomes = cell.outcomes
    counts = {
        "mended": data["mended"],
        "left standing": data["left_standing"],
        "missed": outcomes[MISSED],
        "did not run": outcomes[DID_NOT_RUN],
        "failed": outcomes[ERROR],
        "with a false hit": data["false_hits"],
        "by hand": data["by_hand"],
        "with nothing to catch": outcomes[NOT_APPLICABLE],
    }
    details = ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)
    if not outcomes.total():
        return [line(" ", verdict)]
    parts = (key.agent or "unknown agent", key.model or "unknown model", key.task and f"task {key.task}")
    who = ", ".join(part for part in parts if part and MERGED not in part.split()) or "all"
    caught = f"{cell.numerator:,} of {cell.denominator:,} caught, {cell.unavailable:,} unavailable"
    lines: list[str] = [line(" ", f"{who}:", style(caught, bold=True)), line("   ", verdict)]
    return [*lines, line("   ", style(details, dim=True))] if details else lines


def _opportunity_row(each: Opportunity) -> tuple[str, ...]:
    fate = {True: "mended", False: "left standing", None: "not known to be mended"}[each.mended]
    why = fate if each.outcome == CAUGHT and each.channel != "hand" else each.reason
    where = " at ".join(filter(None, (each.channel, each.checkpoint)))
    return "", clock(each.at), each.attempt, each.outcome, where, each.sighting or "", why


def _sighting_row(each: dict[str, Any]) -> tuple[str, ...]:
    place = ":".join(str(part) for part in (each["path"], each["line"]) if part)
    commit = f"commit {each['commit'][:10]}" if each["commit"] else ""
    by = f"attempt {each['attempt']}" if each["attempt"] else ""
    return (
        "",
        style(each["lesson"], "cyan"),
        place,
        commit,
        style(f"sighting {each['sighting']}", dim=True),
        by,
    )


def _lesson_row(row: LessonRow) -> tuple[str, ...]:
    """Advice has no guard, so what it caught is unknown and not zero."""
    unknown = () if row.guarded or row.opportunities else ("caught", "missed", "did_not_run")
    numbers = ("-" if name in unknown else f"{getattr(row, name):,}" for name in _NUMBERS)
    return "", style(row.lesson, "cyan"), *numbers, shorten(row.title or "(no longer here)", 40)
