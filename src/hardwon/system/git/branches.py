"""The default branch, and what this one did since it left it."""

from __future__ import annotations

from hardwon.system.git.changes import private_index
from hardwon.system.git.run import ask, git, split_paths

_USUAL = ("main", "master", "trunk", "develop")


def default_branch(root: str) -> str | None:
    """As a revision, such as `origin/main`."""
    names = [
        *(f"refs/remotes/origin/{name}" for name in ("HEAD", *_USUAL)),
        *(f"refs/heads/{n}" for n in _USUAL),
    ]
    listed = ask(root, "for-each-ref", "--format=%(refname) %(symref:short) %(refname:short)", *names) or ""
    found = {ref: shown for ref, shown, *_ in map(str.split, listed.splitlines())}
    return next((found[name] for name in names if name in found), None)


def paths_changed(root: str, git_dir: str, since: str) -> set[str]:
    """Added, changed, deleted or untracked in the work tree. A move counts with both its paths."""
    with private_index(git_dir) as index:
        changed = git(
            root, "diff", "--name-only", "-z", "--no-renames", since, "--", input=b"", GIT_INDEX_FILE=index
        )
    return set(split_paths(changed + git(root, "ls-files", "-z", "--others", "--exclude-standard")))


def unmerged_branches(root: str, into: str) -> set[str]:
    """By name, without the remote's."""
    options = (f"--no-merged={into}", "--format=%(refname)", "refs/heads", "refs/remotes")
    refs = (ask(root, "for-each-ref", *options) or "").split()
    return {ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1] for ref in refs}
