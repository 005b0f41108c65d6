"""A person's review of a page of the library."""

from __future__ import annotations

import os

from hardwon.core.actor import Actor
from hardwon.core.documents import decode_document
from hardwon.core.errors import HardwonError, NextAction, NotFoundError, RefusedError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten, well_formed
from hardwon.gate.person import pass_gate
from hardwon.library.page_header import Header, with_values
from hardwon.library.pages import MARKDOWN, MAX_BYTES, Page, page_paths, read_library
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.git.run import ask


def review_page(
    workspace: Workspace, actor: Actor, page: str, *, owner: str | None = None, seen: str | None = None
) -> Page:
    """`seen` is the revision that the person read."""
    root, known = workspace.layout.root, page_paths(workspace)
    path = page if workspace.relative(page) not in known and page in known else workspace.relative(page)
    if path not in known:
        raise NotFoundError(
            f"{page} is no page of the library.",
            NextAction("See `hardwon library --all`.", page="See Library."),
        )
    pass_gate(workspace.layout, actor, f"library review {path}", [])
    if not path.lower().endswith(MARKDOWN):
        raise RefusedError(
            f"{path} has no place for front matter.", "Only a Markdown page can hold a review."
        )
    values = {"owner": owner} if owner and owner.strip() else {}
    values |= {"reviewed_by": actor.name, "reviewed_at": files.now()}
    values["reviewed_commit"] = ask(root, "rev-parse", "--verify", "--quiet", "HEAD") or ""
    file = os.path.join(root, path)
    try:
        data = files.read_bytes(file, MAX_BYTES)
        if seen and not Header(decode_document(data)).revision().startswith(seen):
            raise RefusedError("It has changed since you read it.", "Read it again, then review it.")
        data = with_values(data, {key: shorten(redact(well_formed(it)), 200) for key, it in values.items()})
        data = with_values(data, {"reviewed_revision": Header(decode_document(data)).revision()})
        if len(data) > MAX_BYTES:
            raise RefusedError("With a review it would be too large to read.", "Split it.")
    except HardwonError as error:
        raise type(error)(f"{path}: {error.problem}", error.advice) from None
    files.write_atomically(file, data)
    return read_library(workspace, [path]).pages[0]
