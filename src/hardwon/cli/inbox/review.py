"""`review`, and its decisions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from hardwon.cli.inbox.review_walk import item_card, walk
from hardwon.cli.inbox.sweep_cards import about
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import style, table
from hardwon.cli.terminal.options import together, yes_option
from hardwon.core.errors import HardwonError
from hardwon.core.guard import MODES
from hardwon.core.review import Decision
from hardwon.core.text import shorten
from hardwon.inbox.items import Waiting, inbox, is_lesson, kind_in_words, settle
from hardwon.learn.sweep.decisions import PARTS, topics_shown
from hardwon.learn.sweep.run import run_sweep
from hardwon.lessons.decisions import repropose
from hardwon.lessons.git_tracking import commit_reminder
from hardwon.lessons.replaced_sections import replaced_by
from hardwon.lessons.review_drafts import under_review
from hardwon.lessons.stamps import Stamp, stamp_to_quote
from hardwon.lessons.undo_rejection import rejected_content, undo_rejections
from hardwon.store.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.core.guard import GuardMode

_DECISIONS: dict[Decision, str] = {
    "admit": "Put lessons or revisions in force, or grant an agent's request.",
    "reject": "Turn down lessons, revisions or requests. Of a revision, the admitted version stays.",
    "flag": "Mark admitted lessons as needing revision. Their guards keep running.",
    "reconfirm": "Say that admitted lessons still hold, with what they watch as it is now.",
    "expire": "Take admitted lessons out of force, with a --reason. They stay on record.",
}
_admit_options = together(
    click.option(
        "--only",
        type=click.Choice(PARTS),
        help="Of a lesson and skill from the sweep, admit one and reject the other.",
    ),
    click.option("--mode", type=click.Choice(MODES), help="Set each guard's mode in the same step."),
    yes_option,
)


@click.group("review", invoke_without_command=True)
@click.option("--list", "only_list", is_flag=True, help="List the inbox instead of walking it.")
@with_console
def review_command(console: Console, only_list: bool) -> None:
    """Walk the inbox in a terminal, one key a decision. Elsewhere, list it."""
    if click.get_current_context().invoked_subcommand:
        return
    swept = run_sweep(console.workspace)
    console.warn_of(swept.warnings)
    items = inbox(console.workspace, swept)
    if not items:
        console.say("Nothing waits for review.")
    elif console.can_ask and console.has_screen and not only_list:
        walk(console, items)
        console.say(*commit_reminder(console.layout))
    else:
        console.say(
            *table((style(item.id, "cyan"), kind_in_words(item.kind), _title(item)) for item in items)
        )
        console.say("", "Read one with `hardwon show ID`; decide with `hardwon review admit|reject ID`.")
        if any(item.draft for item in items):
            console.say("A drafted guard warns. To make it refuse: `hardwon review admit --mode block ID`.")
        if any(item.kind == "stale" for item in items):
            console.say("Settle a stale one with `hardwon review reconfirm ID` or `expire ID --reason TEXT`.")
    if swept.plan.more:
        console.say(f"The sweep has {swept.plan.more:,} more, which come as you decide on these.")
    console.result(
        {
            "items": [item.to_json() for item in items],
            "held_back": swept.plan.more,
            "warnings": swept.warnings,
        }
    )


def _title(item: Waiting) -> str:
    if item.draft and item.draft.place:
        return f"{item.draft.place}: {shorten(item.title, 100)}"
    is_skill = item.entry and item.entry.lesson.kind == "skill" and not item.request
    asked = item.entry.questions if item.entry and not item.request else []
    title = ("skill: " if is_skill else "") + shorten(item.title, 100) + about(item.topic)
    return " — ".join([title, *asked])


@review_command.command("repropose")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@with_console
def repropose_command(console: Console, ids: tuple[str, ...]) -> None:
    """Undo a rejection, or propose an expired lesson again, as a new one that names the old one."""
    workspace = console.workspace
    rejected = [id for id in ids if rejected_content(workspace, workspace.find(id))]
    if rejected and len(rejected) < len(ids):
        raise HardwonError("Only some of those are rejected.", "Name the rejected ones by themselves.")
    if rejected:
        waiting = undo_rejections(workspace, console.actor, rejected)
        console.say(*(f"{entry.lesson.id} waits for review again." for entry in waiting))
        console.result({"ids": [it.lesson.id for it in waiting], "lessons": [it.to_json() for it in waiting]})
        return
    proposals = repropose(workspace, console.actor, ids)
    for new in proposals:
        id = new.entry.lesson.id
        console.say(f"Proposed {id} from {new.expired}. Agents get it after: hardwon review admit {id}")
        console.warn_of(new.warnings)
    console.result(
        {"ids": [new.entry.lesson.id for new in proposals], "lessons": [new.to_json() for new in proposals]}
    )


def _read_as(workspace: Workspace, id: str, version: str) -> dict[str, str]:
    """A plain version also covers an import that replaces nothing but its own words."""
    entry = workspace.find(id)
    if entry.status != "synced" and entry.pending != "unreadable" and "+" not in version:
        lesson = under_review(workspace, entry)
        if stamp_to_quote(lesson, replaced_by(workspace, lesson)) == lesson.version:
            without_a_card = replace(Stamp.of(workspace, lesson), confirms="")
            version += str(without_a_card).removeprefix(lesson.version)
    return {entry.lesson.id: version}


def _add_decision(decision: Decision, summary: str) -> None:
    own_options = _admit_options if decision == "admit" else together()

    @review_command.command(decision, help=summary)
    @click.argument("ids", nargs=-1, required=True, metavar="ID...")
    @click.option("--reason", metavar="TEXT", help="Why. It is kept in the review.")
    @click.option(
        "--version", metavar="DIGEST", help="Refuse unless this is still the version that you read."
    )
    @own_options
    @with_console
    def command(
        console: Console,
        ids: tuple[str, ...],
        reason: str | None,
        version: str | None,
        only: str | None = None,
        mode: GuardMode | None = None,
        yes: bool = False,
    ) -> None:
        workspace = console.workspace
        lessons = [id for id in ids if is_lesson(workspace, id)]
        if version and len(lessons) != 1:
            raise HardwonError("--version is about one lesson.", "Name just that one.")
        seen = _read_as(workspace, lessons[0], version) if version else {}
        if decision == "admit" and lessons and console.can_ask and not yes:
            entries = [entry for entry in map(workspace.find, lessons) if entry.status != "synced"]
            topics = topics_shown(workspace, lessons)
            for entry in entries:
                seen = item_card(console, entry, topics.get(entry.lesson.id)) | seen
            if entries:
                console.confirm(f"Admit as {mode}?" if mode else "Admit?")
        settled = settle(
            workspace, console.actor, decision, ids, reason=reason, seen=seen, only=only, mode=mode
        )
        console.say(*(f"{each['id']}: {each['outcome']}." for each in settled))
        if lessons:
            console.say(*commit_reminder(console.layout))
        console.result({"ids": [each["id"] for each in settled], "decided": settled})


for _decision, _summary in _DECISIONS.items():
    _add_decision(_decision, _summary)
