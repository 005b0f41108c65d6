"""`near` and `search`."""

from __future__ import annotations

import os
from contextlib import suppress

import click

from hardwon.agents.registry import agent_mark
from hardwon.cli.lessons.cards import brief
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.options import filter_options, limit_option
from hardwon.store.index.entries import Filters
from hardwon.store.layout import user_folder
from hardwon.system import files

LOADING_MODEL = "Loading the search model (23 MB to download, the first time)"


@click.command("near")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@limit_option(None)
@with_console
def near_command(console: Console, paths: tuple[str, ...], limit: int | None) -> None:
    """List the lessons for a path, closest first. The file need not exist yet.

    After those on the file and the folders above it come those that cite it, and those on files that it imports.
    """
    from hardwon.search.near import near

    found = console.look_up(
        lambda workspace: near(workspace, [workspace.relative(path) for path in paths]),
        lambda found: [each.entry for each in found[:limit]],
    )
    shown = found[:limit]
    console.retrieved([each.entry for each in shown])
    if console.as_json:  # There may be hundreds, so only what is asked for is worked out.
        lessons = [each.entry.to_json() | {"why": each.why} for each in shown]
        console.result({"lessons": lessons, "omitted": len(found) - len(shown)})
        return
    console.say(*(line for each in shown for line in brief(each.entry, each.why)))
    if len(found) > len(shown):
        console.say(f"{len(found) - len(shown):,} more are left out by --limit.")
    elif not found:
        console.say(
            "No lesson is in force there. `hardwon add` proposes one, and `hardwon review` admits it."
        )


@click.command("search", context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@limit_option(10, 10**6)
@filter_options
@with_console
def search_command(console: Console, query: tuple[str, ...], limit: int, **filters: tuple[str, ...]) -> None:
    """Find lessons by words and meaning."""
    from hardwon.search.ranking import search

    _warn_of_mistyped_options(console, query)
    progress = console.progress("Embedding")
    with console.working(LOADING_MODEL):
        found = console.look_up(
            lambda workspace: search(
                workspace, " ".join(query), filters=Filters(**filters), limit=limit, progress=progress
            ),
            lambda found: found.entries,
        )
    console.retrieved(found.entries)
    for entry in found.entries:
        console.say(*brief(entry))
    if not found.entries:
        console.say("No lesson is about that.")
    if found.notice and found.lacks_the_extra:
        _suggest_once(console, found.notice)
    elif found.notice:
        console.notice(found.notice)
    lessons = [entry.to_json() for entry in found.entries]
    console.result({"lessons": lessons, "by_meaning": found.by_meaning, "notice": found.notice})


def _suggest_once(console: Console, advice: str) -> None:
    """To the person, who may have chosen the small install. An agent would take the advice for an order."""
    mark = os.path.join(user_folder(), "embeddings-suggested")
    if agent_mark(os.environ) or os.path.exists(mark):
        return
    console.notice(advice)
    with suppress(OSError):
        files.write_atomically(mark, b"")


def _warn_of_mistyped_options(console: Console, query: tuple[str, ...]) -> None:
    """A query may hold a flag, such as --no-verify, so an unknown option is no error here."""
    for word in (each.partition("=")[0] for each in query if each.startswith("--")):
        from hardwon.cli.terminal.usage import closest

        names = [each.opts[0].removeprefix("--") for each in search_command.params if each.opts[0][0] == "-"]
        if meant := closest(word.removeprefix("--"), names):
            console.warn_of([f"`{word}` is searched for as text. Did you mean --{meant}?"])
