"""`skill`."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import Any

import click

from hardwon.cli.lessons.authoring import REQUIRED, report_written
from hardwon.cli.lessons.cards import card, difference
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import clock, style, table
from hardwon.cli.terminal.options import together
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.item import SCOPES
from hardwon.core.lesson import Scope
from hardwon.core.text import shorten
from hardwon.lessons import authoring
from hardwon.lessons.skills import catalogue
from hardwon.lessons.skills.catalogue import Skill
from hardwon.lessons.skills.writing import draft_skill, edit_skill
from hardwon.sync.instructions.header import read_header

_MAX_BYTES = 1024 * 1024
_workflow_option = click.option(
    "--workflow", metavar="NAME", help="For the workflow scope. Default: HARDWON_WORKFLOW."
)
_which_options = together(
    click.argument("name", metavar="SLUG"),
    click.option(
        "--scope", type=click.Choice(SCOPES), help="Default: the closest that has one of this name."
    ),
    _workflow_option,
)
_content_options = together(
    click.option("--description", metavar="TEXT", help="When it applies. An agent may see only this."),
    click.option("--text", "body", metavar="TEXT", help="The instructions; `-` reads standard input."),
    click.option("--file", metavar="FILE", help="Read the instructions from a file, such as a SKILL.md."),
    click.option(
        "--path", "paths", multiple=True, metavar="GLOB", help="Give it on these paths, not at the start."
    ),
)


@click.group("skill")
@with_console
def skill_command(console: Console) -> None:
    """Skills are pages of instructions that agents get at their start, once a person has admitted them."""


@skill_command.command("new")
@click.argument("name")
@click.option("--scope", type=click.Choice(SCOPES), help="Default: repo.")
@_workflow_option
@_content_options
@click.option("--required", is_flag=True, default=None, help=REQUIRED)
@with_console
def new(console: Console, name: str, scope: Scope | None, workflow: str | None, **options: Any) -> None:
    """Draft a skill. Without --text or --file it reads standard input, or in a terminal opens $EDITOR."""
    slug = catalogue.slug_of(name)
    if options["body"] is None and options["file"] is None:
        options["body"] = _edited(console, f"# {name}\n\n") if console.can_ask else "-"
    fields = _fields(console, **options) | {
        "workflow": _current(workflow) if scope == "workflow" else workflow
    }
    written = draft_skill(console.workspace, console.actor, name, fields, scope or "repo")
    id = written.entry.lesson.id
    console.say(f"Drafted `{slug}` as {id}. Agents get it after: hardwon review admit {id}")
    console.warn_of(
        [
            f"`{slug}` is required in the {item.scope} scope, and that one will stay in force."
            for item in console.workspace.index.required_items()
            if (item.kind, item.name) == ("skill", slug)
        ]
    )
    report_written(console, written)


@skill_command.command("edit")
@_which_options
@_content_options
@click.option("--required/--not-required", default=None, help=REQUIRED)
@with_console
def edit(console: Console, name: str, scope: Scope | None, workflow: str | None, **options: Any) -> None:
    """Change a skill. With no option it opens $EDITOR. What was admitted stays in force until the change is."""
    workspace = console.workspace
    entry = catalogue.find_editable(workspace, name, scope, _current(workflow)).entry
    lesson = authoring.written_lesson(workspace, entry) or entry.lesson
    changes = _fields(console, **options)
    if not changes and not console.can_ask:
        raise HardwonError(
            "Nothing to change was given.", "Give --text, --file or another option; see --help."
        )
    changes = changes or {"text": _edited(console, lesson.text + "\n")}
    written = edit_skill(workspace, lesson, changes)
    if not written.changed:
        console.say(f"`{lesson.name}` already says that, so nothing was changed.")
    elif written.entry.pending:
        console.say(f"Revised `{lesson.name}`. It takes effect after: hardwon review admit {lesson.id}")
    else:
        console.say(f"Updated `{lesson.name}`.")
    report_written(console, written)


@skill_command.command("list")
@_workflow_option
@with_console
def list_skills(console: Console, workflow: str | None) -> None:
    """List skills with the share of attempts that each reached, and those that the repository keeps."""
    found = catalogue.with_reach(
        console.workspace, catalogue.all_skills(console.workspace, _current(workflow))
    )
    console.say(*table(map(_row, found), ("skill", "scope", "state", "version", "reach", "description")))
    console.say(*(["", style(catalogue.HOW_REACH_IS_COUNTED, dim=True)] if found else []))
    retired = catalogue.retired_skills(console.workspace)
    if retired:
        rows = (("", style(it.lesson.name or "", "cyan"), it.status, it.lesson.id) for it in retired)
        console.say("", "No longer given. `hardwon review repropose ID` brings one back.", *table(rows))
    if not found and not retired:
        console.say("No skills yet. Write one with `hardwon skill new NAME`.")
    console.result({"skills": [it.to_json() for it in found], "reach_method": catalogue.HOW_REACH_IS_COUNTED})


@skill_command.command("show")
@_which_options
@click.option("--text", "only_text", is_flag=True, help="Print only the instructions that are in force.")
@with_console
def show(console: Console, name: str, scope: Scope | None, workflow: str | None, only_text: bool) -> None:
    """Show a skill, its pending revision and its versions."""
    workspace = console.workspace
    (skill,) = catalogue.with_reach(
        workspace, [catalogue.find_skill(workspace, name, scope, _current(workflow))]
    )
    entry, text = skill.entry, catalogue.page_of(workspace, skill)
    if only_text:
        if skill.state == "draft":
            raise RefusedError(
                f"`{name}` is a draft, so nothing is in force.", "Leave --text out to read it."
            )
        console.say(text)
        console.result({"id": entry.lesson.id, "text": text})
        return
    revision = authoring.written_lesson(workspace, entry) if entry.pending == "edited" else None
    console.say(*card(entry, replace(entry.lesson, text=text, heading=None)))
    if revision:
        console.say(
            "", style("Pending revision, not in force", "yellow"), *difference(entry.lesson, revision)
        )
    if skill.versions:
        rows = (
            ("", f"v{n}", it.content.version, clock(it.at), it.by) for n, it in enumerate(skill.versions, 1)
        )
        console.say("", style("versions", dim=True), *table(rows))
    console.say("", f"State: {_state(skill)}. Reach: {_reach(skill)}.")
    console.result(skill.to_json() | {"text": text, "revision": revision and revision.to_dict()})


def _add_switch(word: str, summary: str) -> None:
    @skill_command.command(word, help=summary)
    @_which_options
    @with_console
    def command(console: Console, name: str, scope: Scope | None, workflow: str | None) -> None:
        scope = scope or ("workflow" if workflow else None)
        switched = catalogue.switch(
            console.workspace, console.actor, name, word == "on", scope, _current(workflow)
        )
        skill = switched.skill
        slug = skill.entry.lesson.name
        as_asked = skill.state in (word, "pending", "failed")
        if as_asked and not switched.changed:
            console.say(f"`{slug}` is {word} already, so nothing was changed.")
        elif as_asked:
            console.say(f"`{slug}` is {word}" + (f" in the {scope} scope." if scope else "."))
        else:
            console.say(f"`{slug}` is still {skill.state}, by another scope. See `hardwon skill list`.")
        console.result(skill.to_json() | {"changed": switched.changed})


_add_switch("on", "Switch a skill on again. With --scope, take away the switch that stands there.")
_add_switch("off", "Switch a skill off. With a closer --scope, only there.")


def _current(workflow: str | None) -> str | None:
    return workflow or os.environ.get("HARDWON_WORKFLOW") or None


def _edited(console: Console, text: str) -> str:
    edited = console.edit(text, ".md")
    if edited is None:
        raise RefusedError(
            "The editor saved nothing, so nothing was changed.", "Run it again when you are ready."
        )
    return edited


def _fields(
    console: Console, body: str | None, file: str | None, paths: tuple[str, ...], **others: Any
) -> dict[str, Any]:
    if body is not None and file is not None:
        raise HardwonError("--text and --file both give the instructions.", "Use one of them.")
    fields: dict[str, Any] = {}
    if file is not None or body == "-":
        header, body = read_header(console.read(file or "-", _MAX_BYTES))
        fields = {"description": header.description} if header and header.description else {}
    if body is not None and not body.strip():
        raise HardwonError(
            "The skill has no instructions.", "Give them with --text, --file or standard input."
        )
    fields |= {name: value for name, value in {"text": body, **others}.items() if value is not None}
    return fields | ({"paths": authoring.rooted(console.workspace, filter(None, paths))} if paths else {})


def _row(skill: Skill) -> tuple[str, ...]:
    lesson = skill.entry.lesson
    about = lesson.text if skill.is_switch else lesson.description or ""
    return (
        style(lesson.name or lesson.id, "cyan"),
        os.path.dirname(os.path.dirname(lesson.source_path or "")) if skill.sections else _scope(skill),
        _state(skill),
        f"v{skill.number}" if skill.number and not skill.is_switch else "-",
        _reach(skill),
        shorten(about, 60),
    )


def _scope(skill: Skill) -> str:
    return " ".join(filter(None, (skill.entry.lesson.scope, skill.entry.lesson.workflow)))


def _state(skill: Skill) -> str:
    labels = (label for label in skill.entry.labels if label not in ("unreviewed", "off", "stale"))
    return ", ".join([skill.state, *labels])


def _reach(skill: Skill) -> str:
    if skill.attempts is None:
        return "-"
    if not skill.attempts:
        return "no attempts yet"
    if skill.reached is None:
        return "unknown"
    return f"{skill.reached / skill.attempts:.0%} ({skill.reached:,} of {skill.attempts:,})"
