"""What `learn COMMIT` does and prints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hardwon.cli.lessons.cards import guard_name, sibling_lines, trial_lines
from hardwon.cli.replay import replay_lines
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import indented, line, style
from hardwon.core.text import counted
from hardwon.learn.fix import Learned, learn, replay_learned
from hardwon.learn.fix_wording import proof_of
from hardwon.learn.trial import Trial
from hardwon.learn.trial.card import trial_problems, try_for_card
from hardwon.lessons import authoring
from hardwon.system.git.run import ask

_REPLAY_SHOWN = 3


def learn_from_fix(
    console: Console,
    commit: str,
    *,
    dry_run: bool,
    guard: dict[str, Any] | None,
    no_replay: bool,
    **options: Any,
) -> None:
    """`options` are `text`, `paths` and `pick`."""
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
        yield f"Origin: attempt {learned.origin.attempt} (a session of an agent) wrote it."


def _closing(learned: Learned) -> Iterator[str]:
    again = f"hardwon learn {learned.commit.id[:10]}"
    if learned.lesson is None:
        yield "Nothing was written. If it does teach something, have a model draft it:"
        yield f"  {again} --agent claude-code    (or --brief, for any model)"
        yield "Or supply a guard or the advice:"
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
