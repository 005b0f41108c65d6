from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

from hardwon import __version__
from hardwon.core.errors import GitError, HardwonError, NotFoundError, StoreError
from hardwon.core.text import shorten
from hardwon.library.ask import ask
from hardwon.library.page_header import Header
from hardwon.library.pages import MARKDOWN, MAX_BYTES, page_paths, read_library
from hardwon.library.review import review_page
from hardwon.system import files
from hardwon.system.git import run as git
from hardwon.web.local.place import Local
from hardwon.web.pages.library import LibraryData


class Data(Local, LibraryData):
    def library(self) -> dict[str, Any]:
        pages, problems = self._described(page_paths(self.workspace))
        folders = self.workspace.index.settings["library.folders"]
        return {"folders": folders, "pages": pages, "warnings": problems}

    def page(self, path: str, *, citations: bool) -> dict[str, Any]:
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
        text = files.read_text(os.path.join(self.workspace.layout.root, path), MAX_BYTES)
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
        if not seen:
            raise HardwonError("The review names no revision.", "Open the page, and review it there.")
        review_page(self.workspace, self.actor, path, owner=owner, seen=seen)

    def ask(self, question: str) -> dict[str, Any]:
        return ask(self.workspace, question).to_json()

    def _described(self, paths: list[str]) -> tuple[list[dict[str, Any]], list[str]]:
        """A page costs a parse and git's log, so its facts are kept in a derived file while they hold."""
        layout = self.workspace.layout
        file = os.path.join(layout.local, "library.json")
        last = files.read_state(file)
        head = git.ask(layout.root, "rev-parse", "--verify", "--quiet", "HEAD")
        now = {"format": f"2/{__version__}", "head": head, "hour": files.now()[:13]}
        kept = _still_true(layout.root, last, now)
        stamps = {path: files.stamp(os.path.join(layout.root, path)) for path in paths}
        problems: list[str] = []
        if changed := {path for path in paths if kept.get(path, {}).get("stamp") != stamps[path]}:
            read = read_library(self.workspace, sorted(changed), citations=False)
            problems = read.problems
            kept = {path: it for path, it in kept.items() if path not in changed}
            kept |= {it.path: it.to_json() | {"stamp": stamps[it.path]} for it in read.pages}
        if (state := now | {"pages": kept}) != last:
            with suppress(OSError):  # Reads work where .git is read-only.
                files.write_state(file, state)
        return [kept[path] for path in paths if path in kept], problems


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
