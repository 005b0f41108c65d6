"""The guided start's step from rules to drafted guards. No model is called without a plain yes."""

from __future__ import annotations

import click

from hardwon.cli.learn_by_model import disclosure
from hardwon.cli.learn_rules import send_rules
from hardwon.cli.start.steps import agrees, heading, reopen
from hardwon.cli.terminal.console import Console
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.inbox.rule_counts import count_rules
from hardwon.learn.by_model.drafters import available_drafters, drafter_named
from hardwon.learn.by_model.rules import RulesSource
from hardwon.learn.rules.run import learn_rules

_NOBODY = "none"


def offer_drafts(console: Console) -> None:
    rules = count_rules(console.workspace)
    if not rules.found:
        return
    heading(console, "Draft guards")
    if not rules.is_untouched:
        console.say(f"Of your rules, {rules.in_words}.")
    if rules.not_drafted:
        _offer_plain_drafts(console)
        reopen(console)
        _offer_a_model(console)


def _offer_plain_drafts(console: Console) -> None:
    with console.working("Reading rules"):
        plain = learn_rules(console.workspace, console.actor, dry_run=True)
    if not plain.drafts:
        return
    console.say(
        f"hardwon can draft guards for {counted(len(plain.drafts), 'rule')} by itself, with no model."
    )
    if plain.declined:
        rest = counted(len(plain.declined), "rule")
        console.say(f"That leaves {rest} to judgement, or to a model: hardwon learn --rules --agent NAME")
    if agrees(console, "Draft them?"):
        with console.working("Drafting"):
            learned = learn_rules(console.workspace, console.actor)
        console.say(f"Drafted {counted(len(learned.ids), 'guard')}.")
    console.say("")


def _offer_a_model(console: Console) -> None:
    source = RulesSource(console.workspace)
    rules = source.waiting(console.workspace)
    if not rules:
        return
    names = available_drafters()
    if not names:
        console.say(
            "A model can draft more, but no agent that hardwon can start is installed.",
            "To print the task for any model: hardwon learn --rules --brief",
        )
        return
    console.say(
        "A model understands rules that hardwon cannot read by itself. hardwon tests each of its drafts."
    )
    name = _choose(console, names)
    if name == _NOBODY:
        return
    try:
        drafter = drafter_named(name, None)
        console.say(disclosure(console, drafter, source, rules))
        if agrees(console, "Send them?", default=False):
            console.say(send_rules(console, drafter, source, rules))
    except HardwonError as error:  # Such as a client that is not signed in. The other steps still help.
        console.notice(f"hardwon: {error.problem} {error.next_action}")


def _choose(console: Console, names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    console.hush()
    choices = click.Choice([*names, _NOBODY], case_sensitive=False)
    return str(click.prompt("Which should draft", _NOBODY, type=choices))
