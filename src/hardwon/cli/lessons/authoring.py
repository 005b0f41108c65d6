"""`add`, `update` and `forget`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.options import together, yes_option
from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.core.globs import expand
from hardwon.core.guard import DUES, MODES, OPTIONS, TYPES
from hardwon.core.item import SCOPES
from hardwon.core.lesson import KINDS, SEVERITIES, Lesson, Scope
from hardwon.core.paths import applies
from hardwon.learn.live.offers import Repeated, offer
from hardwon.learn.live.wording import question_about, repeat_noted
from hardwon.lessons import authoring, decisions, scope_change
from hardwon.store.proposers import running_proposer
from hardwon.system.git.run import listed_files

REQUIRED = "Never shadowed, switched off or trimmed."
_PINNED = "Put it first in search results."
guard_options = together(
    click.option("--guard-regex", "regex", metavar="RE", help="Guard with an RE2 pattern."),
    click.option(
        "--guard-ast", "ast", metavar="PATTERN", help="Guard with an ast-grep pattern, or a rule in YAML."
    ),
    click.option(
        "--guard-command", "command", metavar="RE", help="Guard the agent's shell calls with an RE2 pattern."
    ),
    click.option(
        "--guard-test", "test", metavar="PATH[::TEST]", help="Guard with a test of the repository's."
    ),
    click.option(
        "--guard-path",
        "path",
        metavar="GLOB",
        help='"Don\'t edit this file": guard files that the agent must not write itself. '
        "A generator still may; to stop that too, see `hardwon profile protect`.",
    ),
    click.option(
        "--guard-run", "run", metavar="RE", help="A duty: run such a command after a change in --path."
    ),
    click.option(
        "--guard-change",
        "change",
        metavar="GLOB",
        help="A duty: change such a file along with one in --path.",
    ),
    click.option("--due", type=click.Choice(DUES), help="When a duty must be done. Default: at the stop."),
    click.option("--unless", metavar="RE", help="Excuse a match whose lines, command or path match this."),
    click.option("--new-files/--no-new-files", default=None, help="A path guard is only about new files."),
    click.option(
        "--verbatim/--no-verbatim",
        default=None,
        help="A command guard also sees quoted text and redirections.",
    ),
    click.option(
        "--occasion",
        metavar="RE",
        help="Count the rule as applied only where new code, or a command, matches.",
    ),
    click.option("--language", metavar="L", help="The guard's language, such as python."),
    click.option("--bad", metavar="CODE", help="An example that the guard must fire on."),
    click.option("--good", metavar="CODE", help="An example that it must not fire on."),
    click.option(
        "--mode", type=click.Choice(MODES), help="warn (the default) tells the agent; block refuses."
    ),
)
_lesson_options = together(
    click.option(
        "--path", "paths", multiple=True, metavar="GLOB", help="Where it applies. With none, everywhere."
    ),
    click.option(
        "--kind",
        type=click.Choice(KINDS),
        help="A new one is a fact, or with a severity or guard, a constraint.",
    ),
    click.option("--severity", type=click.Choice(SEVERITIES), help="How binding a constraint is."),
    click.option("--rationale", metavar="TEXT", help="Why it was decided."),
    click.option("--alternative", "alternatives", multiple=True, metavar="TEXT", help="What was rejected."),
    click.option("--tag", "tags", multiple=True, metavar="TAG", help="A lower-case key to filter by."),
    click.option("--ref", "refs", multiple=True, metavar="PATH[::SYMBOL]", help="What it cites."),
    click.option(
        "--watch",
        multiple=True,
        metavar="WHAT",
        help="Stale once this changes: GLOB, PATH::SYMBOL, dep:NAME or platform:NAME.",
    ),
    click.option("--scope", type=click.Choice(SCOPES), help="Whose it is. A new one is the repo's."),
    click.option("--workflow", metavar="NAME", help="Only for this workflow."),
    click.option("--name", metavar="NAME", help="Of lessons with one name, the closest scope's wins."),
    click.option("--source", metavar="TEXT", help="Where it was learned, such as a link."),
)


@click.command("add")
@click.argument("text")
@_lesson_options
@click.option("--required", is_flag=True, default=None, help=REQUIRED)
@click.option("--pin", "pinned", is_flag=True, default=None, help=_PINNED)
@click.option("--repeats", metavar="ID", help="Propose nothing: note that this lesson had to be said again.")
@guard_options
@with_console
def add_command(console: Console, scope: Scope | None, repeats: str | None, **options: Any) -> None:
    """Propose a lesson. Agents get it once a person has admitted it. TEXT `-` reads standard input.

    \b
    hardwon add "Give every request a timeout: without one it hangs the worker." \\
      --path src --guard-ast 'requests.get($URL)' --language python --mode block \\
      --bad 'requests.get(url)' --good 'requests.get(url, timeout=5)'
    hardwon add "Don't edit the generated client." --guard-path 'src/client/**' --mode block \\
      --bad src/client/api.ts --good src/app.ts
    """
    if not any(options[name] is not None for name in TYPES):
        for name in (each for each in ("language", "bad", "good", "mode") if options[each] is not None):
            advice = f"Give one with {', '.join(f'--guard-{each}' for each in TYPES)}, or leave --{name} out."
            raise HardwonError(f"--{name} belongs to a guard.", advice)
    if scope == "workflow":
        options["workflow"] = options["workflow"] or os.environ.get("HARDWON_WORKFLOW")
    fields = _fields(console, options)
    if not (console.actor.is_agent or repeats):
        _report_added(console, authoring.add(console.workspace, console.actor, fields, scope=scope or "repo"))
        return
    offered = offer(console.workspace, _with_attempt(console), fields, scope=scope or "repo", repeats=repeats)
    if isinstance(offered, Repeated):
        console.say(repeat_noted(offered))
        entry = offered.known.entry
        more = {"near_duplicates": [], "redacted": False, "changed": False, "repeats": entry.lesson.id}
        console.result(entry.to_json() | more)
        return
    _report_added(console, offered.written)
    console.say(*question_about(offered.nearest, "--repeats ID"))


def _with_attempt(console: Console) -> Actor:
    """The actor, with the attempt whose command the hook saw."""
    attempt = running_proposer(console.layout) if console.actor.is_agent else None
    return replace(console.actor, name=f"attempt {attempt}", attempt=attempt) if attempt else console.actor


def _report_added(console: Console, written: authoring.Written) -> None:
    id = written.entry.lesson.id
    console.say(f"Proposed {id}. Agents get it after: hardwon review admit {id}")
    if (guard := written.entry.lesson.guard) and guard.type in ("regex", "ast"):
        console.say(f"See where its guard fires today: hardwon check --all --lesson {id}")
    _warn_of_empty_paths(console, written.entry.lesson, written.entry.lesson.paths)
    report_written(console, written)


@click.command("update")
@click.argument("id")
@click.argument("text", required=False)
@_lesson_options
@click.option("--required/--not-required", default=None, help=REQUIRED)
@click.option("--pin/--unpin", "pinned", default=None, help=_PINNED)
@guard_options
@click.option("--no-guard", is_flag=True, help="Take the guard away.")
@with_console
def update_command(console: Console, id: str, scope: Scope | None, no_guard: bool, **options: Any) -> None:
    """Change a lesson. An option replaces the old value, and an empty one clears it.

    What was admitted stays in force until a person admits the change. An update that changes
    nothing reconfirms the lesson.
    """
    changes = _fields(console, options) | ({"guard": None} if no_guard else {})
    if not changes and not scope and console.workspace.find(id).status != "admitted":
        raise HardwonError("Nothing to change was given.", "Give new text or an option; see --help.")
    before = console.workspace.find(id).lesson
    if scope:
        id = decisions.rescope(console.workspace, console.actor, id, scope, changes).lesson.id
    written, reconfirmed = decisions.revise(console.workspace, console.actor, id, changes)
    written = replace(written, changed=written.changed or written.entry.lesson != before)  # Or it moved.
    id = written.entry.lesson.id
    if reconfirmed:
        console.say(f"{id} already says that, so it is reconfirmed.")
    elif not written.changed:
        console.say(f"{id} already says that, so nothing was changed.")
    elif id != before.id:
        console.say(f"Proposed {id} in the {scope} scope, in place of {before.id}.")
        if original := scope_change.original_of(console.workspace, written.entry.lesson):
            console.say(f"{original.lesson.id} stays in force until: hardwon review admit {id}")
    elif written.entry.pending:
        console.say(f"Revised {id}. The admitted version stays in force until: hardwon review admit {id}")
    else:
        console.say(f"Updated {id}.")
    _warn_of_empty_paths(console, written.entry.lesson, changes.get("paths") or ())
    report_written(console, written)


@click.command("forget")
@click.argument("id")
@click.option("--reason", metavar="TEXT", help="Why. It is kept in the review.")
@yes_option
@with_console
def forget_command(console: Console, id: str, reason: str | None, yes: bool) -> None:
    """Delete a lesson's file. One that was ever reviewed stays in its reviews, as expired."""
    lesson = console.workspace.find(id).lesson
    if console.can_ask and not yes and not lesson.heading:
        console.say(lesson.text)
        console.confirm(f"Forget {lesson.id}?")
    forgotten = decisions.forget(console.workspace, console.actor, lesson.id, reason=reason)
    if forgotten.changed:
        console.say(f"Forgot {lesson.id}.")
    else:
        console.say(f"Only the reviews of {lesson.id} are left, so nothing was changed.")
    console.result({"id": lesson.id, "changed": forgotten.changed})


