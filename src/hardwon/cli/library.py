"""`library`, and `library review`."""

from __future__ import annotations

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import line, style, table
from hardwon.core.text import counted, shorten
from hardwon.library.pages import Page, read_library
from hardwon.library.review import review_page

_COLOURS = {"reviewed": "green", "stale": "yellow", "proposal": "yellow"}
_NOTES_SHOWN = 5


@click.group("library", invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="Also list the pages of no kind.")
@with_console
def library_command(console: Console, everything: bool) -> None:
    """List the repository's documents by kind, each with its owner and state of review."""
    if click.get_current_context().invoked_subcommand:
        return
    with console.working("Reading the library"):
        library = read_library(console.workspace)
    console.warn_of(library.problems)
    kinds = sorted({page.kind for page in library.pages if page.kind})
    for kind in [*kinds, *([None] if everything else [])]:
        if pages := [page for page in library.pages if page.kind == kind]:
            console.say(style(f"{kind or 'no kind'} ({len(pages):,})", bold=True))
            console.say(*(each for page in pages for each in _row(page)), "")
    where = ", ".join(library.folders) or "the library"
    others = sum(page.kind is None for page in library.pages)
    if library.pages:
        hint = " `hardwon library --all` lists those too." if others and not everything else ""
        console.say(f"{counted(len(library.pages), 'page')} in {where}; {others:,} of no kind.{hint}")
    else:
        console.say(f"No pages in {where}. Set `folders` under [library] in .hardwon/config.toml.")
    console.result(library.to_json())


@library_command.command("review")
@click.argument("page")
@click.option("--owner", metavar="NAME", help="Who answers for the page.")
@click.option("--revision", metavar="DIGEST", help="Refuse unless this is still the text that you read.")
@with_console
def review_command(console: Console, page: str, owner: str | None, revision: str | None) -> None:
    """Record in a page's front matter that you have checked this exact text."""
    reviewed = review_page(console.workspace, console.actor, page, owner=owner, seen=revision)
    console.say("Your review is in the page's front matter. Commit it to share it.", *_row(reviewed))
    console.result(reviewed.to_json())


def _row(page: Page) -> list[str]:
    origin = "last commit, which is no review" if page.verified_from == "last commit" else page.verified_from
    unverified = "not since it was edited" if page.edited_since_review else "not recorded"
    facts = [
        ("state", line(style(page.state, _COLOURS.get(page.state)), f"({page.reason})")),
        ("owner", page.owner or "not recorded"),
        ("verified", f"{page.verified} ({origin})" if page.verified else unverified),
        *([("sources", shorten("; ".join(it.text for it in page.sources), 200))] if page.sources else []),
    ]
    marked = {"conflict": page.conflicts, "unknown": page.unknowns, "broken": page.broken_citations or []}
    for name, notes in marked.items():
        facts += [(name, f"line {note.line}: {note.text}") for note in notes[:_NOTES_SHOWN]]
        facts += [(name, f"and {len(notes) - _NOTES_SHOWN:,} more")] if notes[_NOTES_SHOWN:] else []
    head = line(" ", style(page.path, "cyan"), style(shorten(page.title, 70), dim=True))
    return [head, *table(("  ", style(name, dim=True), value) for name, value in facts)]
