"""What a repository shares. A device, the server that receives it and the index job all choose by this."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError

from hardwon.core.entry import entry_of
from hardwon.core.errors import HardwonError
from hardwon.core.review import standing
from hardwon.core.text import well_formed
from hardwon.library.pages import MAX_BYTES, page_test
from hardwon.store.config import read_config
from hardwon.store.layout import Layout
from hardwon.store.workspace import shelf_at
from hardwon.sync.instructions.selection import select
from hardwon.sync.survey import survey_sources
from hardwon.system import files
from hardwon.system.git.run import listed_files
from hardwon.team.push.paths import PUSHED, is_plain, kind_of, record_at
from hardwon.team.push.texts import cleaned
from hardwon.team.push.tree import tree_at


@dataclass(slots=True)
class Shared:
    texts: dict[str, str] = field(default_factory=dict)  # By path, redacted.
    skipped: dict[str, str] = field(default_factory=dict)  # With the reason. Their earlier lessons stay.
    truncated: str | None = None


def shared_at(root: str, commit: str, kinds: Collection[str] = PUSHED) -> Shared:
    with tree_at(root, commit) as (layout, skipped):
        shared = shared_in(layout, kinds)
    shared.skipped |= {well_formed(path): why for path, why in skipped.items() if kind_of(path) in kinds}
    return shared


def shared_in(layout: Layout, kinds: Collection[str] = PUSHED) -> Shared:
    """Of a work tree. Where reviews stay behind, so do the lessons that they reject or expire."""
    settings, listed = read_config(layout), listed_files(layout.root)
    selection = select(layout, survey_sources(layout, listed), set(listed), settings)
    shared = Shared({}, dict(selection.skipped), selection.truncated)
    is_page = page_test(settings["library.folders"])
    limits = dict.fromkeys(selection.read, int(settings["sync.max_file_kb"] * 1024))
    for path in listed:
        kind, file = kind_of(path), os.path.normpath(os.path.join(layout.root, path))
        if kind not in kinds or kind == "instructions" or (kind == "pages" and not is_page(path)):
            continue
        if not os.path.lexists(file) or ("reviews" not in kinds and _is_out(layout, path)):
            continue
        if os.path.realpath(file) == file:
            limits[path] = MAX_BYTES
        elif kind != "pages":
            shared.skipped[path] = "It is a link."
    for path, limit in sorted(limits.items()):
        try:
            if not is_plain(path):
                raise HardwonError("A server cannot keep a file of that name.", "Rename it.")
            text = cleaned(path, files.read_document(os.path.join(layout.root, path), limit))
        except (HardwonError, OSError) as error:
            shared.skipped[well_formed(path)] = getattr(error, "strerror", None) or str(error)
            continue
        if text or kind_of(path) != "ignores":
            shared.texts[path] = text
    return shared


def counts_of(texts: Mapping[str, str]) -> dict[str, int]:
    """A case counts once, however many events it has."""
    things = {(kind_of(path), record_at(path)[1] or path) for path in texts}
    counts = Counter(kind for kind, _ in things)
    return {kind: counts[kind] for kind in PUSHED if kind != "ignores"}


def _is_out(layout: Layout, path: str) -> bool:
    kind, id = record_at(path)
    if kind not in ("lessons", "skills"):
        return False
    shelf = shelf_at(layout, "repo", layout.shelf)
    try:
        reviewed = standing(shelf.reviews(id)[0])
        entry = entry_of(shelf.read(id), reviewed) if reviewed.status in ("rejected", "expired") else None
    except (HardwonError, CycleError):
        return False
    return entry is not None and entry.status != "proposed"
