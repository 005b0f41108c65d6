"""Profile: what a scan detected, protected paths, and the recipe with its versions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from difflib import unified_diff
from typing import Annotated, Any, Protocol

from fastapi import APIRouter, Request, Response

from hardwon.core.errors import NotFoundError
from hardwon.web import render
from hardwon.web.forms import PageNumber, Posted, paged
from hardwon.web.place import Here, area

router = APIRouter()


class ProfileData(Protocol):
    def profile(self) -> dict[str, Any]:
        """As `profile show --json`."""

    def scan(self) -> None: ...

    def protect(self, globs: Sequence[str]) -> list[str]:
        """Returns those that were not protected before."""

    def unprotect(self, glob: str) -> list[str]: ...

    def recipes(self) -> list[dict[str, Any]]:
        """Oldest first."""

    def save_recipe(self, text: str, *, over: str) -> dict[str, Any]:
        """`over` is the id of the version that was in force when the editor opened."""

    def to_trust(self) -> dict[str, Any]:
        """`commands`: whether each is trusted. `seen`: their sum."""

    def trust(self, seen: str) -> list[str]:
        """Returns the commands that were not trusted before."""


Data = Annotated[ProfileData, area("profile")]


@router.get("/profile")
def profile(request: Request, data: Data) -> Response:
    return render.page(request, "profile/index.html", profile=data.profile())


@router.post("/profile/scan")
def scan(request: Request, data: Data) -> Response:
    data.scan()
    return render.done(request, "/profile", "Scanned.")


@router.post("/profile/protect")
def protect(request: Request, place: Here, data: Data, form: Posted) -> Response:
    added = data.protect([form.text("glob")])
    if not added:
        return render.done(request, "/profile", "That is already in the list. Nothing changed.")
    return render.done(request, "/profile", f"Added `{added[0]}`.{_how_to_share(place)}")


@router.post("/profile/unprotect")
def unprotect(request: Request, place: Here, data: Data, form: Posted) -> Response:
    [removed] = data.unprotect(form.raw("glob"))
    return render.done(request, "/profile", f"Removed `{removed}`.{_how_to_share(place)}")


def _how_to_share(place: Here) -> str:
    return "" if place.team else " Commit `.hardwon/config.toml` to share it."


@router.get("/profile/recipe")
def recipe(request: Request, data: Data, version: int | None = None, number: PageNumber = 1) -> Response:
    versions = data.recipes()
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
        trust=data.to_trust(),
    )


@router.post("/profile/recipe")
def save_recipe(request: Request, data: Data, form: Posted) -> Response:
    saved = data.save_recipe(form.raw("text"), over=form.text("over"))
    is_same = saved["id"] == form.text("over")
    note = (
        "The recipe already says that. Nothing changed." if is_same else f"Saved version {saved['number']}."
    )
    return render.done(request, "/profile/recipe", note)


@router.post("/profile/trust")
def trust(request: Request, data: Data, form: Posted) -> Response:
    if not data.trust(form.text("seen")):
        return render.done(
            request, "/profile/recipe", "These commands were trusted already. Nothing changed."
        )
    return render.done(request, "/profile/recipe", "These commands may now run on this device.")


def _change(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    lines = list(unified_diff(before["text"].split("\n"), after["text"].split("\n"), lineterm=""))
    return [" …" if line.startswith("@@") else line for line in lines[3:]]
