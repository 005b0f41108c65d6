"""`import` and `export`."""

from __future__ import annotations

import json
import os

import click

from hardwon.cli.lessons.drafted_import import DraftedImport
from hardwon.cli.lessons.import_files import read_import_files
from hardwon.cli.terminal.console import FINDINGS, Console, with_console
from hardwon.cli.terminal.layout import table
from hardwon.cli.terminal.options import filter_options, yes_option
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson, Scope
from hardwon.core.text import counted, shorten
from hardwon.delivery.plugin import ENTRIES, is_hook_working, text_to_tell
from hardwon.learn.rules.states import decline_all
from hardwon.lessons.catalogue import list_lessons
from hardwon.lessons.exchange import json_lines
from hardwon.lessons.exchange.publishing import Publication
from hardwon.lessons.exchange.reimport import plan_drafts
from hardwon.store.index.entries import Filters


@click.command("import")
@click.argument("names", nargs=-1, required=True, metavar="FILE...")
@click.option("--scope", type=click.Choice(["repo", "user", "org"]), default="repo", help="Default: repo.")
@click.option("--dry-run", is_flag=True, help="Check and count, and write nothing.")
@yes_option
@with_console
def import_command(console: Console, names: tuple[str, ...], scope: Scope, dry_run: bool, yes: bool) -> None:
    """Propose lessons and skills from files. Nothing is delivered until a person admits it.

    Rules files (AGENTS.md, .mdc and the like), Claude Code's auto-memory folder, CLAUDE.local.md and a
    Fluree repo.ttl are previewed first.
    JSON Lines are applied at once, and one bad line imports nothing.
    """
    workspace = console.workspace
    workspace.shelf(scope)
    lines, drafts = read_import_files(console, names)
    drafted, lines = DraftedImport.among(console, lines)
    plan = plan_drafts(workspace, console.actor, drafts, scope)
    plan.include(json_lines.plan_import(workspace, console.actor, lines, scope))
    drafted.add_to(plan, scope)
    warnings = [f"skipped {each}" for each in plan.skipped]
    if plan.redacted:
        warnings.append(f"secrets were redacted in {counted(plan.redacted, 'lesson')}.")
    console.warn_of(warnings)
    changes = _changes(plan)
    if drafts and changes:
        rows = ((action, _noun(it), shorten(it.title, 48), ", ".join(it.paths)) for action, it in changes)
        console.say(*table(rows, ("", "", "", "applies to")), "")
    applies = bool(changes) and not dry_run and (yes or not drafts or console.can_ask)
    if applies and drafts and not yes:
        console.confirm(f"Propose {_summary(plan)}?")
    with console.working("Importing"):
        ids = drafted.apply(plan, scope) if applies or not (changes or dry_run) else []
    changes = _changes(plan)  # A draft may have become something else than was planned.
    declined = {
        str(it.fields["rule"]): str(it.fields["declined"]) for it in lines if json_lines.is_declined(it)
    }
    noted = 0 if dry_run else decline_all(workspace, declined)
    if noted:
        console.say(f"Noted {counted(noted, 'declined rule')}.")
    known = f" {plan.known:,} {'was' if plan.known == 1 else 'were'} here already." if plan.known else ""
    if (noted or drafted.drafts) and not changes:
        console.say(f"No lesson has changed.{known}")
    elif not changes:
        console.say(
            f"Nothing has changed.{known}" if lines or drafts else "There is nothing in it to import."
        )
    elif applies:
        console.say(f"Proposed {_summary(plan)}.{known} Next: hardwon review")
    else:
        console.say(f"Would propose {_summary(plan)}.{known}")
        if not dry_run:
            console.notice("This was only a preview, and nothing was written. Add --yes to apply it.")
    counts = {"new": len(plan.new), "revised": len(plan.revised), "unchanged": plan.known}
    planned = [
        Entry(it, "proposed").to_json()
        | {"action": action}
        | ({} if applies or action != "new" else {"id": None})
        for action, it in _changes(plan)
    ]
    console.result({"ids": ids, "applied": applies, **counts, "warnings": warnings, "planned": planned})


def _noun(lesson: Lesson) -> str:
    noun = "skill" if lesson.kind == "skill" else "lesson"
    return f"personal {noun}" if lesson.scope == "user" else noun


def _changes(plan: json_lines.ImportPlan) -> list[tuple[str, Lesson]]:
    return [("new", each) for each in plan.new] + [("revised", each) for each in plan.revised]


def _summary(plan: json_lines.ImportPlan) -> str:
    skills = sum(lesson.kind == "skill" for lesson in plan.new)
    counts = {"lesson": len(plan.new) - skills, "skill draft": skills, "revision": len(plan.revised)}
    *others, last = (counted(number, noun) for noun, number in counts.items() if number)
    return f"{', '.join(others)} and {last}" if others else last


