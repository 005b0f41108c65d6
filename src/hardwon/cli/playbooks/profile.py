"""`profile`."""

from __future__ import annotations

import click

from hardwon.cli.terminal.console import FINDINGS, Console, with_console
from hardwon.cli.terminal.layout import clock, indented, style, table
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.text import counted, tokens
from hardwon.gate.person import pass_gate
from hardwon.lessons.git_tracking import commit_reminder
from hardwon.playbooks.profile import overview, protection, repo_map
from hardwon.playbooks.profile.detection import KINDS
from hardwon.playbooks.profile.recipe import run_setup, save_recipe
from hardwon.playbooks.profile.recipe_storage import MAX_BYTES, Recipe, recipe_versions

_NO_RECIPE = "No recipe. Write one with `hardwon profile recipe --edit`."


@click.group("profile")
@with_console
def profile_command(console: Console) -> None:
    """What this repository is made of, how to set it up, and where agents may not write."""


@profile_command.command("scan")
@with_console
def scan(console: Console) -> None:
    """Detect languages, platform versions, commands and conventions, and give agents the repo-map."""
    _show(console, overview.scan(console.workspace, console.actor))


@profile_command.command("show")
@with_console
def show(console: Console) -> None:
    """Show the last scan, the protected paths, the recipe and the state of the repo-map."""
    _show(console, overview.profile(console.workspace))


@profile_command.command("protect")
@click.argument("globs", nargs=-1, required=True, metavar="GLOB...")
@with_console
def protect(console: Console, globs: tuple[str, ...]) -> None:
    """Let agents change these paths, by any means, only when a person allows it.

    `!GLOB` makes an exception. For "don't edit this file" where a generator may still write it, use a guard:
    `hardwon add TEXT --guard-path GLOB`.
    """
    added = protection.protect(console.workspace, console.actor, globs)
    if not added:
        console.say("That is already in the list, so nothing was changed.", "")
    _report_protected(console)
    if added:
        console.say(*commit_reminder(console.layout))


@profile_command.command("unprotect")
@click.argument("globs", nargs=-1, required=True, metavar="GLOB...")
@with_console
def unprotect(console: Console, globs: tuple[str, ...]) -> None:
    """Lift the protection of these globs."""
    protection.unprotect(console.workspace, console.actor, globs)
    _report_protected(console)
    console.say(*commit_reminder(console.layout))


@profile_command.command("recipe")
@click.option("--file", metavar="FILE", help="Save this file as a new version; `-` reads standard input.")
@click.option("--edit", is_flag=True, help="Write a new version in $EDITOR.")
@click.option(
    "--version", "number", type=int, metavar="N", help="Show that version, or start --edit from it."
)
@with_console
def recipe(console: Console, file: str | None, edit: bool, number: int | None) -> None:
    """Show or save the commands that set a checkout up: one a line, with `#` comments."""
    if file is not None and (edit or number is not None):
        raise HardwonError("--file gives the whole recipe.", "Leave --edit and --version out.")
    versions = recipe_versions(console.layout)
    if number is not None and not 1 <= number <= len(versions):
        raise NotFoundError(f"The recipe has no version {number}.", "See `hardwon profile recipe`.")
    shown = versions[(number or 0) - 1] if versions else None
    if file is not None or edit:
        text = console.read(file, MAX_BYTES) if file is not None else _edited(console, shown)
        shown = save_recipe(console.workspace, console.actor, text)
        if versions and shown.id == versions[-1].id:
            console.say("The recipe already says that.")
        else:
            next_step = " A changed command runs after `hardwon trust`." if shown.commands else ""
            console.say(f"Saved version {shown.number}.{next_step}")
        versions = recipe_versions(console.layout)
    elif shown:
        rows = (("", f"v{it.number}", clock(it.at), it.by) for it in versions)
        console.say(*shown.lines, "", style("versions", dim=True), *table(rows))
    else:
        console.say(_NO_RECIPE)
    console.result({"recipe": shown and shown.to_json(), "versions": [it.to_json() for it in versions]})


