"""Which of a repository's files travel between it and a server, by path."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from hardwon.core.errors import HardwonError
from hardwon.core.lesson_fields import ID
from hardwon.core.text import shorten
from hardwon.library.pages import PAGE_ENDINGS
from hardwon.store.layout import FOLDER
from hardwon.sync.instructions.file_names import IGNORE_FILE, source_rank

CONFIG = f"{FOLDER}/config.toml"
PUSHED = ("instructions", "ignores", "lessons", "skills", "cases", "pages")
# These put something in force, so a server takes them only from the attached branch itself.
TRUSTED = ("reviews", "playbooks", "workflows", "recipe", "settings")
_GIT_READS = (".git", "git~1", ".gitattributes", ".gitignore", ".gitmodules")
_PATH_BYTES, _NAME_BYTES = 1000, 229  # A name leaves room for the suffix of an atomic write.
_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]*"
_RECORDS = {
    "lessons": rf"lessons/({ID.pattern})\.md",
    "skills": rf"skills/({ID.pattern})/SKILL\.md",
    "reviews": rf"reviews/({ID.pattern})/{_NAME}\.json",
    "cases": rf"cases/({ID.pattern})/{_NAME}\.json",
    "playbooks": rf"playbooks/({_NAME})\.yaml",
    "workflows": rf"workflows/({_NAME})\.md",
    "recipe": rf"recipe/({_NAME})\.json",
    "settings": r"(config)\.toml",
}


def kind_of(path: str) -> str | None:
    """None for a file that never travels."""
    if as_any_disk_reads(path.partition("/")[0]) == FOLDER:
        return record_at(path)[0]
    if source_rank(path):
        return "instructions"
    if path.rpartition("/")[2] == IGNORE_FILE:
        return "ignores"
    return "pages" if path.lower().endswith(PAGE_ENDINGS) else None


def record_at(path: str) -> tuple[str | None, str]:
    """The kind of a file in .hardwon, and the id or name of what it belongs to."""
    for kind, shape in _RECORDS.items():
        if found := re.fullmatch(rf"{re.escape(FOLDER)}/{shape}", path):
            return kind, found[1]
    return None, ""


def is_plain(path: str) -> bool:
    """It becomes a file on every node, so it must stay in its folder and mean nothing to git."""
    names = path.split("/")
    is_text = path.isprintable() and "\\" not in path  # A lone surrogate is not printable.
    has_drive = ":" in names[0]
    return is_text and not has_drive and len(path.encode()) <= _PATH_BYTES and all(map(_is_plain_name, names))


def _is_plain_name(name: str) -> bool:
    return as_any_disk_reads(name) not in ("", *_GIT_READS) and len(name.encode()) <= _NAME_BYTES


def as_any_disk_reads(name: str) -> str:
    """Some ignore case, a stream's name, and dots or spaces at the end. So `..` comes out empty."""
    return name.partition(":")[0].rstrip(". ").casefold()


def checked_path(path: str) -> str:
    if not is_plain(path):
        raise HardwonError(f"{shorten(path, 120)!a} cannot be a path in a repository.", "Rename the file.")
    return path


@contextmanager
def refusing_clash(path: str) -> Iterator[None]:
    """Around writing a file whose path came from outside."""
    try:
        yield
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise HardwonError(f"{path} is a file and a folder at once.", "Rename one of them.") from None
