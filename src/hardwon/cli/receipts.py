"""`receipt`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.glossary import explained
from hardwon.cli.terminal.layout import clock, line, style, table
from hardwon.cli.terminal.options import limit_option
from hardwon.core.text import counted, shorten
from hardwon.evidence.arrival import catch_up
from hardwon.evidence.judgements import add_outcome, judge_hit
from hardwon.evidence.opportunity import OUTCOMES
from hardwon.evidence.receipts import LISTED, lesson_id, list_receipts, trace
from hardwon.evidence.trail import ASKED, STEPS, trail
from hardwon.lessons.catalogue import find_lesson
from hardwon.store.event_types import Kind
from hardwon.store.ledger.database import ledger_warnings, open_ledger


@click.group("receipt")
@with_console
def receipt_command(console: Console) -> None:
    """See what reached whom."""


@receipt_command.command("list")
@limit_option(50)
@click.option("--kind", "kinds", multiple=True, type=click.Choice(LISTED), help="Only this kind.")
@click.option("--attempt", metavar="ATTEMPT", help="Only this attempt's.")
@click.option("--lesson", metavar="ID", help="Only this lesson's.")
@with_console
def list_command(
    console: Console, limit: int, kinds: tuple[Kind, ...], attempt: str | None, lesson: str | None
) -> None:
    """List receipts, newest first. Under --limit, `installed` ones are left out first."""
    workspace = console.workspace
    catch_up(workspace)
    lesson = lesson and lesson_id(workspace, lesson)
    with open_ledger(workspace.layout) as ledger:
        receipts, total = list_receipts(ledger, kinds=kinds, attempt=attempt, lesson=lesson, limit=limit)
    console.warn_of(ledger_warnings(workspace.layout))
    header = ("when", "kind", "agent", "attempt", "lesson", "")
    only_installed = receipts and not (kinds or lesson) and all(it["kind"] == "installed" for it in receipts)
    if not only_installed:
        rows = map(_row, receipts) if kinds or lesson else _folded_rows(receipts)
        console.say(*explained(*table(rows, header)))
    if only_installed:
        console.say(
            "No agent has a receipt yet. They come as one works here.",
            f"--kind installed lists the {counted(total, 'receipt')} for what is on this device.",
        )
    elif total > len(receipts):
        console.say(f"{len(receipts):,} of {total:,}. --limit shows more.")
    elif not receipts and (kinds or attempt or lesson):
        console.say("No receipt fits.")
    elif not receipts:
        console.say("No receipts yet. They come as an agent works here; `hardwon init` wires one.")
    console.result({"receipts": receipts, "total": total})


@receipt_command.command("show")
@click.argument("attempt", required=False)
@click.option("--lesson", metavar="ID", help="Only this lesson, even if it never reached the attempt.")
@with_console
def show_command(console: Console, attempt: str | None, lesson: str | None) -> None:
    """Show how far each lesson got in one attempt: installed, delivered, exposed, used.

    ATTEMPT may be cut to a unique start. Default: the latest.
    """
    workspace = console.workspace
    only = find_lesson(workspace, lesson).lesson if lesson else None
    catch_up(workspace)
    with open_ledger(workspace.layout) as ledger:
        found = trail(workspace, ledger, attempt, only)
    console.warn_of(ledger_warnings(workspace.layout))
    facts = [
        ("attempt", found["attempt"]),
        ("agent", " ".join(filter(None, (found["agent"], found["agent_version"])))),
        ("model", found["model"] or "unknown"),
        ("started", clock(found["started"])),
        ("parent", found["parent"]),
        *(("child", child) for child in found["children"]),
    ]
    console.say(*explained(*table((style(name, dim=True), value) for name, value in facts if value)))
    for each in found["lessons"]:
        title = shorten(each["title"] or "", 60)
        head = line(
            style(each["lesson"], "cyan"), title, style(f"version {each['version']}", dim=True), gap="  "
        )
        kinds = [*STEPS, *(kind for kind in ASKED if each[kind]["at"])]
        console.say("", head, *table(_step_row(kind, each[kind]) for kind in kinds))
    if not found["lessons"]:
        console.say("", "No lesson has a receipt in this attempt. --lesson ID shows how far one got.")
    console.result(found)


@receipt_command.command("trace")
@click.argument("lesson", metavar="ID")
@click.option("--version", metavar="DIGEST", help="Only this version of it.")
@with_console
def trace_command(console: Console, lesson: str, version: str | None) -> None:
    """List the attempts that were given a lesson, and the files that they then changed."""
    workspace = console.workspace
    catch_up(workspace)
    lesson = lesson_id(workspace, lesson)
    with open_ledger(workspace.layout) as ledger:
        found = trace(ledger, lesson, version)
    console.warn_of(ledger_warnings(workspace.layout))
    for each in found["attempts"]:
        given = style(f"{each['kind']} {clock(each['at'])}, version {each['version']}", dim=True)
        console.say(line(style(each["attempt"], "cyan"), each["agent"] or "", given, gap="  "))
        notes = dict.fromkeys(each["found_at_stop"], " (found at its stop)")
        console.say(
            *[f"  {path}{notes.get(path, '')}" for path in each["files"]] or ["  no change on record"]
        )
    if found["unattributed"]:
        console.say(f"It was given {counted(found['unattributed'], 'time')} to a caller that cannot be told.")
    elif not found["attempts"]:
        console.say(f"No agent is on record as given {'that version of ' if version else ''}{lesson}.")
    console.result(found)


@receipt_command.command("add")
@click.argument("lesson", metavar="ID")
@click.argument("outcome", type=click.Choice(OUTCOMES), metavar="OUTCOME")
@click.option("--attempt", metavar="ATTEMPT", help="Default: the sighting's.")
@click.option("--sighting", metavar="SIGHTING", help="What shows it. ran-caught needs one.")
@click.option("--agent", metavar="NAME", help="For an attempt that no hook saw.")
@click.option("--reason", metavar="TEXT", help="Why. It is kept in the receipt.")
@with_console
def add_command(console: Console, lesson: str, outcome: str, **given: str | None) -> None:
    """Record by hand how a guard did in one attempt.

    OUTCOME is ran-missed, did-not-run, ran-caught, execution-error, unavailable or not-applicable.
    Of those that hold for an attempt, the first counts.
    """
    added = add_outcome(console.workspace, console.actor, lesson, outcome, **given)
    console.say(added.notice)
    console.result({"recorded": outcome, "opportunity": added.now.to_json(), "changed": added.given.is_new})


@receipt_command.command("false")
@click.argument("sighting")
@click.option("--reason", metavar="TEXT", help="Why. It is kept in the receipt.")
@click.option("--undo", is_flag=True, help="It was a true hit after all.")
@with_console
def false_command(console: Console, sighting: str, reason: str | None, undo: bool) -> None:
    """Mark a guard's hit as false, so that it is no catch. `report --lesson ID` lists the sightings."""
    judged = judge_hit(console.workspace, console.actor, sighting, false=not undo, reason=reason)
    console.say(judged.notice)
    console.result({"sighting": judged.hit.to_json(), "false": not undo, "changed": judged.changed})


