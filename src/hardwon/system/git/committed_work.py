"""What commits did to files: the work that git holds, and so nobody has just written."""

from __future__ import annotations

from hardwon.system.git.run import git, split_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

# What a merge, or a pick or a rebase, is bringing in while it waits for a conflict to be resolved.
MERGING = ("MERGE_HEAD",)
PICKING = ("CHERRY_PICK_HEAD", "REBASE_HEAD")
ALL_BRANCHES = ("--branches", "--remotes", "--tags", "FETCH_HEAD")
_MOST_COMMITS = 500
_MOST_PATHSPECS = 100
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules")


class FileVersion:
    __slots__ = ("commit", "path", "parents", "blob")

    def __init__(self, commit: str, path: str, parents: list[str | None], blob: str | None) -> None:
        self.commit = commit
        self.path = path
        self.parents = parents  # The file's blob in each of the commit's parents.
        self.blob = blob  # None if the commit deleted it.


def versions_in(
    root: str, tips: Sequence[str], base: str | None, paths: Collection[str] = ()
) -> list[FileVersion]:
    """The files changed by the commits that the tips have and `base` has not. A tip may be missing."""
    options = ("--ignore-missing", "--full-history", "--no-show-signature", "--root", "-c", "--format=%H")
    revisions = [*tips, "--not", base] if base else tips
    pathspecs = paths if len(paths) <= _MOST_PATHSPECS else ()
    arguments = (*options, *_RAW, f"-{_MOST_COMMITS}", *revisions, "--", *pathspecs)
    versions = _parsed(git(root, "-c", "log.follow=false", "log", *arguments, GIT_LITERAL_PATHSPECS="1"))
    return [each for each in versions if not paths or each.path in paths]


def versions_between(root: str, old: str | None, new: str) -> list[FileVersion]:
    """As if one commit had made all the difference. None stands for an empty repository."""
    old = old or git(root, "hash-object", "-t", "tree", "--stdin").decode().strip()
    return _parsed(git(root, "diff-tree", "-r", *_RAW, old, new, "--"))


def before_the_first_of(root: str, tip: str, commits: Collection[str]) -> str | None:
    """The commit on which the oldest of these was made, on the tip's own line. The tip if it has none."""
    if not commits:
        return tip
    line = git(root, "rev-list", "--first-parent", f"-{_MOST_COMMITS}", tip, "--").decode().split()
    oldest = max((at for at, commit in enumerate(line) if commit in commits), default=-1)
    return line[oldest + 1] if oldest + 1 < len(line) else None


def commits_in(root: str, tips: Sequence[str], excluded: Sequence[str]) -> list[str]:
    arguments = ("--ignore-missing", f"-{_MOST_COMMITS}", *tips, "--not", *excluded, "--")
    return git(root, "rev-list", *arguments).decode().split()


def branches_with(root: str, commits: Sequence[str]) -> dict[str, str]:
    """By tip, the names of the local branches that hold any of the commits."""
    wanted = [f"--contains={commit}" for commit in commits[:_MOST_PATHSPECS]]
    listed = git(root, "for-each-ref", *wanted, "--format=%(objectname) %(refname:short)", "refs/heads")
    rows = (row.partition(" ") for row in listed.decode(errors="replace").splitlines())
    return {tip: name for tip, _, name in rows}


def _parsed(output: bytes) -> list[FileVersion]:
    """A change reads `:MODE MODE BLOB BLOB STATUS`, with one more colon, mode and blob for each further parent."""
    versions = []
    commit = ""
    fields = iter(split_paths(output))
    for field in fields:
        header = field.strip()
        if not header.startswith(":"):
            commit = header or commit
            continue
        sides = header.count(":") + 1
        blobs = [blob if blob.strip("0") else None for blob in header.split()[sides : 2 * sides]]
        versions.append(FileVersion(commit, next(fields), blobs[:-1], blobs[-1]))
    return versions
