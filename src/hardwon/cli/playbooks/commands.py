"""`playbook`."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from hardwon.agents.registry import NAMES
from hardwon.cli.playbooks import cards
from hardwon.cli.terminal.console import FINDINGS, Console, with_console
from hardwon.cli.terminal.glossary import explained
from hardwon.cli.terminal.layout import style, table
from hardwon.cli.terminal.options import yes_option
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.playbooks import drafting, issues, workflows
from hardwon.playbooks.issue import Issue, issues_from
from hardwon.playbooks.records import Playbook
from hardwon.playbooks.runs import background, launch, results, storage
from hardwon.playbooks.storage import PLAYBOOKS

_MAX_ISSUES_BYTES = 64 * 1024 * 1024
_MAX_TEMPLATE_BYTES = 64 * 1024
_BETWEEN_NOTES = "\n-----\n"
_issues_option = click.option(
    "--issues", "file", metavar="FILE", help="Read issues from a JSON file, not from GitHub."
)


@click.group("playbook")
@with_console
def playbook_command(console: Console) -> None:
    """Keep a good attempt as a playbook, and aim it at the next issue."""


@playbook_command.command("new")
@click.argument("name", required=False)
@click.option("--from", "attempt", metavar="ATTEMPT", help="Without it, recent finished attempts are listed.")
@click.option("--description", default="", metavar="TEXT", help="What it is good for.")
@click.option(
    "--label", "labels", multiple=True, metavar="LABEL", help="Accept only issues with one of these."
)
@click.option("--workflow", metavar="NAME", help="Pin this workflow instead of the attempt's.")
@click.option("--steer", multiple=True, metavar="TEXT", help="Notes to keep instead of the captured ones.")
@click.option("--edit", is_flag=True, help="Edit the notes in $EDITOR.")
@click.option("--skill-on", multiple=True, metavar="SLUG", help="Switch a skill on for its runs.")
@click.option("--skill-off", multiple=True, metavar="SLUG", help="Switch a skill off for its runs.")
@yes_option
@with_console
def new(console: Console, name: str | None, attempt: str | None, yes: bool, **options: Any) -> None:
    """Make a playbook from a finished attempt. Without NAME it only shows what it would keep."""
    workspace, asks = console.workspace, console.can_ask and not yes
    name = name and drafting.free_name(workspace, name)
    if not attempt:
        finished = drafting.finished_attempts(workspace)
        console.say(*explained(*cards.attempts_table(finished)), "")
        if not (asks and name):
            console.say("Choose one: hardwon playbook new NAME --from ATTEMPT")
            console.result({"attempts": [it.to_json() for it in finished]})
            return
        attempt = click.prompt("Attempt", default=finished[0].id, err=True)
    draft = drafting.draft_from(workspace, attempt, options["workflow"])
    playbook = _as_wished(console, draft.playbook, options)
    console.say(*cards.playbook_card(playbook), "")
    console.warn_of(draft.notices)
    if name:
        if asks:
            console.confirm(f"Save this as `{name}`?")
        about = {key: options[key] for key in ("description", "labels")}
        playbook = drafting.save_playbook(workspace, console.actor, playbook, name, **about)
        console.say(f"Saved {PLAYBOOKS.path_of(name)}. Next: hardwon playbook issues {name}")
    else:
        console.say("Nothing is saved. Give a name to save it; --steer and --edit change the notes.")
    console.result(drafting.Draft(playbook, draft.notices).to_json() | {"saved": bool(name)})


def _as_wished(console: Console, playbook: Playbook, options: dict[str, Any]) -> Playbook:
    notes = options["steer"] or playbook.steering
    if options["edit"] and (edited := console.edit(_BETWEEN_NOTES.join(notes) + "\n", ".txt")) is not None:
        notes = edited.split(_BETWEEN_NOTES)
    switches = dict.fromkeys(options["skill_on"], True) | dict.fromkeys(options["skill_off"], False)
    return drafting.revised(console.workspace, playbook, steering=notes, switches=switches)


@playbook_command.command("list")
@with_console
def list_playbooks(console: Console) -> None:
    """List playbooks, with their runs on this device."""
    found, problems = results.list_playbooks(console.layout)
    console.warn_of(problems)
    console.say(*cards.playbooks_table(found) or ["No playbooks yet. Make one with `hardwon playbook new`."])
    console.result({"playbooks": [it.to_json() for it in found], "warnings": problems})


@playbook_command.command("show")
@click.argument("name")
@with_console
def show(console: Console, name: str) -> None:
    """Show what a playbook keeps."""
    found = results.listed(console.layout, results.find_playbook(console.layout, name))
    console.say(style(found.playbook.name, bold=True), *filter(None, [found.playbook.description]), "")
    console.say(*explained(*cards.playbook_card(found.playbook)), "", f"Runs: {cards.run_counts(found)}")
    console.result(found.to_json())


@playbook_command.command("issues")
@click.argument("name")
@click.argument("query", nargs=-1, metavar="[WORD... | NUMBER]")
@_issues_option
@with_console
def list_issues(console: Console, name: str, query: tuple[str, ...], file: str | None) -> None:
    """List the open issues that a playbook accepts, safest first."""
    playbook = results.find_playbook(console.layout, name)
    listed = issues.issues_for(console.workspace, playbook, " ".join(query), _given(console, file))
    console.say(*cards.issues_table(listed.found), *([""] if listed.found else []))
    summary = f"{len(listed.found):,} of {counted(listed.open, 'open issue')}."
    console.say(style(f"{summary} {issues.ORDER}" if listed.found[1:] else summary, dim=True))
    console.say(*(style(f"None can launch yet. {each}", "yellow") for each in listed.obstacles))
    console.result(listed.to_json())


@playbook_command.command("run")
@click.argument("name")
@click.argument("issue")
@click.argument("arguments", nargs=-1, metavar="[-- AGENT ARGUMENTS]")
@_issues_option
@click.option("--queue", is_flag=True, help="Return at once. It runs in the background when its turn comes.")
@with_console
def run(
    console: Console, name: str, issue: str, arguments: tuple[str, ...], file: str | None, queue: bool
) -> int:
    """Run your agent on an issue, in a new worktree. It gets only the permissions that you give it."""
    workspace, playbook = console.workspace, results.find_playbook(console.layout, name)
    if arguments and not arguments[0].startswith("-"):
        raise HardwonError("A run takes one issue.", "Queue one for each, with --queue.")
    found = issues.find_issue(workspace, issue, _given(console, file))
    plan = launch.plan_run(workspace, console.actor, playbook, found, arguments)
    if queue:
        queued = background.queue_run(console.layout, plan)
        console.say(f"Queued run {queued.id}. Watch it with: hardwon playbook runs {queued.id} --follow")
        console.result(queued.to_json())
        return 0
    return follow_to_its_end(console, lambda: launch.carry_out(workspace, plan, console.notice))


def follow_to_its_end(console: Console, carry_out: Callable[[], storage.Run]) -> int:
    with _termination_as_interrupt():
        ended = carry_out()
    _report(console, ended)
    return 0 if ended.state == "done" else FINDINGS


@playbook_command.command("runs")
@click.argument("id", required=False, metavar="[RUN]")
@click.option("--follow", is_flag=True, help="Go on until that run has ended.")
@with_console
def list_runs(console: Console, id: str | None, follow: bool) -> None:
    """List runs, newest first, or show one's progress and result."""
    if follow and not id:
        raise HardwonError("--follow takes a run.", "Name one; `hardwon playbook runs` lists them.")
    if id:
        _report(console, results.follow(console.layout, id, console.notice, wait=follow))
        return
    found = storage.all_runs(console.layout)[::-1]
    console.say(
        *cards.runs_table(found) or ["No runs yet. Start one with `hardwon playbook run NAME ISSUE`."]
    )
    console.result({"runs": [it.to_json() for it in found]})


