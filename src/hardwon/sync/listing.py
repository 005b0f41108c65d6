"""Enough of the repository's files for `survey_sources`, with little waiting for git. The hook imports this."""

from __future__ import annotations

from os.path import join

from hardwon.store.layout import RECORDS
from hardwon.sync.survey import likely_sources
from hardwon.system import files
from hardwon.system.git.run import begin_untracked, git, split_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from hardwon.store.layout import Layout


def begin_sources_listing(layout: Layout, untracked: Callable[[], list[str]] | None = None) -> Iterator[str]:
    """The tracked files come first, so that they are statted while git looks for the others."""
    others = untracked or begin_untracked(layout.root, RECORDS)

    def listed() -> Iterator[str]:
        yield from _tracked(layout)
        yield from others()

    return listed()


def _tracked(layout: Layout) -> list[str]:
    """Git is asked again only when its index has changed."""
    path, stamp = join(layout.local, "tracked.json"), files.stamp(join(layout.git_dir, "index"))
    cached = files.read_state(path)
    if stamp and cached.get("stamp") == stamp:
        return list(cached["paths"])
    paths = list(likely_sources(split_paths(git(layout.root, "ls-files", "-z", "--cached"))))
    try:
        files.write_state(path, {"stamp": stamp, "paths": paths})
    except OSError:
        pass
    return paths
