"""`learn`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click

from hardwon.agents import confined, registry
from hardwon.cli.learn_by_model import draft_by_model, print_brief
from hardwon.cli.learn_rules import draft_rules
from hardwon.cli.lessons.authoring import guard_fields, guard_options
from hardwon.cli.lessons.cards import guard_name, sibling_lines, trial_lines
from hardwon.cli.replay import replay_lines
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import indented, line, style
from hardwon.cli.terminal.options import Number
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.learn import scan
from hardwon.learn.by_model.drafters import ENDPOINT, SECONDS
from hardwon.learn.fix import Learned, learn, replay_learned
from hardwon.learn.fix_wording import proof_of
from hardwon.learn.trial import Trial
from hardwon.learn.trial.card import trial_problems, try_for_card
from hardwon.lessons import authoring
from hardwon.system.git.run import ask

_REPLAY_SHOWN = 3


@click.command("learn")
@click.argument("commit", required=False)
@click.option("--dry-run", is_flag=True, help="Show what would be proposed, and write nothing.")
@click.option("--pick", type=Number(), help="Of the guards that it offers, take this one.")
@click.option("--no-replay", is_flag=True, help="Do not try the guard on past commits.")
@click.option("--text", metavar="TEXT", help="The lesson's words. Default: drafted from the commit.")
@click.option("--path", "paths", multiple=True, metavar="GLOB", help="Where it applies.")
@guard_options
@click.option("--rules", is_flag=True, help="Instead, draft guards from the rules in instruction files.")
@click.option("--brief", is_flag=True, help="With --rules: print the task, for any model to draft them.")
@click.option(
    "--agent",
    type=click.Choice([*registry.NAMES, ENDPOINT]),
    metavar="NAME",
    help=f"With --rules: have {', '.join(confined.NAMES)} or `{ENDPOINT}` (your model.url) draft them.",
)
@click.option(
    "--timeout",
    type=Number(86_400),
    help=f"With --agent: allow N seconds for a batch of rules. Default: {SECONDS}.",
)
@click.option("--scan", "scanning", is_flag=True, help="Instead, look for edits that were made repeatedly.")
@click.option("--limit", type=Number(50), help=f"With --scan: propose at most N. Default: {scan.LIMIT}.")
@click.option(
    "--commits", type=Number(10**8), help=f"With --scan: read the newest N. Default: {scan.COMMITS:,}."
)
@with_console
def learn_command(
    console: Console,
    commit: str | None,
    dry_run: bool,
    no_replay: bool,
    rules: bool,
    brief: bool,
    agent: str | None,
    timeout: int | None,
    scanning: bool,
    limit: int | None,
    commits: int | None,
    **options: Any,
) -> None:
    """Draft a lesson and a guard from the commit that fixed a mistake, and prove the guard on it.

    \b
    hardwon learn HEAD
    hardwon learn HEAD --guard-regex 'verify=False' --text "Never switch off TLS checks."
    hardwon learn --scan
    hardwon learn --rules
    hardwon learn --rules --agent claude-code
    """
    guard = guard_fields(options)
    if (brief or agent) and not rules:
        raise HardwonError("--brief and --agent belong to --rules.", "Add --rules.")
    if brief and agent:
        raise HardwonError("--brief prints the task, and --agent sends it.", "Give one of them.")
    if timeout and not agent:
        raise HardwonError("--timeout belongs to --agent.", "Leave it out.")
    if rules:
        if commit or guard or scanning or limit or commits or any(options.values()):
            raise HardwonError("--rules takes no commit, guard, text, path, pick or scan.", "Leave them out.")
        if brief:
            print_brief(console)
        elif agent:
            draft_by_model(console, agent, timeout, dry_run=dry_run)
        else:
            draft_rules(console, dry_run=dry_run)
        return
    if scanning:
        if commit or guard or any(options.values()):
            raise HardwonError("--scan takes no commit, guard, text, path or pick.", "Leave them out.")
        _scan(console, limit or scan.LIMIT, commits or scan.COMMITS, dry_run)
        return
    if commit is None or limit or commits:
        problem = "No commit was given." if commit is None else "--limit and --commits belong to --scan."
        raise HardwonError(problem, "Run `hardwon learn COMMIT`, or `hardwon learn --scan`.")
    workspace = console.workspace
    options["paths"] = authoring.rooted(workspace, filter(None, options["paths"]))
    learned = learn(workspace, console.actor, commit, guard=guard, dry_run=dry_run, **options)
    console.say(
        *_answer(learned, is_head=learned.commit.id == ask(workspace.layout.root, "rev-parse", "HEAD"))
    )
    console.warn_of(list(learned.drafted.unread))
    if learned.redacted:
        console.warn_of(["something in it looked like a secret, and was stored as [REDACTED]."])
    console.warn_of([f"near-duplicate of {it.lesson.id}: {it.lesson.title}" for it in learned.similar[:3]])
    trial = _trial(console, learned)
    replay = None if no_replay else replay_learned(workspace, learned, console.progress("Replaying"))
    if replay:
        console.say("", *replay_lines(replay, _REPLAY_SHOWN))
    console.say("", *_closing(learned))
    console.result(
        learned.to_json()
        | {"replay": replay.to_json() if replay else None, "trial": trial.to_json() if trial else None}
    )


def _trial(console: Console, learned: Learned) -> Trial | None:
    """Shows what the guard's review card will."""
    if learned.lesson is None or learned.lesson.guard is None:
        return None
    trial = try_for_card(console.layout, learned.lesson)
    console.say(*trial_lines(trial), *(style(problem, "yellow") for problem in trial_problems(trial)))
    return trial


