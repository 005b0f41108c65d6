"""What `learn --rules` does and prints with `--brief` or `--agent`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import printable, style
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.learn.brief import brief_for_rules
from hardwon.learn.by_model.drafters import Drafter, drafter_named
from hardwon.learn.by_model.rules import ask_about
from hardwon.learn.by_model.waiting import guards_by_rule, waiting_rules
from hardwon.learn.rules.finding import Rule
from hardwon.learn.rules.run import RulesLearned, learn_rules
from hardwon.learn.rules.states import RuleState, rule_states
from hardwon.sync.run import open_workspace

_NOTHING_OPEN = "No rule waits for a draft."
_FILES_NAMED = 5


def print_brief(console: Console) -> None:
    rules = waiting_rules(console.workspace)
    brief = brief_for_rules(rules, "shell", guards_by_rule(console.workspace)) if rules else ""
    if not rules:
        console.notice(_NOTHING_OPEN)
    console.say(*brief.split("\n")[:-1])
    console.result({"brief": brief})


def draft_by_model(console: Console, agent: str, seconds: int | None, *, dry_run: bool) -> None:
    """The built-in drafter goes first, so that the model need only add what that misses."""
    drafter = drafter_named(agent, seconds)
    workspace, root = console.workspace, console.layout.root
    plain = learn_rules(workspace, console.actor, dry_run=True)
    rules = waiting_rules(workspace)
    console.notice(
        _disclosure(drafter, rules) if rules else "No rule is left for a model, so nothing is sent."
    )
    if dry_run:
        console.say("This was a dry run: nothing was sent or written.")
        console.result(plain.to_json())
        return
    if rules and console.can_ask:
        console.confirm("Send them?")

    learned = learn_rules(workspace, console.actor)
    known = {id for each in plain.states for id in each.ids}
    try:
        ask_about(
            root,
            drafter,
            rules,
            lambda line: console.notice(style(f"  {printable(line)}", dim=True)),
            console.progress("Drafting rules"),
        )
    except HardwonError as error:
        kept = _outcome(rule_states(open_workspace(root)), rules)
        raise HardwonError(f"{error.problem} {kept}", error.advice) from None
    except KeyboardInterrupt:
        console.notice(_outcome(rule_states(open_workspace(root)), rules))
        raise

    states = rule_states(open_workspace(root))
    ids = [id for each in states if each.state == "proposed" for id in each.ids if id not in known]
    if learned.ids:
        console.say(f"The built-in drafter proposed {counted(len(learned.ids), 'guard')}.")
    if rules:
        console.say(_outcome(states, rules))
    if ids:
        console.say(f"Decide on {counted(len(ids), 'new guard')} with: hardwon review")
    console.result(RulesLearned(states, ids, learned.drafts).to_json())


def _disclosure(drafter: Drafter, rules: Sequence[Rule]) -> str:
    paths = list(dict.fromkeys(rule.source_path for rule in rules))
    sources = ", ".join(paths[:_FILES_NAMED])
    if paths[_FILES_NAMED:]:
        sources += f" and {counted(len(paths) - _FILES_NAMED, 'more file')}"
    return (
        f"This sends {counted(len(rules), 'rule')} from {sources} to {drafter.title}, "
        f"at most {drafter.batch_size} at a time. {drafter.disclosure} What looks like a secret is redacted."
    )


def _outcome(states: Sequence[RuleState], asked: Sequence[Rule]) -> str:
    keys = {rule.key for rule in asked}
    counts = Counter(each.state for each in states if each.rule.key in keys)
    drafted = counts["proposed"] + counts["enforced"]
    said = (
        f"That leaves {drafted} of {counted(len(asked), 'rule')} drafted and {counts['declined']} declined."
    )
    if counts["open"]:
        said += f" Nothing is lost: the same command goes on with the {counts['open']} still open."
    return said
