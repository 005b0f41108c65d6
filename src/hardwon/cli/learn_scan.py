"""What `learn --scan` does and prints."""

from __future__ import annotations

from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import line, style
from hardwon.core.text import counted
from hardwon.learn import scan


def learn_from_history(console: Console, limit: int, commits: int, dry_run: bool) -> None:
    scanned = scan.scan(
        console.workspace,
        console.actor,
        limit=limit,
        commits=commits,
        dry_run=dry_run,
        reading=console.progress("Reading commits"),
        comparing=console.progress("Comparing files"),
    )
    for found in scanned.found:
        id = found.id or (f"{found.known} (known)" if found.known else "")
        counts = f"made in {len(found.commits)} commits, {counted(len(found.candidate.siblings), 'sibling')}"
        console.say(
            line(style(id, "cyan") if id else "", found.candidate.advice, style(counts, dim=True), gap="  ")
        )
    looked = counted(scanned.commits, "commit")
    if scanned.ids:
        console.say(
            "", f"Proposed {counted(len(scanned.ids), 'lesson')} from {looked}. Decide with: hardwon review"
        )
    elif not scanned.found:
        console.say(f"No edit that makes a good guard was made twice in {looked}.")
    else:
        console.say("", "This was a dry run: nothing was written." if dry_run else "Nothing new was found.")
    if scanned.history_ends:
        console.notice(f"note: {scanned.history_ends}")
    console.result(scanned.to_json())
