"""Asks a model about the rules that wait, a batch at a time. Each answer is stored as it comes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hardwon.core.errors import HardwonError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import counted, shorten
from hardwon.learn.brief import brief_for_rules
from hardwon.learn.by_model.drafters import Drafter, Tell
from hardwon.learn.by_model.waiting import guards_by_rule, note_seen, waiting_rules
from hardwon.learn.rules.finding import Rule
from hardwon.store.workspace import Workspace
from hardwon.sync.run import open_workspace


def ask_about(
    root: str, drafter: Drafter, rules: Sequence[Rule], tell: Tell, progress: Callable[[int, int], None]
) -> None:
    """Stops at the first batch that fails or gets no answer, since the next would cost as much."""
    for start in range(0, len(rules), drafter.batch_size):
        progress(start, len(rules))
        workspace = open_workspace(root)
        batch = _still_waiting(workspace, rules[start : start + drafter.batch_size])
        if not batch:
            continue
        guards = guards_by_rule(workspace)
        last_words = drafter.draft(workspace, batch, brief_for_rules(batch, drafter.way, guards), tell)
        # Silence is an answer only about a rule that has a guard already.
        drafted = [rule.key for rule in batch if rule.key in guards]
        if len(drafted) < len(batch) and _still_waiting(open_workspace(root), batch) == batch:
            said = f' It ended with: "{shorten(redact(last_words), 200)}"' if last_words else ""
            raise HardwonError(
                f"{drafter.title} gave no usable draft in JSON for {counted(len(batch), 'rule')}.{said}",
                "Try another model or agent.",
            )
        note_seen(workspace, drafted)
    progress(len(rules), len(rules))


def _still_waiting(workspace: Workspace, rules: Sequence[Rule]) -> list[Rule]:
    keys = {rule.key for rule in waiting_rules(workspace)}
    return [rule for rule in rules if rule.key in keys]