def report_written(console: Console, written: authoring.Written) -> None:
    if written.redacted:
        console.warn_of(["something in it looked like a secret, and was stored as [REDACTED]."])
    console.warn_of([f"near-duplicate of {it.lesson.id}: {it.lesson.title}" for it in written.similar[:3]])
    similar = [each.lesson.id for each in written.similar]
    more = {"near_duplicates": similar, "redacted": written.redacted, "changed": written.changed}
    console.result(written.entry.to_json() | more)


def _warn_of_empty_paths(console: Console, lesson: Lesson, globs: Sequence[str]) -> None:
    """Such a path may be for a file to come, but more often it is mistyped."""
    wanted = [glob for glob in globs if glob[0] != "!"] if lesson.scope in ("repo", "workflow") else []
    listed = listed_files(console.layout.root) if wanted else []
    for glob in wanted:
        plain = expand([glob])
        if not any(applies(plain, path) for path in listed):
            console.warn_of(
                [f"`{glob}` matches no file yet. If it is mistyped: hardwon update {lesson.id} --path GLOB"]
            )


def guard_fields(options: dict[str, Any]) -> dict[str, Any]:
    """Takes the guard's options out of the others."""
    given = {name: options.pop(name) for name in (*TYPES, *OPTIONS, "language", "bad", "good", "mode")}
    return {name: value for name, value in given.items() if value is not None}


def _fields(console: Console, options: dict[str, Any]) -> dict[str, Any]:
    guard = guard_fields(options)
    fields = {name: value for name, value in options.items() if value not in (None, ())}
    if fields.get("text") == "-":
        fields["text"] = console.read("-", 1024 * 1024)
    if "paths" in fields:
        fields["paths"] = authoring.rooted(console.workspace, filter(None, fields["paths"]))
    if "watch" in fields:
        fields["watch"] = authoring.rooted_watches(console.workspace, filter(None, fields["watch"]))
    return fields | ({"guard": guard} if guard else {})
