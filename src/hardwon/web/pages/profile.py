"""Profile: what a scan detected, protected paths, and the recipe with its versions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from difflib import unified_diff
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response

from hardwon.core.errors import NotFoundError, RefusedError
from hardwon.playbooks.profile import overview as profile
from hardwon.playbooks.profile import protection, recipe, trust
from hardwon.playbooks.profile.recipe_storage import current_recipe, recipe_versions
from hardwon.web import render
from hardwon.web.forms import PageNumber, Posted, paged
from hardwon.web.permissions import changes
from hardwon.web.place import Area, Here, opened

router = APIRouter()


class ProfileArea(Area):
    """Reads and changes the profile, the protected paths and the recipe."""

    def profile(self) -> dict[str, Any]:
        """As `profile show --json`."""
        return profile.profile(self.workspace).to_json()

    def scan(self) -> None:
        profile.scan(self.workspace, self.actor)

    def protect(self, globs: Sequence[str]) -> list[str]:
        """Returns those that were not protected before."""
        return protection.protect(self.workspace, self.actor, globs)

    def unprotect(self, glob: str) -> list[str]:
        return protection.unprotect(self.workspace, self.actor, [glob])

    def recipes(self) -> list[dict[str, Any]]:
        """Oldest first."""
        return [each.to_json() for each in recipe_versions(self.workspace.layout)]

    def save_recipe(self, text: str, *, over: str) -> dict[str, Any]:
        """`over` is the id of the version that was in force when the editor opened."""
        last = current_recipe(self.workspace.layout)
        if last and last.id != over:
            raise RefusedError(
                f"The recipe has changed since you opened it: {last.by} saved version {last.number}.",
                "Copy your text, reload the page, and make the change again.",
            )
        return recipe.save_recipe(self.workspace, self.actor, text).to_json()

    def to_trust(self) -> dict[str, Any]:
        """`commands`: whether each is trusted. `seen`: their sum."""
        commands = trust.commands_to_trust(self.workspace)
        return {"commands": commands, "seen": trust.summed(commands)}

    def trust(self, seen: str) -> list[str]:
        """Returns the commands that were not trusted before."""
        return trust.trust(self.workspace, self.actor, seen=seen)


ThisArea = Annotated[ProfileArea, opened(ProfileArea)]


@router.get("/profile")
def show_profile(request: Request, area: ThisArea) -> Response:
    return render.page(request, "profile/index.html", profile=area.profile())


@router.post("/profile/scan", dependencies=[changes("admin")])
def scan(request: Request, area: ThisArea) -> Response:
    area.scan()
    return render.done(request, "/profile", "Scanned.")


@router.post("/profile/protect", dependencies=[changes("admin")])
def protect(request: Request, place: Here, area: ThisArea, form: Posted) -> Response:
    added = area.protect([form.text("glob")])
    if not added:
        return render.done(request, "/profile", "That is already in the list. Nothing changed.")
    return render.done(request, "/profile", f"Added `{added[0]}`.{_how_to_share(place)}")


@router.post("/profile/unprotect", dependencies=[changes("admin")])
def unprotect(request: Request, place: Here, area: ThisArea, form: Posted) -> Response:
    [removed] = area.unprotect(form.raw("glob"))
    return render.done(request, "/profile", f"Removed `{removed}`.{_how_to_share(place)}")


def _how_to_share(place: Here) -> str:
    return "" if place.team else " Commit `.hardwon/config.toml` to share it."


@router.get("/profile/recipe")
def show_recipe(
    request: Request, area: ThisArea, version: int | None = None, number: PageNumber = 1
) -> Response:
    versions = area.recipes()
    if version is not None and not 1 <= version <= len(versions):
        raise NotFoundError(f"The recipe has no version {version}.", "Choose one under Profile, Recipe.")
    shown = versions[(version or 0) - 1] if versions else None
    return render.page(
        request,
        "profile/recipe.html",
        shown=shown,
        in_force=versions[-1] if versions else None,
        versions=paged(versions[::-1], number),
        change=_change(versions[shown["number"] - 2], shown) if shown and shown["number"] > 1 else [],
        trust=area.to_trust(),
    )


@router.post("/profile/recipe", dependencies=[changes("admin")])
def save_recipe(request: Request, area: ThisArea, form: Posted) -> Response:
    saved = area.save_recipe(form.raw("text"), over=form.text("over"))
    is_same = saved["id"] == form.text("over")
    note = (
        "The recipe already says that. Nothing changed." if is_same else f"Saved version {saved['number']}."
    )
    return render.done(request, "/profile/recipe", note)


@router.post("/profile/trust", dependencies=[changes("admin")])
def trust_commands(request: Request, area: ThisArea, form: Posted) -> Response:
    if not area.trust(form.text("seen")):
        return render.done(
            request, "/profile/recipe", "These commands were trusted already. Nothing changed."
        )
    return render.done(request, "/profile/recipe", "These commands may now run on this device.")


def _change(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    lines = list(unified_diff(before["text"].split("\n"), after["text"].split("\n"), lineterm=""))
    return [" …" if line.startswith("@@") else line for line in lines[3:]]
