"""Library: the repository's documents by kind, a reader that records reviews, and Ask."""

from __future__ import annotations

import os
import posixpath
from collections import Counter
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response

from hardwon import __version__
from hardwon.core.errors import GitError, HardwonError, NotFoundError, StoreError
from hardwon.core.text import shorten
from hardwon.library.ask import ask
from hardwon.library.page_header import Header
from hardwon.library.pages import MARKDOWN, MAX_BYTES, page_paths, read_library
from hardwon.library.review import review_page
from hardwon.system import files
from hardwon.system.git import run as git
from hardwon.web import render
from hardwon.web.forms import PageNumber, Posted, paged
from hardwon.web.markdown import document
from hardwon.web.permissions import changes
from hardwon.web.place import Area, Here, opened

router = APIRouter()

NO_KIND = "no kind"
STATES = ("reviewed", "stale", "unreviewed", "proposal")


class LibraryArea(Area):
    """Reads the library's pages, and records their reviews."""

    def library(self) -> dict[str, Any]:
        """`folders`, `warnings` and `pages`, as `library --json` has them, but for broken citations."""
        pages, problems = self._described(page_paths(self.workspace))
        folders = self.workspace.index.settings["library.folders"]
        return {"folders": folders, "pages": pages, "warnings": problems}

    def page(self, path: str, *, citations: bool) -> dict[str, Any]:
        """One of them, with `text`, `front_matter`, `body`, `is_markdown`, and the `library`'s paths."""
        paths = page_paths(self.workspace)
        if path not in paths:
            raise NotFoundError(
                f"`{shorten(path, 200)}` is no page of the library.", "Choose one under Library."
            )
        if citations:
            found = read_library(self.workspace, [path]).to_json()
            pages, problems = found["pages"], found["warnings"]
        else:
            pages, problems = self._described([path])
        if not pages:
            raise StoreError(" ".join(problems), "")
        text = files.read_document(os.path.join(self.workspace.layout.root, path), MAX_BYTES)
        header = Header(text)
        return {
            **pages[0],
            "revision": header.revision(),  # Of the very text that is shown.
            "text": text,
            "library": paths,
            "front_matter": "".join(header.lines[header.start : header.end]).rstrip(),
            "body": "".join(header.lines[header.body_start :]),
            "is_markdown": path.lower().endswith(MARKDOWN),
        }

    def review(self, path: str, *, seen: str, owner: str) -> None:
        """`seen` is the revision that the person read."""
        if not seen:
            raise HardwonError("The review names no revision.", "Open the page, and review it there.")
        review_page(self.workspace, self.actor, path, owner=owner, seen=seen)

    def ask(self, question: str) -> dict[str, Any]:
        """As `ask --json`."""
        return ask(self.workspace, question).to_json()

    def _described(self, paths: list[str]) -> tuple[list[dict[str, Any]], list[str]]:
        """A page costs a parse and git's log, so its facts are cached in a derived file while they hold."""
        layout = self.workspace.layout
        file = os.path.join(layout.local, "library.json")
        last = files.read_state(file)
        head = git.ask(layout.root, "rev-parse", "--verify", "--quiet", "HEAD")
        now = {"format": f"2/{__version__}", "head": head, "hour": files.now()[:13]}
        cached = _still_true(layout.root, last, now)
        stamps = {path: files.stamp(os.path.join(layout.root, path)) for path in paths}
        problems: list[str] = []
        if changed := {path for path in paths if cached.get(path, {}).get("stamp") != stamps[path]}:
            read = read_library(self.workspace, sorted(changed), citations=False)
            problems = read.problems
            cached = {path: it for path, it in cached.items() if path not in changed}
            cached |= {it.path: it.to_json() | {"stamp": stamps[it.path]} for it in read.pages}
        if (state := now | {"pages": cached}) != last:
            with suppress(OSError):  # Reads work where .git is read-only.
                files.write_state(file, state)
        return [cached[path] for path in paths if path in cached], problems


def _still_true(root: str, last: dict[str, Any], now: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """With no edit, a page's facts change when it is committed, and its review goes stale with time."""
    if last.get("format") != now["format"]:
        return {}
    committed: set[str] = set()
    if last["head"] != now["head"]:
        try:
            heads = (str(last["head"]), str(now["head"]))
            committed.update(
                git.split_paths(git.git(root, "diff-tree", "-r", "-z", "--name-only", *heads, "--"))
            )
        except GitError:  # One of them is no commit.
            return {}
    return {
        path: it
        for path, it in last["pages"].items()
        if path not in committed and (it["state"] != "reviewed" or last["hour"] == now["hour"])
    }


ThisArea = Annotated[LibraryArea, opened(LibraryArea)]


@router.get("/library")
def library(
    request: Request, area: ThisArea, kind: str = "", state: str = "", q: str = "", number: PageNumber = 1
) -> Response:
    found = area.library()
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
def reader(
    request: Request, area: ThisArea, path: str, source: bool = False, check: bool = False
) -> Response:
    page = area.page(path, citations=check)

    def page_for(link: str) -> str | None:
        named = posixpath.join(posixpath.dirname(path), unquote(link))
        target = posixpath.normpath(named).lstrip("/")
        return render.url("/library/page", path=target) if target in page["library"] else None

    as_source = source or not page["is_markdown"]
    body = None if as_source else document(page["body"], page_for)
    return render.page(request, "library/page.html", page=page, as_source=as_source, body=body)


@router.post("/library/review", dependencies=[changes("review")])
def review(request: Request, place: Here, area: ThisArea, form: Posted) -> Response:
    path = form.raw("path")
    area.review(path, seen=form.text("seen"), owner=form.text("owner"))
    then = "It stays until the repository changes this page." if place.team else "Commit it to share it."
    note = f"Your review is in the page's front matter. {then}"
    return render.done(request, render.url("/library/page", path=path), note)


@router.get("/library/ask")
def show_answer(request: Request, area: ThisArea, q: str = "") -> Response:
    return render.page(request, "library/ask.html", answer=area.ask(q) if q.strip() else None)
