"""Which rules wait for a model. None is asked about twice while its words stay the same."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection

from hardwon.core.guard import Guard
from hardwon.learn.rules.drafter import Drafter
from hardwon.learn.rules.finding import Rule
from hardwon.learn.rules.states import declined_rules, rule_states
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.locks import Locked


def waiting_rules(workspace: Workspace) -> list[Rule]:
    """Those that are open, and those with only the built-in drafter's guards, which may cover just a part."""
    seen = {*files.read_state(_seen_path(workspace)), *declined_rules(workspace)}
    guards = guards_by_rule(workspace)
    built_in = Drafter(workspace.layout.root)

    def has_only_built_in_guards(rule: Rule) -> bool:
        patterns = {draft.guard.pattern for draft in built_in.draft(rule).drafts}
        return all(guard.pattern in patterns for guard in guards.get(rule.key, ()))

    waiting = []
    for each in rule_states(workspace):
        is_unseen_draft = each.state in ("proposed", "enforced") and each.rule.key not in seen
        if each.state == "open" or (is_unseen_draft and has_only_built_in_guards(each.rule)):
            waiting.append(each.rule)
    return waiting


def guards_by_rule(workspace: Workspace) -> dict[str, list[Guard]]:
    guards = defaultdict(list)
    for entry in shelved_entries(workspace.index):
        key = entry.lesson.note("rule")
        if key and entry.lesson.guard:
            guards[key].append(entry.lesson.guard)
    return dict(guards)


def note_seen(workspace: Workspace, keys: Collection[str]) -> None:
    """A model that has nothing to add to a rule's guards leaves no other trace."""
    if not keys:
        return
    path = _seen_path(workspace)
    with Locked(f"{path}.lock"):
        files.write_state(path, files.read_state(path) | dict.fromkeys(keys, True))


def _seen_path(workspace: Workspace) -> str:
    return os.path.join(workspace.layout.shared, "rules-seen-by-a-model.json")
