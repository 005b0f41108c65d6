"""The repository's documents, each with its kind, owner and state of review."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from hardwon.core import globs
from hardwon.core.errors import HardwonError
from hardwon.core.paths import applies, fixed_prefix
from hardwon.core.text import shorten
from hardwon.library.page_facts import KINDS, Note, kind_of, listed, notes_in
from hardwon.library.page_header import Header
from hardwon.search.passages import Block, blocks_of
from hardwon.staleness.references.dead import dead_references
from hardwon.store.layout import FOLDER
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.git.facts import last_commit_times
from hardwon.system.git.run import listed_files

MARKDOWN = (".md", ".markdown", ".mdx")
MAX_BYTES = 1024 * 1024
REVIEW_LASTS = timedelta(days=90)
PAGE_ENDINGS = (*MARKDOWN, ".rst", ".adoc")
_VERIFIED_KEYS = ("reviewed_at", "last_verified", "verified", "verified_at", "last_reviewed")


@dataclass(frozen=True, slots=True)
class Page:
    path: str
    title: str
    kind: str | None
    owner: str | None
    state: str  # reviewed, unreviewed, stale or proposal
    reason: str  # For the state, in words.
    reviewed_by: str | None
    reviewed_at: str | None
    revision: str  # The digest that a review of this text would hold.
    verified: str | None  # YYYY-MM-DD.
    verified_from: str | None  # front matter, or last commit
    edited_since_review: bool  # Then no date speaks for the text as it stands.
    sources: list[Note]
    conflicts: list[Note]
    unknowns: list[Note]
    text: str
    blocks: list[Block]
    broken_citations: list[Note] | None = None  # None unless they were looked for.

    def to_json(self) -> dict[str, Any]:
        data = asdict(replace(self, blocks=[]))
        return {name: value for name, value in data.items() if name not in ("text", "blocks")}


@dataclass(frozen=True, slots=True)
class Library:
    folders: list[str]
    pages: list[Page]
    problems: list[str]

    def to_json(self) -> dict[str, Any]:
        counts = Counter(page.kind for page in self.pages)
        return {
            "folders": self.folders,
            "kinds": {kind: counts[kind] for kind in sorted(KINDS)},
            "no_kind": counts[None],
            "pages": [page.to_json() for page in self.pages],
            "warnings": self.problems,
        }


def page_test(folders: Sequence[str]) -> Callable[[str], bool]:
    """Whether a path is a page, given the setting `library.folders`."""
    wanted = globs.expand(folders)
    return lambda path: (
        bool(folders)
        and path.lower().endswith(PAGE_ENDINGS)
        and applies(wanted, path)
        and not path.startswith(f"{FOLDER}/")
    )


def page_paths(workspace: Workspace) -> list[str]:
    layout = workspace.layout
    paths = filter(page_test(workspace.index.settings["library.folders"]), set(listed_files(layout.root)))
    # A link may lead out of the repository, and one that does not is a page twice.
    return sorted(
        path
        for path in paths
        if os.path.realpath(file := os.path.normpath(os.path.join(layout.root, path))) == file
        and os.path.isfile(file)
    )


def read_library(
    workspace: Workspace, paths: Sequence[str] | None = None, *, citations: bool = True
) -> Library:
    """All pages, or those of `page_paths` that are given. Git is called a fixed number of times."""
    root, folders = workspace.layout.root, workspace.index.settings["library.folders"]
    paths = page_paths(workspace) if paths is None else paths
    prefixes = {fixed_prefix(glob) for glob in globs.expand(folders) if glob[0] != "!"}
    in_clone = (
        workspace.layout.parts.source_tree is not None
    )  # With the commits, and the files that are cited.
    specs = [f":(literal){each or '.'}" for each in prefixes]
    committed = last_commit_times(root, *specs) if paths and in_clone else {}
    pages, problems = [], []
    for path in paths:
        try:
            text = files.read_document(os.path.join(root, path), MAX_BYTES)
            pages.append(_page(path, text, committed.get(path), is_new=in_clone and path not in committed))
        except (HardwonError, OSError) as error:
            problems.append(f"{path} was left out: {getattr(error, 'strerror', None) or error}")
    if citations and pages and in_clone:
        broken: dict[str, list[Note]] = {page.path: [] for page in pages}
        for dead in dead_references(root, {page.path: page.text for page in pages}):
            broken[dead.source_path].append(Note(dead.line, dead.message))
        pages = [replace(page, broken_citations=broken[page.path]) for page in pages]
    return Library(folders, pages, problems)


def pages_naming(workspace: Workspace, id: str) -> list[dict[str, Any]]:
    """Each page that holds an id, or its first eight characters or more: `path`, `line`, `title`, `state`."""
    word = re.compile(rf"\b{re.escape(id[:8])}\w*")
    likely = [path for path in page_paths(workspace) if _holds(workspace, path, id[:8])]  # Parsing is slow.
    found = []
    for page in read_library(workspace, likely, citations=False).pages:
        if named := next((each for each in word.finditer(page.text) if id.startswith(each[0])), None):
            line = page.text.count("\n", 0, named.start()) + 1
            found.append({"path": page.path, "line": line, "title": page.title, "state": page.state})
    return found


def _holds(workspace: Workspace, path: str, text: str) -> bool:
    try:
        return text in files.read_document(os.path.join(workspace.layout.root, path), MAX_BYTES)
    except (HardwonError, OSError):
        return False


def _page(path: str, text: str, committed: int | None, *, is_new: bool) -> Page:
    header = Header(text)
    values, revision = header.values(), header.revision()
    blocks = blocks_of("".join(header.lines[header.body_start :]), header.body_start + 1)

    def said(*keys: str) -> str | None:
        return next(
            (shorten(", ".join(words), 200) for key in keys if (words := listed(values.get(key)))), None
        )

    title = said("title") or next((it.title for it in blocks if it.title), posixpath.basename(path))
    dates = [moment for key in _VERIFIED_KEYS if (moment := _moment(said(key)))]
    is_edited = said("reviewed_revision") not in (None, revision)
    verified, verified_from = (None, None) if is_edited else _verified(dates, committed)
    by, at = said("reviewed_by"), _moment(said("reviewed_at"))
    state, reason = _state(path, not is_new, by, at, said("reviewed_revision") == revision)
    notes = notes_in(values, blocks)
    return Page(
        path=path,
        title=title,
        kind=kind_of(path, title, values),
        owner=said("owner", "owners"),
        state=state,
        reason=reason,
        reviewed_by=by,
        reviewed_at=said("reviewed_at"),
        revision=revision,
        verified=verified,
        verified_from=verified_from,
        edited_since_review=is_edited,
        sources=notes["sources"],
        conflicts=notes["conflicts"],
        unknowns=notes["unknowns"],
        text=text,
        blocks=blocks,
    )


def _verified(stated: list[datetime], committed: int | None) -> tuple[str | None, str | None]:
    """The day, and where it is from."""
    if stated:
        return max(stated).date().isoformat(), "front matter"
    if committed is not None:
        return datetime.fromtimestamp(committed, UTC).date().isoformat(), "last commit"
    return None, None


def _state(path: str, committed: bool, by: str | None, at: datetime | None, same: bool) -> tuple[str, str]:
    if "proposed" in path.split("/")[:-1]:
        return "proposal", "under proposed/"
    if not committed:
        return "proposal", "never committed"
    if not (by and at):
        return "unreviewed", "never reviewed"
    review = f"by {by} on {at.date()}"
    if not same:
        return "unreviewed", f"edited since its review {review}"
    if datetime.now(UTC) - at > REVIEW_LASTS:
        return "stale", f"its review {review} is more than {REVIEW_LASTS.days} days old"
    return "reviewed", review


def _moment(written: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(written or "")
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
