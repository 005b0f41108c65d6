"""Takes a drafter's answers. Whoever drafted it, a guard is only proposed, and only warns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten
from hardwon.learn.rules.finding import Rule, find_rules
from hardwon.learn.rules.states import decline_all
from hardwon.lessons.authoring import checked
from hardwon.lessons.exchange.json_lines import Incoming, apply_import, plan_import
from hardwon.store.index.entries import shelved_entries
from hardwon.store.workspace import Workspace


@dataclass(slots=True)
class Proposed:
    ids: list[str] = field(default_factory=list)  # Of the new lessons.
    known: int = 0  # Drafts that were here already.
    lessons: dict[int, str] = field(default_factory=dict)  # The id, new or not, by the draft's index.
    declined: dict[str, str] = field(default_factory=dict)  # Reasons, by the rule's key.
    problems: dict[int, str] = field(default_factory=dict)  # Why a draft was left out, by its index.


def propose_drafts(workspace: Workspace, actor: Actor, drafts: Sequence[Mapping[str, object]]) -> Proposed:
    """A draft is `rule` with `guard`, or with `declined`. `text` and `paths` default to the rule's own.

    A draft that is wrong costs only itself.
    """
    rules = {rule.key: rule for rule in find_rules(workspace)}
    proposed = Proposed()
    incoming = []
    versions: dict[int, str] = {}
    for index, draft in enumerate(drafts):
        try:
            rule = _rule_of(draft, rules)
            if draft.get("declined") and not draft.get("guard"):
                proposed.declined[rule.key] = str(draft["declined"])
            else:
                fields = _lesson_fields(rule, draft)
                lesson, _ = checked(fields, "draft")
                versions[index] = lesson.version
                incoming.append(Incoming(f"Draft {index + 1}", fields))
        except HardwonError as error:
            proposed.problems[index] = str(error)
    decline_all(workspace, proposed.declined)
    plan = plan_import(workspace, actor, incoming)
    proposed.known = plan.known
    if plan.new:
        proposed.ids = apply_import(workspace, plan)
    ids = {entry.lesson.version: entry.lesson.id for entry in shelved_entries(workspace.index)}
    proposed.lessons = {index: ids[version] for index, version in versions.items() if version in ids}
    return proposed


def _lesson_fields(rule: Rule, draft: Mapping[str, object]) -> dict[str, object]:
    """Other keys are dropped: a drafter cannot pin or require."""
    guard = draft.get("guard")
    if not isinstance(guard, dict):
        raise HardwonError("The draft has no guard.", "Give it `guard`, or `declined` with the reason.")
    if guard.get("test"):
        raise HardwonError("A drafted guard runs nothing, so it cannot be a test.", "Use a `run` guard.")
    paths = draft.get("paths")
    return {
        "text": draft.get("text") or rule.text,
        "paths": list(rule.paths) if paths is None else paths,
        "guard": guard | {"mode": "warn"},
        "rule": rule.key,
    }


def _rule_of(draft: Mapping[str, object], rules: Mapping[str, Rule]) -> Rule:
    key = str(draft.get("rule") or "")
    if key not in rules:
        raise HardwonError(
            f"No rule has the key `{shorten(key, 40)}`.", "Give as `rule` a key from a fresh brief."
        )
    return rules[key]
