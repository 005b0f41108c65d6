"""`team push`."""

from __future__ import annotations

from typing import Any

import click

from hardwon.cli.terminal.console import REFUSED, Console, with_console
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted

_NOUNS = {
    "instructions": "instruction file",
    "lessons": "lesson",
    "skills": "skill",
    "cases": "case",
    "pages": "library page",
}


@click.command("push")
@click.option("--project", metavar="NAME", help="Default: the one that this clone is bound to.")
@click.option(
    "--branch", metavar="NAME", help="Send this branch's last commit, or name a detached HEAD's branch."
)
@click.option(
    "--dry-run", is_flag=True, help="Show what would leave, and send none of it. --json has the texts."
)
@click.option("--allow-dirty", is_flag=True, help="Send the work tree's files, committed or not.")
@with_console
def push_command(console: Console, dry_run: bool, **options: Any) -> int | None:
    """Send this repository's lessons, cases and library pages at one commit, and its unsent receipts.

    All are redacted. Receipts go even when the lessons are refused.
    """
    from hardwon.team.binding import bound
    from hardwon.team.packages.fetching import report_manifest
    from hardwon.team.push.send import check_sharing, push
    from hardwon.team.receipts.send import send_receipts

    binding = bound(console.layout)
    if not dry_run:
        check_sharing(binding)
    result: dict[str, Any] = {"dry_run": dry_run}
    try:
        result |= push(console.layout, binding, dry_run=dry_run, **options)
        _tell_of_lessons(console, result, binding.server)
    except HardwonError as error:
        console.notice(f"hardwon: No lesson {'would be' if dry_run else 'was'} sent. {error}")
        result["error"] = _failure(error)
    try:
        result["receipts"] = send_receipts(console.layout, binding, dry_run=dry_run)
        _tell_of_receipts(console, result["receipts"], dry_run)
        if not dry_run:
            report_manifest(console.layout, binding)  # The server's pages read it beside the receipts.
    except HardwonError as error:
        console.notice(f"hardwon: Not all receipts were sent. {error}")
        result["receipts"] = {"error": _failure(error)}
        result.setdefault("error", _failure(error))
    if dry_run:
        off = "" if binding.sharing else " Sharing is off: switch it on with `hardwon team share on`."
        console.say(f"This was a dry run, and nothing was sent. Add --json to read every text.{off}")
    console.result(result)
    return REFUSED if "error" in result else None


def _tell_of_lessons(console: Console, pushed: dict[str, Any], server: str) -> None:
    sent = ", ".join(counted(count, _NOUNS[kind]) for kind, count in pushed["sent"].items() if count)
    at = f"{pushed['branch']} at {pushed['commit'][:10]}" + " with uncommitted changes" * pushed["dirty"]
    if pushed["dry_run"]:
        console.say(*pushed["payload"]["files"], f"Would send {at} to `{pushed['project']}`: {sent}.")
    elif pushed.get("changed") == 0:
        console.say(f"Nothing changed: `{pushed['project']}` already has the files of {at}: {sent}.")
    else:
        console.say(f"Sent {at} to `{pushed['project']}`: {sent}.")
        if pushed["entries"] or pushed["retracted"]:
            console.say(
                f"{counted(pushed['entries'], 'section')} in {counted(pushed['files'], 'instruction file')}: "
                f"{pushed['upserted']:,} new or changed, {pushed['unchanged']:,} unchanged, "
                f"{pushed['retracted']:,} retracted."
            )
        if pushed["sent"]["lessons"] or pushed["sent"]["skills"]:
            console.say(
                f"A member admits new lessons and skills at {server}/inbox?project={pushed['project']}"
            )
    console.warn_of([f"skipped {each['path']}. {each['reason']}" for each in pushed["skipped"]])
    if pushed["truncated"]:
        advice = "Nothing is retracted until you raise the limit or list files in .hardwonignore."
        console.warn_of([f"truncated: {pushed['truncated']}. {advice}"])


def _tell_of_receipts(console: Console, receipts: dict[str, Any], dry_run: bool) -> None:
    notes = {"withheld": "kept on this device", "refused": "refused by the server"}
    others = "".join(f"; {receipts[key]:,} {note}" for key, note in notes.items() if receipts[key])
    console.say(f"{'Would send' if dry_run else 'Sent'} {counted(receipts['sent'], 'receipt')}{others}.")


def _failure(error: HardwonError) -> dict[str, str]:
    return {"code": error.code, "problem": error.problem, "next_action": error.next_action}
