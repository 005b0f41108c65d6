"""`check`."""

from __future__ import annotations

import json
from typing import Any

import click

from hardwon.cli.console import FINDINGS, Console, with_console
from hardwon.cli.layout import line, style
from hardwon.cli.options import format_option
from hardwon.core.findings import annotation, sarif
from hardwon.core.guard import MODES
from hardwon.core.text import counted
from hardwon.deliver.shelf_setup import require_checked_out
from hardwon.guards.check import check
from hardwon.guards.check_report import CheckReport, report_of
from hardwon.review.gate import pass_gate


@click.command("check")
@click.option("--staged", is_flag=True, help="Only what is staged.")
@click.option("--base", metavar="REV", help="What has changed since this branch left REV; or a range A..B.")
@click.option("--all", "everything", is_flag=True, help="Every match in the tree, old or new.")
@click.option(
    "--lesson", "lessons", multiple=True, metavar="ID", help="Only this guard, even if only proposed."
)
@format_option
@click.option(
    "--fail-on", type=click.Choice(MODES), default="warn", help="The weakest mode that fails. Default: warn."
)
@click.option("--trust", "trusted", is_flag=True, help="Run test guards without `hardwon trust`. For CI.")
@click.option("--quiet", is_flag=True, help="Leave out the summary.")
@with_console
def check_command(console: Console, format: str, fail_on: str, quiet: bool, **choices: Any) -> int:
    """Run the guards on uncommitted changes.

    Exits 1 if a guard fires, or if the change weakens an admitted guard without a review. A `block` guard
    that could not look counts as a warning.
    """
    console.as_json |= format == "json"
    require_checked_out(console.layout)
    if choices["trusted"]:
        pass_gate(console.layout, console.actor, "trust", [])
    report = report_of(
        console.workspace, check(console.workspace, by_agent=console.actor.is_agent, **choices)
    )
    if format == "sarif":
        console.write(json.dumps(sarif(report.findings(), unchecked=report.gaps()), indent=2) + "\n")
    elif format == "github" and not console.as_json:
        console.say(*(annotation(each) for each in report.findings(with_gaps=True)))
    else:
        _print(console, report, quiet)
        console.result(report.to_json())
    failing = [hit for hit in report.hits if fail_on in ("warn", hit["mode"])]
    blind = fail_on == "warn" and any(each["mode"] == "block" for each in report.unchecked)
    return FINDINGS if failing or blind or report.weakened else 0


def _print(console: Console, report: CheckReport, quiet: bool) -> None:
    explained: set[str] = set()
    for hit in report.hits:
        about = hit["title" if hit["lesson"] in explained else "message"]
        explained.add(hit["lesson"])
        mode = style(hit["mode"], "red" if hit["mode"] == "block" else "yellow")
        console.say(line(f"{hit['path']}:{hit['line']}:", mode, style(f"[{hit['lesson']}]", "cyan"), about))
        console.say(style(f"    {hit['text']}", dim=True))
        if hit["request"]:
            console.say(f"    An agent's waiver counts only after: hardwon review admit {hit['request']}")
    for hit in report.waived:
        console.say(style(f"{hit['path']}:{hit['line']}: waived [{hit['lesson']}] {hit['waiver']}", dim=True))
    for each in report.weakened:
        console.say(
            line(f"{each.path}:", style("weakened", "red"), style(f"[{each.lesson}]", "cyan"), each.problem)
        )
    console.warn_of(report.gaps())
    if quiet:
        return
    if not report.guards:
        console.say("No guard is in force. See `hardwon add --help`, then `hardwon review`.")
        return
    counts = {
        "waived": len(report.waived),
        "could not be checked": len(report.unchecked),
        "weakened": len(report.weakened),
    }
    more = "".join(f", {found:,} {label}" for label, found in counts.items() if found)
    scope = f"{counted(report.guards, 'guard')} on {counted(report.files, 'file')}"
    console.say(f"{scope}: {counted(len(report.hits), 'hit')}{more}.")
