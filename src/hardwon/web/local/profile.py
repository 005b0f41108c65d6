from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hardwon.core.errors import RefusedError
from hardwon.playbooks.profile import overview as profile
from hardwon.playbooks.profile import protection, recipe, trust
from hardwon.playbooks.profile.recipe_storage import current_recipe, recipe_versions
from hardwon.web.local.place import Local
from hardwon.web.pages.profile import ProfileData


class Data(Local, ProfileData):
    def profile(self) -> dict[str, Any]:
        return profile.profile(self.workspace).to_json()

    def scan(self) -> None:
        profile.scan(self.workspace, self.actor)

    def protect(self, globs: Sequence[str]) -> list[str]:
        return protection.protect(self.workspace, self.actor, globs)

    def unprotect(self, glob: str) -> list[str]:
        return protection.unprotect(self.workspace, self.actor, [glob])

    def recipes(self) -> list[dict[str, Any]]:
        return [each.to_json() for each in recipe_versions(self.workspace.layout)]

    def save_recipe(self, text: str, *, over: str) -> dict[str, Any]:
        last = current_recipe(self.workspace.layout)
        if last and last.id != over:
            raise RefusedError(
                f"The recipe has changed since you opened it: {last.by} saved version {last.number}.",
                "Copy your text, reload the page, and make the change again.",
            )
        return recipe.save_recipe(self.workspace, self.actor, text).to_json()

    def to_trust(self) -> dict[str, Any]:
        commands = trust.commands_to_trust(self.workspace)
        return {"commands": commands, "seen": trust.summed(commands)}

    def trust(self, seen: str) -> list[str]:
        return trust.trust(self.workspace, self.actor, seen=seen)
