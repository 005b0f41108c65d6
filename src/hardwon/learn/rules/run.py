"""`learn --rules` with no model: the built-in drafter's turn at every open rule."""

from __future__ import annotations

from dataclasses import dataclass, field

from hardwon.core.actor import Actor
from hardwon.core.guard import Guard
from hardwon.learn.rules.drafter import Draft, Drafter
from hardwon.learn.rules.joining import joined
from hardwon.learn.rules.proposing import propose_drafts
from hardwon.learn.rules.states import RuleState, rule_states
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace


@dataclass(slots=True)
class RulesLearned:
    states: list[RuleState]  # Afterwards.
    ids: list[str] = field(default_factory=list)
    drafts: dict[str, list[Draft]] = field(default_factory=dict)  # The new ones, by the rule's key.
    declined: dict[str, str] = field(default_factory=dict)  # The built-in drafter's reasons, likewise.

    def to_json(self) -> dict[str, object]:
        rules = [
            {
                "key": each.rule.key,
                "source_path": each.rule.source_path,
                "line": each.rule.line,
                "text": each.rule.text,
                "paths": list(each.rule.paths),
                "state": each.state,
                "id": each.ids[0] if each.ids else None,
                "declined": each.declined or self.declined.get(each.rule.key),
                "drafts": [draft.to_json() for draft in self.drafts.get(each.rule.key, ())],
            }
            for each in self.states
        ]
        return {"ids": self.ids, "rules": rules}


def learn_rules(workspace: Workspace, actor: Actor, *, dry_run: bool = False) -> RulesLearned:
    learned = RulesLearned(rule_states(workspace))
    drafter = Drafter(workspace.layout.root)
    # Two rules may say the same in other words, and a rejected guard must not come back through the second.
    taken: list[tuple[Guard, tuple[str, ...]]] = [
        (entry.lesson.guard, entry.lesson.paths)
        for entry in shelved_entries(workspace.index)
        if entry.lesson.guard
    ]
    for rule in (each.rule for each in learned.states if each.state == "open"):
        answer = drafter.draft(rule)
        for draft in answer.drafts:
            if not any(draft.is_covered_by(guard, paths) for guard, paths in taken):
                learned.drafts.setdefault(rule.key, []).append(draft)
                taken.append((draft.guard, draft.paths))
        if rule.key in learned.drafts:
            learned.drafts[rule.key] = joined(learned.drafts[rule.key])
        else:
            learned.declined[rule.key] = answer.declined or "Another lesson has the same guard."
    if learned.drafts and not dry_run:
        lines = [draft.to_json() for drafts in learned.drafts.values() for draft in drafts]
        learned.ids = propose_drafts(workspace, actor, lines).ids
        learned.states = rule_states(workspace)
    return learned
