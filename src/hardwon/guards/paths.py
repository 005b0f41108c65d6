"""Which files a `path` guard or a protection is about. The hook imports this."""

from __future__ import annotations

import sys

from hardwon.core.paths import applies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.guards.active import ActiveGuard

_IGNORES_CASE = sys.platform in ("darwin", "win32")


def is_protected(globs: Sequence[str], path: str) -> bool:
    return applies([glob.lower() for glob in globs], path.lower()) if _IGNORES_CASE else applies(globs, path)


def is_watched(lesson_globs: Sequence[str], path: str) -> bool:
    """Whether the guard of a lesson with these paths looks at the file at all."""
    return not path.startswith(".hardwon/") and applies(lesson_globs, path)


def forbids(active: ActiveGuard, path: str) -> bool:
    """Going by the name alone. Raises GuardError if `unless` cannot run."""
    # A naming rule may be about capitals, even where the file system takes no notice of them.
    is_about_spelling = active.guard.new_files or "[" in active.guard.pattern
    matches = applies if is_about_spelling else is_protected
    if not is_watched(active.globs, path) or not matches(active.targets, path):
        return False
    if not active.guard.unless:
        return True
    from hardwon.guards import engines

    return not engines.regex_matches(active.guard.unless, path)


def only_moves(active: ActiveGuard, source: str | None, path: str) -> bool:
    """A file that broke a rule for new files before, and keeps its name, is no new mistake in another folder."""
    if source is None or source.rpartition("/")[2] != path.rpartition("/")[2]:
        return False
    return forbids(active, source)
