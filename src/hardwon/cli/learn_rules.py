"""What `learn --rules` does and prints when no model drafts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import line, style
from hardwon.core.text import counted, shorten
from hardwon.guards.wording import in_plain_words
from hardwon.learn.rules.run import RulesLearned, learn_rules


def draft_rules(console: Console, *, dry_run: bool) -> None:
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
