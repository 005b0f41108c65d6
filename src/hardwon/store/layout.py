"""Where a repository's stores are. The hook imports this, so it finds them without running git.

docs/formats.md has the stores that users meet. These working files are also under `.git/hardwon/`:
- `requests/`, `runs/`: what agents have asked a person for, and playbooks' runs.
- `declined-rules.json`, `rules-seen-by-a-model.json`: the rules for which a model found no guard, and all that
  one was shown.
- `handed-out.json`, `brief-being-read.json`, `review-comments.json`: what went into a brief, the brief that an
  agent is paging through, and what `gh` has fetched.
- `uncommitted*.json`: copies of decisions that no commit holds yet.
- `turns/`, `duties/`: notes on the newest 100 attempts of a worktree.
- `rule-keys.json`: the rules that `status` counts. Like the index, it is derived, and each worktree has its own.

The user folder also has playbooks' `worktrees/`, and `visits/`: the repositories in which each recent attempt ran
commands.
"""

from __future__ import annotations

import os
import sys
from os.path import join

from hardwon.core.errors import NotARepositoryError
from hardwon.core.text import digest
from hardwon.system.work_trees import work_trees_above

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hardwon.core.lesson import Scope
    from hardwon.store.hosted import HostedAssessment, HostedLedger, HostedVectors

FOLDER = ".hardwon"
RECORDS = (f"{FOLDER}/reviews/", f"{FOLDER}/lessons/")  # These may hold thousands of files.
MAX_PATH_CHARS = 4096  # Linux opens none longer, and the cost of resolving one grows with the square.


class Parts:
    """What a workspace has to work with. Code asks for the part that it needs, and never where it runs.

    The defaults are a clone's. `WorkingCopy.layout_with` gives those of a server's working copy.
    It is no dataclass, and has no module of its own, because the hook would have to import either.
    """

    def __init__(
        self,
        source_tree: str | None,
        *,
        ledger: HostedLedger | None = None,
        vectors: HostedVectors | None = None,
        assessment: HostedAssessment | None = None,
        fixed_shelves: Mapping[Scope, str] | None = None,
        has_transcripts: bool = True,
        has_chat_model: bool = True,
        has_journal: bool = True,
        sweeps_on_review: bool = True,
        shows_folders: bool = True,
    ) -> None:
        # The root of the code and its history. With None, whatever depends on them is unknown.
        self.source_tree = source_tree
        # Stores that live elsewhere. With None, each is a file in the git folder.
        self.ledger = ledger
        self.vectors = vectors
        self.assessment = assessment
        # Each scope's folder. With None, the settings and the user's home say where they are.
        self.fixed_shelves = fixed_shelves
        self.has_transcripts = has_transcripts  # The agents' transcripts are on this machine.
        self.has_chat_model = has_chat_model  # Texts may go to the model that the environment names.
        self.has_journal = has_journal  # The files are the truth, so a change must survive a crash.
        self.sweeps_on_review = sweeps_on_review  # Opening the inbox writes the proposals that are due.
        self.shows_folders = shows_folders  # Whoever reads a message can open the folders that it names.


class Layout:
    __slots__ = (
        "root",
        "git_dir",
        "common_dir",
        "shelf",
        "config",
        "local",
        "index",
        "shared",
        "package",
        "due",
        "parts",
    )

    def __init__(self, root: str, git_dir: str, common_dir: str, parts: Parts | None = None) -> None:
        self.root = root
        self.git_dir = git_dir
        self.common_dir = common_dir
        self.shelf = join(root, FOLDER)
        self.config = join(self.shelf, "config.toml")
        self.local = join(git_dir, "hardwon")  # This worktree's.
        self.index = join(self.local, "index.db")
        self.shared = join(common_dir, "hardwon")  # All worktrees'.
        self.package = join(self.shared, "team", "installed")  # Names the team's package that is in force.
        self.due = join(self.shared, "team", "due.json")  # While bound: when the server was last tried.
        self.parts = parts or Parts(source_tree=root)

    @property
    def worktree(self) -> str:
        """Git's name for this worktree, which survives a move. The main one's is empty."""
        return "" if self.git_dir == self.common_dir else os.path.basename(self.git_dir)

    @property
    def sync_lock(self) -> str:
        return join(self.local, "sync.lock")

    @property
    def journal(self) -> str:
        """There only while a change to several files is being made, or was cut short."""
        return join(self.local, "journal.json")

    @property
    def running_command(self) -> str:
        """There only while an agent's command runs that could remove a person's uncommitted decisions."""
        return join(self.local, "command-running.json")

    @property
    def is_writable(self) -> bool:
        return os.access(self.local if os.path.isdir(self.local) else self.git_dir, os.W_OK)

    @property
    def spare(self) -> str:
        """Stands in for `shared`, for spools and texts, where that is read-only."""
        return join(user_folder(), "receipts", digest(self.common_dir, 16))

    def relative(self, path: str, start: str) -> str | None:
        """A POSIX path from the root, or None if it lies outside. The file need not exist."""
        absolute = os.path.abspath(join(start, path))
        if len(absolute) > MAX_PATH_CHARS:
            return None
        for candidate in (os.path.realpath(absolute), absolute):
            if candidate == self.root:
                return ""
            if os.path.normcase(candidate).startswith(os.path.normcase(join(self.root, ""))):
                return candidate[len(join(self.root, "")) :].replace(os.sep, "/")
        return None


def could_be_path(path: str) -> bool:
    return len(path) <= MAX_PATH_CHARS and "\0" not in path


def layouts_above(start: str) -> list[Layout]:
    """The repositories that hold a path, innermost first."""
    return [Layout(it.root, it.git_dir, it.common_dir) for it in work_trees_above(start)]


def find_layout(start: str) -> Layout:
    if not os.path.isdir(start):
        raise NotARepositoryError(f"{start} is not a folder.", "Give -C a folder of a git repository.")
    if found := layouts_above(start):
        return found[0]
    raise NotARepositoryError(
        f"{os.path.abspath(start)} is not in a git repository.",
        "Go to one, name one with -C DIR, or run `git init`.",
    )


def user_folder() -> str:
    """Where each system keeps a user's data. platformdirs agrees, but costs the hook too much to import."""
    if chosen := os.environ.get("HARDWON_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Application Support")
    else:
        base = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return join(base, "hardwon")