def _answer(learned: Learned, *, is_head: bool) -> Iterator[str]:
    if learned.lesson is None:
        yield f"No guard for {learned.commit.id[:10]}. {learned.drafted.declined}"
        return
    yield from (style("Lesson", bold=True), *indented(learned.lesson.text))
    candidates = learned.drafted.candidates
    if not learned.lesson.guard:
        yield from ("", f"It is advice, with no guard. {learned.drafted.declined or ''}".strip())
    elif candidates:
        yield from ("", style("Guards, loose to tight" if candidates[1:] else "Guard", bold=True))
    for number, each in enumerate(candidates if learned.lesson.guard else (), 1):
        notes = [guard_name(each.guard), each.paths and f"in {', '.join(each.paths)}"]
        notes += [counted(len(each.siblings), "sibling")] if each.sites and candidates[1:] else []
        chosen = style("← chosen", "green") if number == learned.picked and candidates[1:] else ""
        yield line(
            f"  {number}." if candidates[1:] else " ", ", ".join(map(str, filter(None, notes))), chosen
        )
        yield from indented(each.guard.pattern, 5 if candidates[1:] else 4)
    if picked := learned.candidate:
        yield from ("", f"Proof: {proof_of(picked)}.")
        yield from sibling_lines(picked.siblings) if picked.sites else ()
        if picked.siblings and not is_head:
            yield style("  That is the tree at the fix. `hardwon show ID` lists today's.", dim=True)
    if learned.origin and learned.origin.attempt:
        yield f"Origin: attempt {learned.origin.attempt} wrote it."


def _closing(learned: Learned) -> Iterator[str]:
    again = f"hardwon learn {learned.commit.id[:10]}"
    if learned.lesson is None:
        yield "Nothing was written. If it does teach something, supply a guard or the advice:"
        yield f"  {again} --guard-ast PATTERN --language L    (or --guard-regex RE)"
        yield f"  {again} --text TEXT"
    elif learned.entry is None:
        yield "This was a dry run: nothing was written."
    else:
        id, case = learned.entry.lesson.id, f", with case {learned.case.id}" if learned.case else ""
        done = {"proposed": f"Proposed {id}{case}.", "revised": f"Revised {id}."}
        said = done.get(
            learned.outcome, f"This fix already has lesson {id}, which is {learned.entry.status}."
        )
        commands = learned.next_commands
        how = " A person confirms and admits it with:" if commands[1:] else " Admit it with:"
        yield from (said + (how if commands else ""), *(f"  {each}" for each in commands))


def _scan(console: Console, limit: int, commits: int, dry_run: bool) -> None:
    scanned = scan.scan(
        console.workspace,
        console.actor,
        limit=limit,
        commits=commits,
        dry_run=dry_run,
        reading=console.progress("Reading commits"),
        comparing=console.progress("Comparing files"),
    )
    for found in scanned.found:
        id = found.id or (f"{found.known} (known)" if found.known else "")
        counts = f"made in {len(found.commits)} commits, {counted(len(found.candidate.siblings), 'sibling')}"
        console.say(
            line(style(id, "cyan") if id else "", found.candidate.advice, style(counts, dim=True), gap="  ")
        )
    looked = counted(scanned.commits, "commit")
    if scanned.ids:
        console.say(
            "", f"Proposed {counted(len(scanned.ids), 'lesson')} from {looked}. Decide with: hardwon review"
        )
    elif not scanned.found:
        console.say(f"No edit that makes a good guard was made twice in {looked}.")
    else:
        console.say("", "This was a dry run: nothing was written." if dry_run else "Nothing new was found.")
    if scanned.history_ends:
        console.notice(f"note: {scanned.history_ends}")
    console.result(scanned.to_json())