@profile_command.command("run-setup")
@click.option("--trust", "trusted", is_flag=True, help="Run it without `hardwon trust`. For CI.")
@with_console
def setup(console: Console, trusted: bool) -> int:
    """Run the recipe at the root, in one shell. Exits 1 at the first command that fails."""
    if trusted:
        pass_gate(console.layout, console.actor, "trust", [])
    result = run_setup(
        console.workspace, trusted=trusted, on_line=console.notice if console.as_json else console.say
    )
    console.say(style(result.summary, "red" if result.failed else None))
    console.result(result.to_json())
    return FINDINGS if result.failed else 0


@profile_command.command("map")
@with_console
def build_map(console: Console) -> None:
    """Build the repo-map now, and give it to agents at their start."""
    built = repo_map.build_now(console.workspace, console.actor)
    console.say(*built.text.split("\n"), "", style(f"About {tokens(built.text):,} tokens.", dim=True))
    console.result(built.to_json() | {"tokens": tokens(built.text)})


def _edited(console: Console, last: Recipe | None) -> str:
    if not console.can_ask:
        raise HardwonError("--edit needs a person at a terminal.", "Give the recipe with --file.")
    text = console.edit("\n".join(last.lines if last else ["# One command a line."]) + "\n", ".sh")
    if text is None:
        raise RefusedError("The editor saved nothing, so nothing was changed.", "Run it again when ready.")
    return text


def _report_protected(console: Console) -> None:
    found = protection.protected(console.workspace)
    _say_protected(console, found)
    console.result({"protected": [each.to_json() for each in found]})


def _say_protected(console: Console, found: list[protection.Protected]) -> None:
    console.say(style("Protected paths", bold=True))
    rows = table(("", it.glob, counted(it.files, "file") if it.files else "no file yet") for it in found)
    console.say(*rows or [style("  None. Add one with `hardwon profile protect GLOB`.")])


def _show(console: Console, shown: overview.Profile) -> None:
    console.say(
        f"Scanned {clock(shown.scanned)}."
        if shown.scanned
        else "This repository has not been scanned. Run `hardwon profile scan`."
    )
    for kind in KINDS if shown.scanned else ():
        rows = table(("", it.name, it.value, style(it.path, dim=True)) for it in shown.of_kind(kind))
        console.say("", style(f"{kind.capitalize()}s", bold=True), *rows or [style("  None found.")])
    console.warn_of([f"{path} was not read: {reason}." for path, reason in shown.unread.items()])
    console.say("")
    _say_protected(console, shown.protected)
    console.say("", style("Recipe", bold=True), *indented(_recipe_line(shown)))
    console.say("", style("repo-map", bold=True), *indented(_map_line(shown)))
    console.result(shown.to_json())


def _recipe_line(shown: overview.Profile) -> str:
    if (recipe := shown.recipe) is None:
        return _NO_RECIPE
    about = f"Version {recipe.number} by {recipe.by}: {counted(len(recipe.commands), 'command')}"
    return (
        f"{about}." if shown.trusted or not recipe.commands else f"{about}, not trusted. Run `hardwon trust`."
    )


def _map_line(shown: overview.Profile) -> str:
    found = shown.repo_map
    lines = [f"failed: {found.error}"] if found.error else []
    if found.text:
        when = f" {clock(built)}" if (built := found.to_json()["built"]) else ""
        lines.append(f"Built{when}, about {tokens(found.text):,} tokens.")
    lines = lines or ["pending"]
    if not shown.map_wanted:
        lines.append("Agents get it once a person has run `hardwon profile map`.")
    elif found.text:
        lines.append("It is one of the skills; `hardwon skill off repo-map` keeps it from agents.")
    return "\n".join(lines)