@click.command("export")
@click.argument("file", required=False)
@filter_options
@click.option(
    "--block", is_flag=False, flag_value="", metavar="[FILE]", help="Keep a block in an instruction file."
)
@click.option("--skills", is_flag=False, flag_value="", metavar="[DIR]", help="Keep native skill folders.")
@click.option("--plugin", metavar="DIR", help="Keep a Claude Code plugin.")
@click.option("--tell", is_flag=True, help="Print the plugin's lessons that the hook does not tell here.")
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if a channel is out of date.")
@click.option("--remove", is_flag=True, help="Take a channel out again.")
@with_console
def export_command(
    console: Console,
    file: str | None,
    block: str | None,
    skills: str | None,
    plugin: str | None,
    tell: bool,
    check: bool,
    remove: bool,
    **filters: tuple[str, ...],
) -> int | None:
    """Write lessons as JSON Lines, to FILE or standard output. Default: the proposed and admitted ones.

    With --block, --skills or --plugin, write what is admitted for the repository into files that agents
    load without a hook. --check or --remove alone covers the blocks and skill folders that are there.
    """
    if tell:
        _tell(console, plugin)
        return None
    if (block, skills, plugin) == (None, None, None) and not check and not remove:
        _write_lines(console, file, filters)
        return None
    if file or any(filters.values()) or (check and remove):
        raise HardwonError(
            "A channel takes no FILE of JSON Lines and no filter, and only one of --check and --remove.",
            "See `hardwon export --help`.",
        )
    publication = Publication(console.workspace, remove)
    _plan(console, publication, block, skills, plugin)
    if not check:
        publication.apply()
    return _report(console, publication, check)


def _tell(console: Console, plugin: str | None) -> None:
    """The plugin runs this at a session's start, also in repositories that do not use hardwon."""
    if plugin is None or not os.path.isfile(os.path.join(console.path(plugin), ENTRIES)):
        raise HardwonError("--tell needs an exported plugin that holds lessons.", "Give --plugin DIR.")
    index = console.workspace.index if is_hook_working(console.layout, console.folder) else None
    text = text_to_tell(console.path(plugin), index)
    if not console.as_json:
        console.write(text)
    console.result({"text": text})


def _write_lines(console: Console, file: str | None, filters: dict[str, tuple[str, ...]]) -> None:
    filters["statuses"] = filters["statuses"] or ("proposed", "admitted")
    lessons = [json_lines.exported(entry) for entry in list_lessons(console.workspace, Filters(**filters))]
    lines = "".join(json.dumps(lesson) + "\n" for lesson in lessons)
    if file and file != "-":
        json_lines.write_export(console.path(file), lines)
        console.say(f"Wrote {counted(len(lessons), 'lesson')} to {file}.")
    elif not console.as_json:
        console.write(lines)
    if not lessons:
        console.notice(
            "No lesson fits. Sections of instruction files are exported only with --status synced."
        )
    console.result({"ids": [lesson["id"] for lesson in lessons], "lessons": lessons})


def _plan(
    console: Console, plan: Publication, block: str | None, skills: str | None, plugin: str | None
) -> None:
    def absolute(given: str) -> str:
        return os.path.normpath(os.path.join(console.workspace.start, given))

    if (block, skills, plugin) == (None, None, None):
        blocks, folders = plan.in_use("block"), plan.in_use("skill-folder")
    else:
        blocks = [] if block is None else [absolute(block)] if block else plan.default_blocks()
        folders = [] if skills is None else [absolute(skills)] if skills else plan.default_skill_folders()
    for each in blocks:
        plan.add_block(each)
    for each in folders:
        plan.add_skills(each)
    if plugin is not None:
        plan.add_plugin(absolute(plugin))


def _report(console: Console, publication: Publication, check: bool) -> int | None:
    drift = publication.drift
    console.warn_of(
        [*(f"skipped {path}: {why}" for path, why in publication.skipped.items()), *publication.notices]
    )
    found = {"created": "missing", "changed": "out of date", "removed": "left over"} if check else {}
    console.say(*table((found.get(change.action, change.action), change.path) for change in drift))
    if check and drift:
        console.say("", "Run `hardwon export` with --block, --skills or --plugin, and commit the result.")
    elif not drift and publication.remove:
        console.say("There is nothing of hardwon's to take out.")
    elif not drift:
        count = len(publication.changes)
        none = "There is nothing to keep in files. Only admitted lessons and skills go there."
        console.say(f"Up to date: {counted(count, 'file')}." if count else none)
    console.result(
        {
            "ids": list(dict.fromkeys(publication.ids)),
            "changed": [{"path": change.path, "action": change.action} for change in drift],
            "skipped": [{"path": path, "reason": why} for path, why in publication.skipped.items()],
            "drift": check and bool(drift),
        }
    )
    return FINDINGS if check and drift else None
