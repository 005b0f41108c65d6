"""What every page asks for while it is open."""

from __future__ import annotations

from fastapi import APIRouter

from hardwon.web.place import Here

router = APIRouter()


@router.get("/waiting")
def waiting(place: Here) -> dict[str, int]:
    return {"waiting": place.waiting()}
