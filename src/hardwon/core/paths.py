"""Where a lesson applies: globs over POSIX paths from the repository's root. The hook imports this."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def folders_above(path: str) -> list[str]:
    """The folders that hold a path, closest first. The root is the empty string."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts) - 1, -1, -1)]


def is_literal(glob: str) -> bool:
    return "*" not in glob and "?" not in glob and "[" not in glob


def fixed_prefix(glob: str) -> str:
    """The folders before the first wildcard: nothing outside them can match."""
    parts = glob.split("/")
    return "/".join(parts[: next((i for i, part in enumerate(parts) if not is_literal(part)), len(parts))])


def applies(globs: Sequence[str], path: str) -> bool:
    """Whether brace-free globs cover a path. No globs cover everything, and `!glob` takes away."""
    wanted = [glob for glob in globs if glob[0] != "!"]
    if wanted and not any(matches(glob, path) for glob in wanted):
        return False
    return not any(matches(glob[1:], path) for glob in globs if glob[0] == "!")


def matches(glob: str, path: str) -> bool:
    """Whether a glob names the path or a folder above it. Polynomial, whatever the glob."""
    names = path.split("/")
    reached = {0}
    for part in glob.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _name_matches(part, names[at])}
            if not reached:
                return False
    # `src/*` is the files in src, as in a shell; `src` and `packages/*/test` take all below them.
    return len(names) in reached or not glob.endswith("/*")


def _name_matches(part: str, name: str) -> bool:
    if part == name:  # Also a folder that really is called `[slug]`.
        return True
    if is_literal(part):
        return False
    if part[0] == "*" and is_literal(part[1:]):
        return name.endswith(part[1:])
    from fnmatch import fnmatchcase  # Its translation cannot backtrack exponentially.

    return fnmatchcase(name, part)
