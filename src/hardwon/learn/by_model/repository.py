"""All that a confined client can see: the files that git tracks. Git follows no link and leaves no repository."""

from __future__ import annotations

import re

from hardwon.core.errors import HardwonError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.system.git.run import ask, git, split_paths

_MOST_LINE_CHARS = 300


def tracked_files(root: str, path: str) -> list[str]:
    return split_paths(git(root, "ls-files", "-z", "--", path or "."))


def lines_of(root: str, path: str) -> list[str]:
    """Each with its number."""
    if tracked_files(root, f":(literal){path}") != [path]:
        raise HardwonError(f"Git tracks no file {path}.", "Give a path from the repository's root.")
    text = ask(
        root, "grep", "--no-color", "--no-column", "-I", "-h", "-n", "-e", "", "--", f":(literal){path}"
    )
    # Redacted as a whole and without the numbers, since a private key spans lines.
    plain = redact(re.sub(r"(?m)^\d+:", "", text or ""))
    return [f"{number}: {line[:_MOST_LINE_CHARS]}" for number, line in enumerate(plain.split("\n"), 1)]


def matching_lines(root: str, regex: str, path: str, most_files: int) -> tuple[list[str], int]:
    """As `path:number: text`, from the first files that have a match; and the number of files left out."""
    options = ("grep", "--no-color", "--no-column", "-I", "-E", "-e", regex)
    paths = (ask(root, *options, "-l", "--", path or ".") or "").splitlines()
    found = []
    for each in paths[:most_files]:
        lines = ask(root, *options, "-h", "-n", "--", f":(literal){each}") or ""
        found += [f"{each}:{shorten(redact(line), _MOST_LINE_CHARS)}" for line in lines.split("\n")[:5]]
    return found, len(paths[most_files:])
