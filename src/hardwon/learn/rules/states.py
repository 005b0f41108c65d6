"""What has become of each rule. It follows from the lessons that are tied to it, and from models' refusals."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from hardwon.core.entry import Entry
from hardwon.core.lesson import Status
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten, well_formed
from hardwon.learn.rules.keys import rule_keys
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.locks import Locked

if TYPE_CHECKING:
    from hardwon.learn.rules.finding import Rule

State = Literal[
    "enforced",  # A guard that was drafted from it is admitted.
    "proposed",  # A draft waits for a person.
    "rejected",  # A person rejected its drafts, or ended them.
    "declined",  # A model said that no guard can check it.
    "open",  # Not yet drafted. What the built-in drafter declines stays open, for a model.
]

_LONGEST_REASON = 300
# The first that a draft has decides.
_STATE_BY_STATUS: dict[Status, State] = {
    "admitted": "enforced",
    "proposed": "proposed",
    "rejected": "rejected",
    "expired": "rejected",
}


@dataclass(frozen=True, slots=True)
class RuleState:
    rule: Rule
    state: State
    ids: tuple[str, ...] = ()  # Of the lessons that put it in that state.
    declined: str | None = None  # The model's reason.


def rule_states(workspace: Workspace) -> list[RuleState]:
    """In the order of `find_rules`. A drafter is asked only about those that are `open`."""
    from hardwon.learn.rules.finding import find_rules  # Counting needs no Markdown parser.

    drafts = _drafts_by_rule(workspace)
    reasons = declined_rules(workspace)
    found = []
    for rule in find_rules(workspace):
        state = _state(drafts[rule.key], is_declined=rule.key in reasons)
        ids = tuple(it.lesson.id for it in drafts[rule.key] if _STATE_BY_STATUS.get(it.status) == state)
        found.append(RuleState(rule, state, ids, str(reasons[rule.key]) if state == "declined" else None))
    return found


def count_states(workspace: Workspace) -> Counter[State]:
    """Of `rule_states`, and much quicker."""
    keys = rule_keys(workspace)
    if not keys:
        return Counter()
    drafts = _drafts_by_rule(workspace)
    reasons = declined_rules(workspace)
    return Counter(_state(drafts[key], is_declined=key in reasons) for key in keys)


def declined_rules(workspace: Workspace) -> Mapping[str, object]:
    """Models' reasons, by the rule's key. Such a rule may have a draft as well."""
    return files.read_state(_declined_path(workspace))


def decline(workspace: Workspace, key: str, reason: str) -> None:
    """Remember a model's answer, so that nobody is asked again while the rule is unchanged."""
    decline_all(workspace, {key: reason})


def decline_all(workspace: Workspace, reasons: Mapping[str, str]) -> int:
    """Returns how many were not on record with that reason."""
    if not reasons:
        return 0
    path = _declined_path(workspace)
    kept = {key: shorten(redact(well_formed(reason)), _LONGEST_REASON) for key, reason in reasons.items()}
    with Locked(f"{path}.lock"):
        before = files.read_state(path)
        files.write_state(path, before | kept, durable=True)
    return sum(before.get(key) != reason for key, reason in kept.items())


def _drafts_by_rule(workspace: Workspace) -> defaultdict[str | None, list[Entry]]:
    drafts: defaultdict[str | None, list[Entry]] = defaultdict(list)
    for entry in shelved_entries(workspace.index):
        if entry.lesson.guard:
            drafts[entry.lesson.note("rule")].append(entry)
    return drafts


def _state(drafts: list[Entry], *, is_declined: bool) -> State:
    for status, state in _STATE_BY_STATUS.items():
        if any(entry.status == status for entry in drafts):
            return state
    return "declined" if is_declined else "open"


def _declined_path(workspace: Workspace) -> str:
    return os.path.join(workspace.layout.shared, "declined-rules.json")
