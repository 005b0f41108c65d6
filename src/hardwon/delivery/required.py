"""What keeps required items whole: they must fit the budget, and nothing may switch one off."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.core.entry import Entry
from hardwon.core.errors import NextAction, RefusedError
from hardwon.core.item import Item
from hardwon.core.lesson import Lesson
from hardwon.core.review import Decision
from hardwon.delivery.manifest import budget_for, closest_by_name
from hardwon.store.index.builder import item_of
from hardwon.store.workspace import Workspace


def check_decision(
    workspace: Workspace, decision: Decision, lessons: Sequence[Lesson], leaving: Sequence[str] = ()
) -> None:
    """`lessons` are the contents that the reviews would cover. The ids in `leaving` expire with them."""
    decided = [item_of(Entry(lesson, "admitted")) for lesson in lessons]
    ids = {item.id for item in decided} | set(leaving)
    before = workspace.index.required_items()
    after = [item for item in before if item.id not in ids] + [item for item in decided if item.required]
    for item in decided:
        rival = closest_by_name([*after, item], item.workflow).get(
            (item.kind == "skill", item.name or ""), item
        )
        if rival.required and (decision == "off" or (decision == "admit" and item.is_switch)):
            if rival is item or item.is_switch:
                raise RefusedError(
                    f"{_named(rival)} is required in the {rival.scope} scope, so it cannot be switched off.",
                    NextAction(
                        f"To change that, run `hardwon update {rival.id} --not-required` and admit the revision.",
                        page="Edit it so that it is not required, and admit the revision.",
                    ),
                )
        elif decision == "admit" and item.required and rival is not item:
            raise RefusedError(
                f"{_named(rival)} is already required in the {rival.scope} scope, and nothing overrides it.",
                f"Give {item.id} another name.",
            )
    if decision != "admit" or not any(item.required for item in decided):
        return
    budget = int(workspace.index.settings["deliver.max_chars"])
    for workflow in _workflows(after):
        # A revision that makes an overfull set smaller is a step in the right direction.
        needed = _needed(after, workflow)
        if needed > budget and needed > _needed(before, workflow):
            raise RefusedError(f"With this, {_too_much(needed, budget, workflow)}", _REMEDY)


def overflow(required: Sequence[Item], budget: int) -> list[str]:
    """A merge or a lower budget can still leave too little room. Says so."""
    for workflow in _workflows(required) if required else ():
        if (needed := _needed(required, workflow)) > budget:
            return [f"Not all that is required can be told: {_too_much(needed, budget, workflow)} {_REMEDY}"]
    return []


_REMEDY = "Shorten one, or make one not required."


def _workflows(required: Sequence[Item]) -> list[str | None]:
    return [None, *sorted({item.workflow for item in required if item.workflow})]


def _needed(required: Sequence[Item], workflow: str | None) -> int:
    winners = closest_by_name(required, workflow).values()
    unnamed = (item for item in required if not item.name and item.workflow in (None, workflow))
    return budget_for([*winners, *unnamed])


def _too_much(needed: int, budget: int, workflow: str | None) -> str:
    whose = f" of the workflow `{workflow}`" if workflow else ""
    return (
        f"the required items{whose} no longer fit. They need {needed:,} characters, "
        f"and the budget is {budget:,} (deliver.max_chars)."
    )


def _named(item: Item) -> str:
    return f"`{item.name}`" if item.name else item.id