def _step_row(kind: str, step: dict[str, Any]) -> tuple[str, ...]:
    if step["at"]:
        return "", kind, clock(step["at"]), _how(step)
    return "", kind, style("null".ljust(19), "yellow"), step["reason"]


def short_attempt(id: str | None, parent: str | None = None) -> str:
    """Some clients' ids start with the time, so a short start would not tell two apart."""
    return "" if id is None else id.partition("@")[0][:18] + (" (child)" if parent else "")


def _folded_rows(receipts: list[dict[str, Any]]) -> Iterator[tuple[str, ...]]:
    """A run of `installed` receipts is one line."""
    for installed, group in groupby(receipts, lambda receipt: receipt["kind"] == "installed"):
        run = list(group)
        if installed and len(run) > 3:
            agents = sorted({receipt["agent"] for receipt in run})
            who = counted(len(agents), "agent") if agents[1:] else agents[0]
            how_many = counted(len({receipt["lesson"] for receipt in run}), "lesson")
            yield clock(run[0]["at"]), "installed", who, "", how_many, "--kind installed lists all"
        else:
            yield from map(_row, run)


def _row(receipt: dict[str, Any]) -> tuple[str, ...]:
    attempt, detail = short_attempt(receipt["attempt"], receipt["parent"]), _detail(receipt)
    if why := receipt.get("unattributed"):
        attempt, detail = "nobody", f"{detail}; {why}" if detail else why
    lesson = style(receipt["lesson"] or "", "cyan")
    return clock(receipt["at"]), receipt["kind"], receipt["agent"] or "", attempt, lesson, detail


def _how(receipt: dict[str, Any]) -> str:
    occasion, form = receipt.get("occasion"), receipt.get("form")
    how = " ".join(filter(None, (receipt.get("channel"), occasion and f"at {occasion}")))
    return f"{how} ({form})" if form else how


def _detail(receipt: dict[str, Any]) -> str:
    if receipt["kind"] in ("outcome", "hit-judged"):
        said = receipt.get("outcome") or f"{'false' if receipt['false'] else 'true'} hit"
        return f"{said}, by hand ({receipt.get('by')})"
    if receipt["kind"] != "guard-ran":
        return str(receipt.get("message") or _how(receipt))
    fired = receipt.get("fired", [])
    if any(not hit.get("waived") for hit in fired):
        verdict = (
            "denied" if receipt.get("denied") else "warned" if receipt["checkpoint"] == "edit" else "fired"
        )
    else:
        verdict = (
            "waived"
            if fired
            else "not checked"
            if receipt.get("failed") or receipt.get("skipped")
            else "clean"
        )
    if receipt.get("duties"):
        return f"{verdict}: duties at {'the stop' if receipt['checkpoint'] == 'stop' else 'a commit or push'}"
    return f"{verdict}: {receipt['checkpoint']} of {receipt.get('path') or 'a command'}"
