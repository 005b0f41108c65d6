"""Library: the repository's documents by kind, a reader that records reviews, and Ask."""

from __future__ import annotations

import posixpath
from collections import Counter
from typing import Annotated, Any, Protocol
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response

from hardwon.web import render
from hardwon.web.forms import PageNumber, Posted, paged
from hardwon.web.markdown import document
from hardwon.web.place import Here, area

router = APIRouter()

NO_KIND = "no kind"
STATES = ("reviewed", "stale", "unreviewed", "proposal")


class LibraryData(Protocol):
    def library(self) -> dict[str, Any]:
        """`folders`, `warnings` and `pages`, as `library --json` has them, but for broken citations."""

    def page(self, path: str, *, citations: bool) -> dict[str, Any]:
        """One of them, with `text`, `front_matter`, `body`, `is_markdown`, and the `library`'s paths."""

    def review(self, path: str, *, seen: str, owner: str) -> None:
        """`seen` is the revision that the person read."""

    def ask(self, question: str) -> dict[str, Any]:
        """As `ask --json`."""


Data = Annotated[LibraryData, area("library")]


@router.get("/library")
def library(
    request: Request, data: Data, kind: str = "", state: str = "", q: str = "", number: PageNumber = 1
) -> Response:
    found = data.library()
    pages = sorted(found["pages"], key=lambda it: (not it["kind"], it["kind"] or "", it["path"]))
    words = q.casefold().split()
    wanted = [
        it
        for it in pages
        if kind in ("", it["kind"] or NO_KIND)
        and state in ("", it["state"])
        and all(word in f"{it['title']} {it['path']} {it['owner'] or ''}".casefold() for word in words)
    ]
    return render.page(
        request,
        "library/index.html",
        library=found,
        kinds=Counter(it["kind"] or NO_KIND for it in pages),
        states=STATES,
        pages=paged(wanted, number),
    )


@router.get("/library/page")
def reader(request: Request, data: Data, path: str, source: bool = False, check: bool = False) -> Response:
    page = data.page(path, citations=check)

    def page_for(link: str) -> str | None:
        named = posixpath.join(posixpath.dirname(path), unquote(link))
        target = posixpath.normpath(named).lstrip("/")
        return render.url("/library/page", path=target) if target in page["library"] else None

    as_source = source or not page["is_markdown"]
    body = None if as_source else document(page["body"], page_for)
    return render.page(request, "library/page.html", page=page, as_source=as_source, body=body)


@router.post("/library/review")
def review(request: Request, place: Here, data: Data, form: Posted) -> Response:
    path = form.raw("path")
    data.review(path, seen=form.text("seen"), owner=form.text("owner"))
    then = "It stays until the repository changes this page." if place.team else "Commit it to share it."
    note = f"Your review is in the page's front matter. {then}"
    return render.done(request, render.url("/library/page", path=path), note)


@router.get("/library/ask")
def ask(request: Request, data: Data, q: str = "") -> Response:
    return render.page(request, "library/ask.html", answer=data.ask(q) if q.strip() else None)
