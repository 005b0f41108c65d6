"""What a file carries that a client says it has loaded. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core.errors import HardwonError
from hardwon.core.text import digest
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.event_types import LessonReceipt
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout

_MAX_BYTES = 4 * 1024 * 1024


def carried_by(layout: Layout, index: Index, path: str) -> list[LessonReceipt]:
    """The `lesson`, `version` and `channel` of each, as an `exposed` event lists them.

    The path is from the root; that of a plugin's file may be absolute.
    """
    found = [(id, version, "native") for id, version in index.sections_of(path)]
    if carrier := (index.meta("carried") or {}).get(path):
        found += [(id, version, carrier["channel"]) for id, version in carrier["lessons"].items()]
    else:
        lessons = in_plugins(layout, os.path.realpath(os.path.join(layout.root, path)))
        found += [(id, version, "plugin") for id, version in lessons]
    return [{"lesson": id, "version": version, "channel": channel} for id, version, channel in found]


def plugin_memo(layout: Layout) -> str:
    """A plugin can lie anywhere, so `export` notes what it wrote: by folder, then by file."""
    return os.path.join(layout.shared, "plugins.json")


def in_plugins(layout: Layout, only: str | None = None) -> list[tuple[str, str]]:
    """Id and version of what the plugins' files hold, as far as those are still as written."""
    found: list[tuple[str, str]] = []
    for plugin in files.read_state(plugin_memo(layout)).values():
        for file, written in plugin.items():
            try:
                if only in (None, file) and digest(files.read_text(file, _MAX_BYTES)) == written["digest"]:
                    found += written["lessons"].items()
            except (HardwonError, OSError):
                continue
    return found
