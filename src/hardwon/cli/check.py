"""`check`."""

from __future__ import annotations

from typing import Any

import click

from hardwon.cli.console import FINDINGS, Console, with_console
from hardwon.cli.layout import line, style
from hardwon.core.redact import redact
from hardwon.core.text import counted, shorten
from hardwon.guards.active import Hit
from hardwon.guards.check import check


@click.command("check")
@click.option("--staged", is_flag=True, help="Only what is staged.")
@click.option("--base", metavar="REV", help="What has changed since this branch left REV; or a range A..B.")
@click.option("--all", "everything", is_flag=True, help="Every match in the tree, old or new.")
@click.option(
    "--lesson", "lessons", multiple=True, metavar="ID", help="Only this guard, even if only proposed."
)
@with_console
def check_command(
    console: Console, staged: bool, base: str | None, everything: bool, lessons: tuple[str, ...]
) -> int:
    """Run the guards on uncommitted changes, and exit 1 if one fires."""
    workspace = console.workspace
    checked = check(
        workspace,
        staged=staged,
        base=base,
        everything=everything,
        lessons=lessons,
        by_agent=console.actor.is_agent,
    )
    hits = [_described(console, hit) for hit in checked.hits]
    standing = [hit for hit in hits if not hit["waived"]]
    for hit in standing:
        mode = style(hit["mode"], "red" if hit["mode"] == "block" else "yellow")
        console.say(
            line(f"{hit['path']}:{hit['line']}:", mode, style(f"[{hit['lesson']}]", "cyan"), hit["title"])
        )
        console.say(style(f"    {hit['text']}", dim=True))
        if hit["request"]:
            console.say(f"    An agent's waiver counts only after: hardwon review admit {hit['request']}")
    unchecked = [
        {"path": path, "lesson": active.lesson, "cause": cause} for path, active, cause in checked.unchecked
    ]
    console.warn_of(
        [f"{each['lesson']} could not check {each['path']}: {each['cause']}" for each in unchecked]
    )
    if checked.guards:
        waived = f", {len(hits) - len(standing):,} waived" if len(hits) > len(standing) else ""
        gaps = f", {len(unchecked):,} could not be checked" if unchecked else ""
        scope = f"{counted(checked.guards, 'guard')} on {counted(len(checked.verdicts), 'file')}"
        console.say(f"{scope}: {counted(len(standing), 'hit')}{waived}{gaps}.")
    else:
        console.say("No guard is in force. See `hardwon add --help`, then `hardwon review`.")
    console.result(
        {
            "hits": standing,
            "waived": [hit for hit in hits if hit["waived"]],
            "unchecked": unchecked,
            "guards": checked.guards,
            "files": len(checked.verdicts),
        }
    )
    return FINDINGS if standing else 0


def _described(console: Console, hit: Hit) -> dict[str, Any]:
    return {
        "lesson": hit.active.lesson,
        "path": hit.path,
        "line": hit.line,
        "mode": hit.active.guard.mode,
        "title": shorten(console.workspace.find(hit.active.lesson).lesson.text, 200),
        "text": shorten(redact(hit.text[:2000]), 160),
        "waived": hit.waived,
        "waiver": hit.waiver and redact(hit.waiver),
        "request": hit.request,
    }
