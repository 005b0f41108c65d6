"""`audit`."""

from __future__ import annotations

import json
import os
from itertools import groupby

import click

from hardwon.audit.flags import KINDS
from hardwon.audit.result import Report
from hardwon.audit.run import audit
from hardwon.cli.terminal.console import FINDINGS, Console, with_console
from hardwon.cli.terminal.layout import line, style
from hardwon.cli.terminal.options import format_option
from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten
from hardwon.guards.check.ci_formats import annotation, sarif
from hardwon.store.workspace import Workspace
from hardwon.sync.run import sync


@click.command("audit")
@click.option("--base", metavar="REV", help="What has changed since this branch left REV.")
@click.option("--all", "everything", is_flag=True, help="Every lesson, skill and instruction file.")
@click.option("--noisy", is_flag=True, help="Also the flags that are seldom right in instruction files.")
@format_option
@click.option("--strict", is_flag=True, help="Exit 1 if there is a finding. Notes do not count.")
@click.option("--interactive", is_flag=True, help="Walk the findings and settle each.")
@click.option(
    "--dismiss", multiple=True, metavar="FINDING", help="Stop showing this finding. Takes --reason."
)
@click.option("--reason", help="Why it is dismissed.")
@click.option(
    "--save-baseline", is_flag=True, help="Record today's findings, for the next audit to compare with."
)
@with_console
def audit_command(
    console: Console,
    base: str | None,
    everything: bool,
    noisy: bool,
    format: str,
    strict: bool,
    interactive: bool,
    dismiss: tuple[str, ...],
    reason: str | None,
    save_baseline: bool,
) -> int:
    """Flag dead references and lessons that no longer hold.

    It needs no `init` and changes nothing. It covers what this branch touches; on the default branch, everything.
    """
    console.as_json |= format == "json"
    if reason and not dismiss:
        raise HardwonError("--reason goes with --dismiss.", "Name the finding to dismiss.")
    workspace = Workspace(
        console.layout, sync(console.layout, dry_run=True).index, os.path.realpath(console.folder)
    )
    if dismiss or save_baseline:
        _record(console, workspace, dismiss, reason, base, save_baseline, noisy)
        return 0
    report = audit(workspace, base=base, everything=everything, noisy=noisy)
    if interactive:
        from hardwon.cli.audit_walk import walk

        walk(
            console,
            workspace,
            report,
            lambda: audit(workspace, base=base, everything=everything, noisy=noisy),
            noisy,
        )
        return 0
    if format == "sarif":
        console.write(json.dumps(sarif(report.for_ci(), unchecked=report.warnings), indent=2) + "\n")
    elif format == "github" and not console.as_json:
        console.say(*(annotation(each) for each in report.for_ci() if not each.waiver))
    else:
        _print(console, workspace, report)
        if report.lessons and not noisy:
            console.say(style("--noisy also checks the wording of instruction files.", dim=True))
        console.result(report.to_json())
    return FINDINGS if strict and report.fails else 0


def _record(
    console: Console,
    workspace: Workspace,
    ids: tuple[str, ...],
    reason: str | None,
    base: str | None,
    baseline: bool,
    noisy: bool,
) -> None:
    from hardwon.audit import dispositions

    findings = dispositions.find_findings(workspace, ids, base=base) if ids else []
    changed = baseline
    for finding in {each.id: each for each in findings}.values():
        outcome = dispositions.dismiss(workspace, console.actor, finding, reason)
        console.say(outcome.notice)
        changed = changed or outcome.changed
    path = dispositions.save_baseline(workspace, console.actor, noisy=noisy) if baseline else None
    if path:
        console.say(f"Wrote {path}.")
    if changed:
        console.say("Commit .hardwon/audit to share it.")
    console.result({"dismissed": [each.id for each in findings], "baseline": path, "changed": changed})


def _print(console: Console, workspace: Workspace, report: Report) -> None:
    for _, findings in groupby(report.findings, lambda each: each.source_path):
        for each in findings:
            flag = style(each.flag, "cyan" if each.kind.level == "note" else "yellow")
            new = style("new", "red") if each.is_new else ""
            console.say(
                line(
                    f"{each.source_path}:{each.line}:",
                    flag,
                    new,
                    each.full_message,
                    style(f"[{each.id}]", dim=True),
                )
            )
            if each.lesson and each.other:
                for id in (each.lesson, each.other):
                    console.say(f"    {id}: {shorten(workspace.find(id).lesson.text, 200)}")
        console.say("")
    if raised := {each.flag for each in report.findings}:
        console.say(
            *(
                style(f"{flag}: {kind.suggestion}", dim=True)
                for flag, kind in KINDS.items()
                if flag in raised
            ),
            "",
        )
    console.warn_of(report.warnings)
    console.say(*report.summary())
    if raised:
        console.say("Settle them with `hardwon audit --interactive`, or `--dismiss FINDING --reason TEXT`.")
