"""A clone may run its own commands only after a person on this device has read them."""

from __future__ import annotations

from hardwon.core.actor import Actor
from hardwon.core.errors import NextAction, RefusedError
from hardwon.core.text import digest
from hardwon.gate.person import pass_gate
from hardwon.guards import test_guards
from hardwon.guards.active import guards_in_force
from hardwon.playbooks.profile.recipe_storage import current_recipe
from hardwon.store.trust import is_trusted, set_trusted, trusts_anything
from hardwon.store.workspace import Workspace


def commands_to_trust(workspace: Workspace) -> dict[str, bool]:
    """Each thing that would run, and whether it is trusted as it stands."""
    listed = test_guards.to_trust(workspace.index, guards_in_force(workspace.index))
    recipe = current_recipe(workspace.layout)
    listed += [recipe.to_trust] if recipe and recipe.commands else []
    return {what: is_trusted(workspace.layout, what) for what in listed}


def summed(commands: dict[str, bool]) -> str:
    return digest("\n".join(commands))


def trust(workspace: Workspace, actor: Actor, *, seen: str) -> list[str]:
    """`seen` is the sum of the commands that the person read. Returns those that were not trusted before."""
    commands = commands_to_trust(workspace)
    pass_gate(workspace.layout, actor, "trust", [seen], reason="; ".join(commands))
    if summed(commands) != seen:
        raise RefusedError(
            "The commands have changed since they were shown.",
            NextAction("Run `hardwon trust` again.", page="Reload the page, and read them again."),
        )
    set_trusted(workspace.layout, commands)
    return [what for what, was_trusted in commands.items() if not was_trusted]


def revoke(workspace: Workspace, actor: Actor) -> bool:
    """Returns whether anything was trusted."""
    pass_gate(workspace.layout, actor, "trust --revoke", [])
    was_trusted = trusts_anything(workspace.layout)
    set_trusted(workspace.layout, [])
    return was_trusted
