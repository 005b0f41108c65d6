"""`audit --interactive`: one finding and one key at a time."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable

import click

from hardwon.audit import dispositions
from hardwon.audit.dispositions import Outcome
from hardwon.audit.flags import Flagged
from hardwon.audit.merging import Merge, audience_of, plan_merge
from hardwon.audit.result import Report
from hardwon.cli.lessons.cards import card
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import indented, line, style
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson
from hardwon.core.text import shorten
from hardwon.gate.person import pass_gate
from hardwon.lessons.review_drafts import under_review
from hardwon.store.shelf import format_lesson, parse_lesson
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.programs import located, words_of

_KEYS = {"keep": "k", "rewrite": "r", "merge": "m", "delete": "d", "rescope": "u", "skip": "s", "quit": "q"}


def walk(
    console: Console, workspace: Workspace, report: Report, again: Callable[[], Report], noisy: bool
) -> None:
    """One change can settle several findings and move the rest, so each is followed by another audit."""
    pass_gate(console.layout, console.actor, "audit --interactive", [])
    if console.as_json:
        raise HardwonError("--interactive prints no JSON.", "Leave out --json.")
    outcomes: list[Outcome] = []
    seen: set[str] = set()
    drafts: dict[str, str] = {}  # What the person wrote and was refused, by lesson.
    while left := [each for each in report.findings if each.id not in seen]:
        finding = left[0]
        _show(console, workspace, finding, len(left))
        try:
            if (choice := _choose(finding)) == "quit":
                break
            outcome = None if choice == "skip" else _carry_out(console, workspace, finding, choice, drafts)
        except (click.Abort, KeyboardInterrupt, EOFError):  # What is done still needs its summary.
            break
        except HardwonError as error:
            console.notice(str(error))
            continue
        seen.add(finding.id)
        drafts.clear()
        if choice != "skip":
            console.say(outcome.notice if outcome else "Nothing changed.")
        if outcome and outcome.changed:
            outcomes.append(outcome)
            with console.working("Auditing"):
                report = again()
    path = dispositions.save_baseline(workspace, console.actor, noisy=noisy)
    console.say("", *report.summary(), f"The next audit compares with {path}.")
    console.say(
        "", style("For the commit message:", dim=True), *dispositions.commit_message(outcomes).split("\n")
    )


def _show(console: Console, workspace: Workspace, finding: Flagged, left: int) -> None:
    console.say("", style(f"── {left} left: {finding.flag} ".ljust(72, "─"), dim=True))
    if finding.lesson and not finding.synced:
        entry = workspace.find(finding.lesson)
        console.say(*card(entry, under_review(workspace, entry)), "")
    if finding.lesson and finding.synced and finding.other:
        console.say(*_brief(workspace.find(finding.lesson).lesson), "")
    console.say(line(f"{finding.source_path}:{finding.line}:", style(finding.full_message, "yellow")))
    if finding.other:
        console.say(*_brief(workspace.find(finding.other).lesson))
    console.say(finding.kind.suggestion)


def _brief(lesson: Lesson) -> list[str]:
    facts = {
        "Why": lesson.rationale,
        "Rejected": "; ".join(lesson.alternatives),
        "Applies to": audience_of(lesson),
        "Guard": lesson.guard and f"{lesson.guard.mode}, {shorten(lesson.guard.pattern, 80)}",
    }
    lines = [lesson.text, *(f"{name}: {value}" for name, value in facts.items() if value)]
    return indented("\n".join(lines), 2)


def _choose(finding: Flagged) -> str:
    words = {_KEYS[word]: word for word in (*dispositions.choices(finding), "skip", "quit")}
    offered = "  ".join(f"[{key}] {word}{' to user' * (word == 'rescope')}" for key, word in words.items())
    click.echo(f"{offered}  (suggested: {dispositions.suggested(finding)}) ", nl=False)
    while (choice := words.get(_key().lower() or "q")) is None:
        pass
    click.echo(choice)
    return choice


def _key() -> str:
    """From a pipe, the first letter of a line."""
    return click.getchar() if sys.stdin.isatty() else sys.stdin.readline()[:1]


def _carry_out(
    console: Console, workspace: Workspace, finding: Flagged, choice: str, drafts: dict[str, str]
) -> Outcome | None:
    actor, id = console.actor, finding.lesson or ""
    if choice == "keep":
        return dispositions.keep(workspace, actor, finding, click.prompt("Why"))
    if choice == "delete":
        return dispositions.delete(workspace, actor, id, click.prompt("Why", default=finding.flag))
    if choice == "rescope":
        return dispositions.rescope(workspace, actor, id)
    if choice == "merge":
        return _merge(console, workspace, id, finding.other)
    if finding.synced:
        return _open_source(workspace, finding)
    lesson = under_review(workspace, workspace.find(id))
    try:
        edited = click.edit(drafts.get(id) or format_lesson(lesson), extension=".md", require_save=False)
    except click.ClickException as error:
        raise HardwonError(f"{error.message}.", "Set EDITOR to your editor.") from None
    drafts[id] = edited or ""
    changes = dispositions.changes_to(lesson, parse_lesson(drafts[id], id))
    return dispositions.rewrite(workspace, actor, id, changes)


def _merge(console: Console, workspace: Workspace, id: str, other: str | None) -> Outcome | None:
    """The result is shown before the answer that makes it."""
    shown = None
    if other:
        try:
            shown = plan_merge(workspace, id, other)
            _preview(console, shown)
        except HardwonError as error:
            console.say(f"It cannot be merged into {other}. {error.problem}")
    plan = plan_merge(workspace, id, click.prompt("Into", default=other))
    was_shown = shown is not None and shown.digest == plan.digest
    if not was_shown:
        console.say(style(f"{plan.target.lesson.id} now:", bold=True), *_brief(plan.target.lesson))
        _preview(console, plan)
    if (plan.costs or not was_shown) and not click.confirm("Merge?", default=not plan.costs):
        return None
    if plan_merge(workspace, id, plan.target.lesson.id).digest != plan.digest:
        raise HardwonError("Nothing was merged: one of the lessons has just changed.", "Read it again.")
    return dispositions.merge(workspace, console.actor, plan, accepted=True)


def _preview(console: Console, plan: Merge) -> None:
    console.say(style(f"{plan.target.lesson.id} after the merge:", bold=True), *_brief(plan.result))
    console.say(*(style(cost, "yellow") for cost in plan.costs))


def _open_source(workspace: Workspace, finding: Flagged) -> Outcome | None:
    file = os.path.join(workspace.layout.root, finding.source_path)
    before = files.stamp(file)
    usual = "notepad" if os.name == "nt" else "vi"
    try:
        editor = located(words_of(os.environ.get("VISUAL") or os.environ.get("EDITOR") or usual), ".")
        subprocess.run([*editor, *_at_line(os.path.basename(editor[0]), file, finding.line)], check=False)
    except (OSError, ValueError, IndexError):
        raise HardwonError("The editor did not start.", "Set EDITOR to your editor.") from None
    return dispositions.edited(workspace, finding) if files.stamp(file) != before else None


def _at_line(editor: str, file: str, number: int) -> list[str]:
    if editor in ("code", "codium", "cursor"):
        return ["--wait", "--goto", f"{file}:{number}"]
    return [f"{file}:{number}"] if editor in ("subl", "zed", "hx") else [f"+{number}", file]
