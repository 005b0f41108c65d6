"""Search that does not wait for the embedding model to download."""

from __future__ import annotations

import functools
import os
import threading
from contextlib import suppress

from hardwon.search.model_files import NoModelError, model_files
from hardwon.search.ranking import Found, search
from hardwon.store.workspace import Workspace

_MODEL_WAIT_SECONDS = 0.5


def search_now(workspace: Workspace, query: str, limit: int) -> Found:
    """The first search starts the download, and those until it ends go by words. Calls run one at a time."""
    if not _fetching().is_alive():
        found = search(workspace, query, limit=limit)
        # What to install is the person's choice, and an agent would take the advice for an order.
        return found._replace(notice="Searched by words alone.") if found.lacks_the_extra else found
    before = os.environ.get("HARDWON_EMBEDDINGS", "")
    os.environ["HARDWON_EMBEDDINGS"] = "off"
    try:
        found = search(workspace, query, limit=limit)
    finally:
        os.environ["HARDWON_EMBEDDINGS"] = before
    return found._replace(notice="Searched by words alone: the embedding model is not here yet.")


@functools.cache
def _fetching() -> threading.Thread:
    def fetch() -> None:
        with suppress(NoModelError):
            model_files()

    thread = threading.Thread(target=fetch, daemon=True)
    thread.start()
    thread.join(_MODEL_WAIT_SECONDS)
    return thread
