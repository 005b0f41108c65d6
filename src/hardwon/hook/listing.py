"""The repository's files, for a start's or a prompt's check of the index, with no idle wait for git."""

from __future__ import annotations

from hardwon.core.errors import GitError
from hardwon.git.run import begin, begin_listing, listed_files, split_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hardwon.agents.event import Event
    from hardwon.git.status import Status
    from hardwon.store.index import Index


def listing(root: str, event: Event, status: Callable[[], Status] | None, index: Index) -> list[str]:
    listed = _from_status(root, status) if status else begin_listing(root)
    if event.name == "prompt" and event.typed and event.takes_context:
        from hardwon.recall.prompt import rank_prompt

        rank_prompt(index, event.prompt)  # The index is nearly always fresh, and it remembers the ranking.
    return listed()


def _from_status(root: str, status: Callable[[], Status]) -> Callable[[], list[str]]:
    """The baseline's `git status` walks the tree anyway, and knows the untracked files."""
    tracked = begin(root, "ls-files", "-z", "--cached")

    def listed() -> list[str]:
        paths = split_paths(tracked())
        try:
            return paths + [path for path, blob in status()[1].items() if blob is None]
        except GitError:
            return listed_files(root)

    return listed
