"""The inbox, one card and one key at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import click

from hardwon.cli.inbox.draft_card import advice_on_noise, draft_card, short_trial
from hardwon.cli.inbox.grounds_card import grounds_lines
from hardwon.cli.inbox.sweep_cards import recurrence_lines, topic_lines
from hardwon.cli.lessons.cards import card, confirmed_lines, difference, evidence_lines, replaced_lines
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import indented, style
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.guard import MODES
from hardwon.core.review import Decision
from hardwon.core.text import counted
from hardwon.inbox.drafted_guards import REJECTED_BECAUSE, DraftedGuard
from hardwon.inbox.grounds import grounds_of
from hardwon.inbox.items import Waiting, kind_in_words, settle
from hardwon.learn.sweep.topics import Topic
from hardwon.learn.trial import guard_evidence
from hardwon.lessons import decisions
from hardwon.lessons.review_drafts import under_review
from hardwon.lessons.stamps import stamp_of

_NOTES = {
    "deleted": "Its file was deleted. It stays in force until you forget it; rejecting restores the file.",
    "unreadable": "Its file cannot be read. The admitted version stays in force.",
}
# For each choice: its decision, and the half of a pair that it is limited to.
_DECIDES: dict[str, tuple[Decision, str | None]] = {
    "admit": ("admit", None),
    "reject": ("reject", None),
    "reconfirm": ("reconfirm", None),
    "expire": ("expire", None),
    "warn": ("admit", None),
    "block": ("admit", None),
    "admit both": ("admit", None),
    "lesson only": ("admit", "lesson"),
    "skill only": ("admit", "skill"),
}


def review_card(console: Console, entry: Entry) -> str:
    """Shows what a decision would cover, and returns its stamp."""
    lesson = entry.lesson if entry.pending == "unreadable" else under_review(console.workspace, entry)
    stamp = stamp_of(console.workspace, lesson)  # First, so that it covers nothing newer than the card.
    console.say(*card(entry, lesson), *replaced_lines(console.workspace, lesson))
    console.say(*confirmed_lines(console.workspace, lesson))
    console.say(*grounds_lines(grounds_of(console.layout, console.actor, lesson.id)))
    with console.working("Trying the guard"):
        evidence = guard_evidence(console.workspace, lesson, replay=True)
    console.say(*evidence_lines(lesson, evidence))
    if entry.pending == "edited":
        console.say("", style("Changes since it was admitted", dim=True), *difference(entry.lesson, lesson))
    elif entry.pending:
        console.say("", style(_NOTES[entry.pending], "yellow"))
    if entry.conflict:
        console.say(
            "", style("Two branches decided differently. What they both started from is in force.", "yellow")
        )
    console.say("")
    return stamp


def item_card(console: Console, entry: Entry, topic: Topic | None) -> dict[str, str]:
    """Returns the stamp of each lesson and skill that it showed."""
    seen = {entry.lesson.id: review_card(console, entry)}
    if topic:
        console.say(*topic_lines(topic))
        for skill in topic.offered[1:]:
            console.say(*replaced_lines(console.workspace, skill.lesson))
        seen |= {
            it.lesson.id: stamp_of(console.workspace, it.lesson)
            for it in (*topic.offered[1:], *topic.stands_for)
        }
    return seen


def _drafted_guard_card(console: Console, entry: Entry, draft: DraftedGuard) -> dict[str, str]:
    """Returns the stamp of the lesson that it showed."""
    lesson = under_review(console.workspace, entry)
    console.say(*draft_card(lesson, draft), *confirmed_lines(console.workspace, lesson))
    if lesson.note("imported") or lesson.note("moved_from"):
        console.say(*replaced_lines(console.workspace, lesson))
    console.say(*(style(question, "yellow") for question in entry.questions))
    with console.working("Trying the guard"):
        evidence = guard_evidence(console.workspace, lesson)
    assert evidence
    is_noisy = evidence.trial and evidence.trial.noisy
    console.say(*short_trial(evidence), *(advice_on_noise(lesson) if is_noisy else ()), "")
    return {lesson.id: stamp_of(console.workspace, lesson)}


def walk(console: Console, items: Sequence[Waiting]) -> None:
    if drafts := sum(bool(item.draft) for item in items):
        console.say(
            f"{counted(drafts, 'guard')} drafted from your rules. One key decides each:",
            "  warn    an agent that breaks the rule is told so, and goes on",
            "  block   it is refused",
            "  reject  the rule stays as it is, with no guard",
        )
    chosen: Counter[str] = Counter()  # Of the drafted guards.
    for number, item in enumerate(items, 1):
        kind = "drafted guard" if item.draft else kind_in_words(item.kind)
        console.say("", style(f"── {number} of {len(items)}: {kind} ".ljust(72, "─"), dim=True))
        if item.request:
            console.say(style(item.title, bold=True), "")
        if item.request and item.request.get("text"):
            console.say(*indented(item.request["text"]), "")
        if item.recurrence:
            console.say(*recurrence_lines(item.recurrence))
        seen = {}
        if item.entry and item.draft:
            seen = _drafted_guard_card(console, item.entry, item.draft)
        elif item.entry:
            seen = item_card(console, item.entry, item.topic)
        choice = _ask_until_decided(console, item, seen)
        if choice == "quit":
            break
        if item.draft:
            chosen[choice] += 1
    if drafts:
        _sum_up(console, chosen, drafts)


def _sum_up(console: Console, chosen: Counter[str], drafts: int) -> None:
    warn, block, rejected = chosen["warn"], chosen["block"], chosen["reject"]
    left = drafts - warn - block - rejected
    console.say(
        "", f"Drafted guards: {warn} to warn, {block} to block, {rejected} rejected, {left} still waiting."
    )
    if rejected:
        console.say("To undo a rejection: hardwon review repropose ID")


def _ask_until_decided(console: Console, item: Waiting, seen: dict[str, str]) -> str:
    while True:
        try:
            return _decide(console, item, seen)
        except HardwonError as error:
            console.notice(str(error))


def _key() -> str:
    """The end of input, or Ctrl-D, quits."""
    try:
        return click.getchar().lower() or "q"
    except EOFError:
        return "q"


def _decide(console: Console, item: Waiting, seen: dict[str, str]) -> str:
    """Returns the choice."""
    keys = {"a": "admit", "r": "reject"}
    if item.draft:
        keys = {"w": "warn", "b": "block", "r": "reject"}
    if not item.request and item.entry and item.entry.pending == "deleted":
        keys = {"f": "forget", "r": "reject"}
    if item.kind == "stale":
        keys = {"c": "reconfirm", "e": "expire"}  # Not `r`, which rejects on every other card.
    if item.topic and item.topic.offered[1:]:
        keys = {"a": "admit both", "l": "lesson only", "k": "skill only", "r": "reject"}
    keys |= {"s": "skip", "q": "quit"}
    click.echo("  ".join(word.replace(key, f"[{key}]", 1) for key, word in keys.items()) + " ", nl=False)
    while (choice := keys.get(_key())) is None:
        pass
    click.echo(choice)
    if choice == "forget":
        decisions.forget(console.workspace, console.actor, item.id)
    elif choice not in ("skip", "quit"):
        reason = _reason(item) if choice in ("reject", "expire") else None
        mode = next((each for each in MODES if each == choice), None)
        decision, only = _DECIDES[choice]
        settled = settle(
            console.workspace,
            console.actor,
            decision,
            [item.id],
            reason=reason,
            seen=seen,
            only=only,
            mode=mode,
        )
        console.say(*(f"{each['id']}: {each['outcome']}." for each in settled))
    return choice


def _reason(item: Waiting) -> str | None:
    if item.request:
        return None
    return REJECTED_BECAUSE if item.draft else str(click.prompt("Why"))