@playbook_command.command("cancel")
@click.argument("id", metavar="RUN")
@with_console
def cancel(console: Console, id: str) -> None:
    """Cancel a queued or running run. Its worktree stays."""
    _report(console, results.cancel(console.layout, id))


@playbook_command.group("workflow")
@with_console
def workflow_command(console: Console) -> None:
    """A workflow is an agent, a prompt template and the skills of its scope."""


@workflow_command.command("new")
@click.argument("name")
@click.option("--agent", type=click.Choice(NAMES), help="Default: the first that is set up here.")
@click.option("--file", metavar="FILE", help="Read the prompt template from a file; `-` is standard input.")
@with_console
def new_workflow(console: Console, name: str, agent: str | None, file: str | None) -> None:
    """Write a workflow's file. To change it later, edit the file."""
    made = workflows.add_workflow(
        console.workspace, name, agent, file and console.read(file, _MAX_TEMPLATE_BYTES)
    )
    console.say(
        f"Wrote {made.path}. An agent started with HARDWON_WORKFLOW={made.workflow.name} gets its skills."
    )
    console.result(made.to_json())


@workflow_command.command("list")
@with_console
def list_workflows(console: Console) -> None:
    """List workflows, with their versions and skills."""
    found, problems = workflows.list_workflows(console.workspace)
    console.warn_of(problems)
    rows = (
        (style(it.workflow.name, "cyan"), it.workflow.version, it.workflow.agent, ", ".join(it.skills) or "-")
        for it in found
    )
    console.say(*table(rows, ("workflow", "version", "agent", "skills")))
    if not found:
        console.say("No workflows yet. Make one with `hardwon playbook workflow new NAME`.")
    console.result({"workflows": [it.to_json() for it in found], "warnings": problems})


def _given(console: Console, file: str | None) -> list[Issue] | None:
    if file is None:
        return None
    text = console.read(file, _MAX_ISSUES_BYTES)
    try:
        return issues_from(text)
    except HardwonError as error:
        raise HardwonError(f"{file}: {error.problem}", error.advice) from None


def _report(console: Console, ended: storage.Run) -> None:
    result = results.result_of(console.workspace, ended)
    console.say(*explained(*cards.result_card(result)))
    console.result(result.to_json())


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """So that `kill` ends the recipe and the agent too, as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
