"""`replay`."""

from __future__ import annotations

import click

from hardwon.cli.replay_transcripts import replay_on_transcripts
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import style, table
from hardwon.cli.terminal.options import Number
from hardwon.core.text import counted, shorten
from hardwon.guards.replay.records import FATES, Flagged, Replay
from hardwon.guards.replay.run import COMMITS, replay_lesson
from hardwon.inbox.lesson_details import latest_content

_SHOWN = 10


@click.command("replay")
@click.argument("id")
@click.option(
    "--commits", type=Number(10**8), default=COMMITS, help=f"Read the newest N. Default: {COMMITS:,}."
)
@click.option(
    "--transcripts", is_flag=True, help="Instead, play it over agents' past attempts on this device."
)
@with_console
def replay_command(console: Console, id: str, commits: int, transcripts: bool) -> None:
    """Show what a lesson's guard would have flagged in past commits, and what became of each match.

    With --transcripts, show for each past attempt whether the rule applied and whether it was broken.
    Nothing is executed. Of a lesson with a pending revision, the revision is tried.
    """
    lesson = latest_content(console.workspace, id)
    if transcripts:
        replay_on_transcripts(console, lesson)
        return
    found = replay_lesson(console.layout, lesson, commits=commits, progress=console.progress("Replaying"))
    console.say(*replay_lines(found, _SHOWN))
    console.result(found.to_json())


def replay_lines(replay: Replay, shown: int) -> list[str]:
    what = counted(len(replay.flagged), "line") if replay.flagged else "nothing"
    lines = [f"Replay: in {counted(replay.commits, 'commit')} the guard would have flagged {what}."]
    for fate, words in FATES.items() if replay.flagged else ():
        flagged = replay.with_fate(fate)
        lines += [style(f"  {len(flagged):,} {words}", bold=True), *table(map(_row, flagged[:shown]))]
        if flagged[shown:]:
            lines.append(f"    … and {len(flagged) - shown:,} more")
    if replay.untraced:
        lines.append(
            f"{counted(len(replay.untraced), 'hit')} in the tree came from no commit that was judged, "
            f"such as {replay.untraced[0]}."
        )
    unread = list(replay.unread.items())
    lines += [style(f"Not looked at: {path}: {why}.", "yellow") for path, why in unread[:shown]]
    if unread[shown:]:
        lines.append(style(f"Nor {counted(len(unread) - shown, 'other file')}.", "yellow"))
    return lines + ([style(replay.history_ends, "yellow")] if replay.history_ends else [])


def _row(flagged: Flagged) -> tuple[str, ...]:
    place = flagged.now or f"{flagged.path}:{flagged.line}"
    ended = f"→ {flagged.ended_by[:8]}" if flagged.ended_by else ""
    return (
        "  ",
        style(f"{flagged.commit[:8]} {flagged.date} {ended}", dim=True),
        place,
        shorten(flagged.text, 60),
    )
