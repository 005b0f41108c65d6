"""What `learn` does and prints with `--brief` or `--agent`, whatever the source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import line, printable, style
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted, tokens
from hardwon.learn.by_model.asking import ask_about, brief_for, hand_over, still_waiting
from hardwon.learn.by_model.drafters import Drafter, drafter_named
from hardwon.learn.by_model.handed_out import read_handed_out
from hardwon.learn.by_model.source import Item, Source
from hardwon.store.index.entries import shelved_entries
from hardwon.sync.run import open_workspace


@dataclass(frozen=True, slots=True)
class Asked:
    """The options that go with every source."""

    dry_run: bool
    brief: bool
    agent: str | None
    timeout: int | None

    @property
    def wants_a_model(self) -> bool:
        return self.brief or bool(self.agent)

    def drafter(self) -> Drafter:
        assert self.agent
        return drafter_named(self.agent, self.timeout)


def learn_by_model(console: Console, source: Source, asked: Asked) -> dict[str, object]:
    """Does all of `--brief` or `--agent`. Returns `ids`, and any `brief`, for the command's JSON."""
    if asked.brief:
        return {"ids": [], "brief": print_brief(console, source, asked)}
    drafter = asked.drafter()
    workspace, root = console.workspace, console.layout.root
    items = source.waiting(workspace)
    if not would_send(console, drafter, source, items, dry_run=asked.dry_run) or not items:
        return {"ids": []}

    known = {entry.lesson.id for entry in shelved_entries(workspace.index)}
    send(console, drafter, source, items, lambda: _outcome(root, source, items))

    keys = {item.key for item in items}
    grounds = read_handed_out(console.layout).grounds
    behind = {id for id, cited in grounds.items() if not keys.isdisjoint(cited)}
    entries = shelved_entries(open_workspace(root).index)
    new = [entry.lesson for entry in entries if entry.lesson.id in behind - known]
    console.say(*(line(style(lesson.id, "cyan"), lesson.title, gap="  ") for lesson in new))
    console.say(_outcome(root, source, items))
    if len(behind) > len(new):
        console.say(f"Some repeat what is written already, in {counted(len(behind) - len(new), 'lesson')}.")
    if new:
        console.say(f"Proposed {counted(len(new), 'lesson')}. Decide with: hardwon review")
    else:
        console.say("Nothing new was proposed.")
    return {"ids": [lesson.id for lesson in new]}


def print_brief(console: Console, source: Source, asked: Asked) -> str:
    """Returns it too. It is empty if nothing waits."""
    workspace = console.workspace
    waiting = source.waiting(workspace)
    items = waiting[: source.most_in_a_printed_brief]
    if not items:
        console.notice(f"No {source.noun} waits for a draft.")
        return ""
    write = brief_for if asked.dry_run else hand_over
    brief = write(workspace, source, items, "shell")
    console.notice(
        f"The brief holds {source.describe(items)}: about {tokens(brief):,} tokens. "
        "What looks like a secret is redacted."
    )
    if later := len(waiting) - len(items):
        console.notice(f"When it is answered, run this again for {counted(later, f'more {source.noun}')}.")
    if asked.dry_run and source.name != "rules":
        console.notice("This was a dry run, so no draft can cite these.")
    console.say(*brief.split("\n")[:-1])
    return brief


def would_send(
    console: Console, drafter: Drafter, source: Source, items: Sequence[Item], *, dry_run: bool
) -> bool:
    """Says how much would go where. False on a dry run, and raises if the person says no."""
    if items:
        console.notice(disclosure(console, drafter, source, items))
    else:
        console.notice(f"No {source.noun} is left for a model, so nothing is sent.")
    if dry_run:
        console.say("This was a dry run: nothing was sent or written.")
        return False
    if items and console.can_ask:
        console.confirm("Send them?")
    return True


def send(
    console: Console, drafter: Drafter, source: Source, items: Sequence[Item], outcome: Callable[[], str]
) -> None:
    """`outcome` says what is kept, should the run end early."""
    try:
        ask_about(
            console.layout.root,
            drafter,
            source,
            items,
            lambda said: console.notice(style(f"  {printable(said)}", dim=True)),
            console.progress("Drafting"),
        )
    except HardwonError as error:
        raise HardwonError(f"{error.problem} {outcome()}", error.advice) from None
    except KeyboardInterrupt:
        console.notice(outcome())
        raise


def disclosure(console: Console, drafter: Drafter, source: Source, items: Sequence[Item]) -> str:
    batches = list(source.batches(items, drafter.way))
    size = sum(tokens(brief_for(console.workspace, source, batch, drafter.way)) for batch in batches)
    beside = "" if source.name == "rules" else ", with a list of what is written already"
    return (
        f"This sends {source.describe(items)} to {drafter.title}{beside}: about {size:,} tokens, "
        f"in {counted(len(batches), 'brief')}. {drafter.disclosure} What looks like a secret is redacted."
    )


def _outcome(root: str, source: Source, items: Sequence[Item]) -> str:
    left = len(still_waiting(open_workspace(root), source, items))
    said = f"The model has been through {len(items) - left:,} of {counted(len(items), source.noun)}."
    if left:
        said += f" Nothing is lost: the same command goes on with the other {left:,}."
    return said
