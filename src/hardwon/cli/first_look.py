"""`make run`: a repository's rules, the guards drafted from them, and their trial.

The index is built in memory and no transcript is read, so that it is safe to point at any repository.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import click

from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import line, style
from hardwon.core.text import counted, shorten
from hardwon.guards.wording import in_plain_words
from hardwon.learn.rules.drafter import Draft
from hardwon.learn.rules.finding import Rule
from hardwon.learn.rules.run import RulesLearned, learn_rules
from hardwon.learn.trial import wording
from hardwon.learn.trial.records import Limits, Place, Trial
from hardwon.learn.trial.run import try_drafts
from hardwon.store.workspace import Workspace
from hardwon.sync.run import sync

_MOST_GUARDS = 5
_MOST_FILES = 3
_WIDTH = 100


@click.command()
@with_console
def first_look(console: Console) -> None:
    layout = console.layout
    with console.working("Reading rules"):
        workspace = Workspace(layout, sync(layout, dry_run=True).index, layout.root)
        learned = learn_rules(workspace, console.actor, dry_run=True)
    console.warn_of(workspace.index.meta("problems"))
    rules = {each.rule.key: each.rule for each in learned.states}
    if not rules:
        console.say(
            f"No rule was found in {layout.root}: hardwon reads AGENTS.md, CLAUDE.md and the like.",
            "Write one there, such as: Never run `git push --force`.",
            "Or name another repository: make run REPO=PATH",
        )
        return

    drafts = [draft for of_a_rule in learned.drafts.values() for draft in of_a_rule]
    console.say(_rules_found(list(rules.values())), *_guards_drafted(learned, len(drafts)), "")
    with console.working("Trying the guards"):
        trials = try_drafts(workspace, [draft.to_json() for draft in drafts], Limits(transcripts=0))
    tried = sorted(zip(drafts, trials, strict=True), key=lambda pair: _rank(pair[1]))
    cards: defaultdict[str, list[str]] = defaultdict(list)  # A rule may have several guards.
    for draft, trial in tried[:_MOST_GUARDS]:
        cards[draft.rule] += _card(draft, trial)
    for key, lines in cards.items():
        console.say(_heading(rules[key]), *lines, "")
    if left_out := tried[_MOST_GUARDS:]:
        console.say(f"`hardwon learn --rules --dry-run` also lists the other {len(left_out):,}.")
    console.say(
        "Nothing was written in the repository, and no transcript was read.",
        "To enforce its rules, install hardwon as the README says, and run `hardwon init` there.",
    )


def _rules_found(rules: Sequence[Rule]) -> str:
    by_file = Counter(rule.source_path for rule in rules)
    named = [f"{path} ({count:,})" for path, count in by_file.most_common(_MOST_FILES)]
    others = len(by_file) - len(named)
    where = ", ".join(named) + (f" and {counted(others, 'other file')}" if others else "")
    return f"Found {counted(len(rules), 'rule')}, in {where}."


def _guards_drafted(learned: RulesLearned, guards: int) -> Iterator[str]:
    yield f"With no model, hardwon drafts {counted(guards, 'new guard') if guards else 'no new guard'} from them."
    if learned.declined:
        left = counted(len(learned.declined), "rule")
        yield f"Your own agent can try the {left} left: hardwon learn --rules --agent NAME"


def _matches(trial: Trial) -> list[Place]:
    """The hits of a duty or a path guard are only the files that it covers."""
    return [place for place in trial.hits if place.line]


def _rank(trial: Trial) -> tuple[bool, bool]:
    """Sound guards first, and of those the ones that have found something."""
    has_found = _matches(trial) or (trial.commits and trial.commits.fired)
    return not trial.ok or trial.noisy, not has_found


def _heading(rule: Rule) -> str:
    return line(style(f"{rule.source_path}:{rule.line}", "cyan"), shorten(rule.text, _WIDTH), gap="  ")


def _card(draft: Draft, trial: Trial) -> Iterator[str]:
    yield f"  Guard  {in_plain_words(draft.guard, draft.paths)}"
    findings = (trial.problem, wording.of_tree(trial), wording.of_commits(trial))
    yield f"  Trial  {' '.join(filter(None, findings))}"
    for place in _matches(trial)[:1]:
        yield line(style(f"         {wording.where(place)}", dim=True), shorten(place.text, 70), gap="  ")
    for note in filter(None, (trial.noise and f"Noisy: {trial.noise}", *trial.unread)):
        yield style(f"         {note}", "yellow")


if __name__ == "__main__":
    with click.Context(first_look) as outer:  # Stands in for `hardwon`, whose options a command inherits.
        outer.meta.update(folder=".", as_json=False)
        first_look(parent=outer)
