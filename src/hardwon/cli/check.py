"""`check`."""

from __future__ import annotations

import json
import os
from typing import Any

import click

from hardwon.cli.terminal.console import FINDINGS, Console, with_console
from hardwon.cli.terminal.layout import line, style
from hardwon.cli.terminal.options import format_option
from hardwon.core.errors import HardwonError
from hardwon.core.guard import MODES
from hardwon.core.text import counted
from hardwon.gate.person import pass_gate
from hardwon.guards.check.ci_formats import annotation, sarif
from hardwon.guards.check.findings import CheckReport, report_of
from hardwon.guards.check.run import check, pre_commit_choice
from hardwon.store.setup import require_checked_out


@click.command("check")
@click.option("--staged", is_flag=True, help="Only what is staged.")
@click.option("--base", metavar="REV", help="What has changed since this branch left REV; or a range A..B.")
@click.option("--all", "everything", is_flag=True, help="Every match in the tree, old or new.")
@click.option(
    "--pre-commit",
    is_flag=True,
    help="What the pre-commit framework asks for, with the FILES that it passes.",
)
@click.argument("files", nargs=-1)
@click.option(
    "--lesson", "lessons", multiple=True, metavar="ID", help="Only this guard, even if only proposed."
)
@format_option
@click.option(
    "--fail-on",
    type=click.Choice(MODES),
    default="block",
    help="The weakest mode that fails. Default: block.",
)
@click.option("--trust", "trusted", is_flag=True, help="Run test guards without `hardwon trust`. For CI.")
@click.option("--quiet", is_flag=True, help="Leave out the summary.")
@with_console
def check_command(
    console: Console,
    format: str,
    fail_on: str,
    quiet: bool,
    pre_commit: bool,
    files: tuple[str, ...],
    **choices: Any,
) -> int:
    """Run the guards on uncommitted changes.

    Exits 1 if a `block` guard fires, or if the change weakens an admitted guard or a path's protection
    without a person's decision. A `block` guard that could not look counts as a warning.
    """
    console.as_json |= format == "json"
    require_checked_out(console.layout)
    if files and not pre_commit:
        raise HardwonError("`check` takes files only with --pre-commit.", "Leave them out.")
    if pre_commit and not (choices["staged"] or choices["base"] or choices["everything"]):
        asked = pre_commit_choice(
            console.layout, [console.workspace.relative(file) for file in files], os.environ
        )
        choices.update(staged=asked.staged, base=asked.base)
        choices.update(everything=bool(asked.whole_files), only=asked.whole_files)
    if choices["trusted"]:
        pass_gate(console.layout, console.actor, "trust", [])
    checked = check(console.workspace, by_agent=console.actor.is_agent, **choices)
    report = report_of(console.workspace, checked)
    if format == "sarif":
        console.write(json.dumps(sarif(report.findings(), unchecked=report.gaps()), indent=2) + "\n")
    elif format == "github" and not console.as_json:
        console.say(*(annotation(each) for each in report.findings(with_gaps=True)))
    else:
        _print(console, report)
        if not quiet:
            console.say(_summary(report, checked.changed))
        console.result(report.to_json())
    return FINDINGS if report.fails(fail_on) else 0


def _print(console: Console, report: CheckReport) -> None:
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


def _summary(report: CheckReport, changed: int) -> str:
    if not report.guards and not report.weakened:
        return "No guard is in force. See `hardwon add --help`, then `hardwon review`."
    if not report.files and not report.weakened and not report.unchecked:
        if changed:
            return f"Nothing was checked: {counted(changed, 'file')}, which no guard applies to."
        return "Nothing was checked: no file was added or edited."
    counts = {
        "waived": len(report.waived),
        "could not be checked": len(report.unchecked),
        "weakened": len(report.weakened),
    }
    more = "".join(f", {found:,} {label}" for label, found in counts.items() if found)
    scope = f"{counted(report.guards, 'guard')} on {counted(report.files, 'file')}"
    return f"{scope}: {counted(len(report.hits), 'hit')}{more}."
