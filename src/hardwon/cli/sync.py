"""`sync`."""

from __future__ import annotations

import json
import os

import click

from hardwon.cli.search import LOADING_MODEL
from hardwon.cli.terminal.console import Console, with_console
from hardwon.core.text import counted
from hardwon.inbox.instruction_counts import sections_and_skills
from hardwon.store.workspace import Workspace
from hardwon.sync.run import Synced, sync
from hardwon.sync.unread_rules import not_yet_suggested, note_suggested


@click.command("sync")
@click.option("--dry-run", is_flag=True, help="List the files, and change nothing.")
@click.option("--embed", is_flag=True, help="Also embed every lesson now, instead of at the next search.")
@with_console
def sync_command(console: Console, dry_run: bool, embed: bool) -> None:
    """Read the instruction files now, and say what changed.

    Every command and hook does this by itself when a file has changed.
    """
    synced = sync(console.layout, dry_run=dry_run)
    summary = synced.index.summary
    if dry_run:
        console.say(*synced.index.meta("paths"))
    console.say(
        f"{sections_and_skills(synced.index)} in {counted(summary['files'], 'file')}. "
        f"Sections new or changed: {synced.upserted:,}; gone: {synced.retracted:,}."
        + (" This was a dry run." if dry_run else "")
    )
    warn_of_gaps(console, synced)
    if not dry_run:
        suggest_rule_files(console, synced)
    if embed and not dry_run:
        from hardwon.search.embedding import embed_missing

        workspace = Workspace(console.layout, synced.index, os.path.realpath(console.folder))
        with console.working(LOADING_MODEL):
            notice = embed_missing(workspace, console.progress("Embedding"))
        console.say(*([] if notice else ["Every lesson is embedded."]))
        if notice:
            console.notice(notice)
    console.result(synced.to_json())


def suggest_rule_files(console: Console, synced: Synced) -> None:
    if console.as_json:  # Nobody would see it, and it is said only once.
        return
    if new := not_yet_suggested(console.layout, synced.index):
        note_suggested(console.layout, new)
        setting = json.dumps([*synced.index.settings["sync.files"], *new], ensure_ascii=False)
        console.notice(
            "note: Your instruction files send agents to rules that hardwon does not read. To have them read, "
            f"put this under [sync] in .hardwon/config.toml: files = {setting}"
        )


def warn_of_gaps(console: Console, synced: Synced) -> None:
    console.warn_of([f"skipped {path}. {reason}" for path, reason in synced.index.meta("skipped").items()])
    if reason := synced.index.summary["truncated"]:
        advice = "No section is dropped until you raise the limit or list files in .hardwonignore."
        console.warn_of([f"truncated: {reason}. {advice}"])
    console.warn_of(synced.index.meta("problems"))
