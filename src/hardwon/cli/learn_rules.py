"""What `learn --rules` does and prints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from hardwon.cli.learn_by_model import Asked, print_brief, send, would_send
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import line, style
from hardwon.core.text import counted, shorten
from hardwon.guards.wording import in_plain_words
from hardwon.learn.by_model.drafters import Drafter
from hardwon.learn.by_model.rules import RulesSource
from hardwon.learn.by_model.source import Item
from hardwon.learn.rules.run import RulesLearned, learn_rules
from hardwon.learn.rules.states import RuleState, rule_states
from hardwon.sync.run import open_workspace


def learn_from_rules(console: Console, asked: Asked) -> None:
    if asked.brief:
        console.result({"brief": print_brief(console, RulesSource(console.workspace), asked)})
    elif asked.agent:
        _draft_by_model(console, asked.drafter(), dry_run=asked.dry_run)
    else:
        _draft_rules(console, dry_run=asked.dry_run)


def _draft_by_model(console: Console, drafter: Drafter, *, dry_run: bool) -> None:
    """The built-in drafter goes first, so that the model need only add what that misses."""
    workspace, root = console.workspace, console.layout.root
    plain = learn_rules(workspace, console.actor, dry_run=True)
    source = RulesSource(workspace)
    rules = source.waiting(workspace)
    if not would_send(console, drafter, source, rules, dry_run=dry_run):
        console.result(plain.to_json())
        return

    learned = learn_rules(workspace, console.actor)
    known = {id for each in plain.states for id in each.ids}
    outcome = send_rules(console, drafter, source, rules)

    states = rule_states(open_workspace(root))
    ids = [id for each in states if each.state == "proposed" for id in each.ids if id not in known]
    if learned.ids:
        console.say(f"The built-in drafter proposed {counted(len(learned.ids), 'guard')}.")
    if rules:
        console.say(outcome)
    if ids:
        console.say(f"Decide on {counted(len(ids), 'new guard')} with: hardwon review")
    console.result(RulesLearned(states, ids, learned.drafts).to_json())


def send_rules(console: Console, drafter: Drafter, source: RulesSource, rules: Sequence[Item]) -> str:
    """Returns what became of them, in words."""

    def outcome() -> str:
        return _outcome(rule_states(open_workspace(console.layout.root)), rules)

    send(console, drafter, source, rules, outcome)
    return outcome()


def _outcome(states: Sequence[RuleState], asked: Sequence[Item]) -> str:
    keys = {rule.key for rule in asked}
    counts = Counter(each.state for each in states if each.rule.key in keys)
    drafted = counts["proposed"] + counts["enforced"]
    said = (
        f"That leaves {drafted} of {counted(len(asked), 'rule')} drafted and {counts['declined']} declined."
    )
    if counts["open"]:
        said += f" Nothing is lost: the same command goes on with the {counts['open']} still open."
    return said


def _draft_rules(console: Console, *, dry_run: bool) -> None:
    with console.working("Reading rules"):
        learned = learn_rules(console.workspace, console.actor, dry_run=dry_run)
    console.say(*_drafts(learned), *_closing(learned, dry_run=dry_run))
    console.result(learned.to_json())


def _drafts(learned: RulesLearned) -> Iterator[str]:
    for rule in (each.rule for each in learned.states if each.rule.key in learned.drafts):
        yield line(style(f"{rule.source_path}:{rule.line}", "cyan"), shorten(rule.text, 100), gap="  ")
        for draft in learned.drafts[rule.key]:
            yield f"  {in_plain_words(draft.guard, draft.paths)}"
        yield ""


def _closing(learned: RulesLearned, *, dry_run: bool) -> Iterator[str]:
    if not learned.states:
        yield "No rule was found. Write some in AGENTS.md or CLAUDE.md, and run this again."
        return
    found = f"Found {counted(len(learned.states), 'rule')}."
    guards = counted(sum(map(len, learned.drafts.values())), "guard")
    if not learned.drafts:
        yield f"{found} There is no new guard to propose."
    elif dry_run:
        yield f"{found} Would propose {guards}. This was a dry run: nothing was written."
    else:
        yield f"{found} Proposed {counted(len(learned.ids), 'guard')}. Decide with: hardwon review"
    if learned.declined:
        yield f"The built-in drafter declined {counted(len(learned.declined), 'rule')}:"
        for reason, count in Counter(learned.declined.values()).most_common():
            yield f"  {count:5,}  {reason}"
        yield "A model can draft those: hardwon learn --rules --agent NAME"
