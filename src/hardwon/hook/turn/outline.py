"""A short list that stands for many paths: it covers them all, and perhaps more. The hook imports this."""

from __future__ import annotations

from hardwon.core.paths import folders_above

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

_MOST_ENTRIES = 60


def outline(paths: Collection[str], room: int = _MOST_ENTRIES, folder: str = "") -> list[str]:
    """Where there are too many paths, a folder stands for all that is in it."""
    if len(paths) <= room:
        return list(paths)
    prefix = f"{folder}/" if folder else ""
    by_name: dict[str, list[str]] = {}
    for path in paths:
        by_name.setdefault(path[len(prefix) :].partition("/")[0], []).append(path)
    if len(by_name) > room:
        return [folder]
    entries: list[str] = []
    smallest_first = sorted(by_name, key=lambda name: len(by_name[name]))
    for done, name in enumerate(smallest_first):
        share = (room - len(entries)) // (len(by_name) - done)
        entries += outline(by_name[name], share, prefix + name)
    return entries


def is_outlined(entries: Collection[str], path: str) -> bool:
    return bool(entries) and any(place in entries for place in (path, *folders_above(path)))
