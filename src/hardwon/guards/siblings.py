"""Where a guard fires in a whole tree: the siblings of a mistake."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Container, Iterator, Sequence

from hardwon.core.errors import GitError, HardwonError
from hardwon.core.text import source_text
from hardwon.guards.active import ActiveGuard, Hit
from hardwon.guards.judge import MAX_FILE_BYTES, TOO_LARGE, judge
from hardwon.guards.languages import endings_of
from hardwon.system import files
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.changes import commit_of
from hardwon.system.git.run import command, environment, split_paths

_UTF16_MARKS = (os.fsdecode(b"\xff\xfe"), os.fsdecode(b"\xfe\xff"))


def hits_in_tree(root: str, active: ActiveGuard, revision: str | None = None) -> list[Hit]:
    """The hits that nobody waived, at a commit or, with None, in the work tree."""
    with TreeSearch(root, revision and commit_of(root, revision)) as search:
        return list(search.hits(active))


def _needle(code: str) -> re.Pattern[str]:
    """It ends a word, in any case, and a line may break before a dot."""
    spaced = re.escape(code.casefold()).replace(r"\.", r"\s{0,200}\??\.\s{0,200}")
    return re.compile(spaced + r"(?!\w)" * code[-1:].isalnum())


class TreeSearch:
    """Runs any number of guards on one tree, and reads each file once."""

    def __init__(self, root: str, commit: str | None) -> None:
        self.unread: dict[str, str] = {}  # By path, why a guard could not look.
        self._root = root
        self._commit = commit
        self._blobs = Blobs(root)
        self._texts: dict[str, str] = {}
        self._listings: dict[tuple[str | None, tuple[str, ...]], list[str]] = {}

    def __enter__(self) -> TreeSearch:
        return self

    def __exit__(self, *_: object) -> None:
        self._blobs.__exit__()

    def hits(
        self, active: ActiveGuard, needles: Sequence[str] = (), among: Container[str] | None = None
    ) -> Iterator[Hit]:
        """Lazily, so a caller can stop at a limit. Only files with all the `needles` are parsed."""
        for path, text in self.texts(active, needles):
            if among is not None and path not in among:
                continue
            verdict = judge([active], path, "", text)
            self.unread.update((path, cause) for _, cause in verdict.failed + verdict.skipped)
            yield from verdict.standing

    def texts(self, active: ActiveGuard, needles: Sequence[str] = ()) -> Iterator[tuple[str, str]]:
        """The path and text of each file that the guard could fire in."""
        words = [word for needle in needles[:1] for word in re.findall(r"\w+", needle)]
        literals = (max(words, key=len),) if words else tuple(active.literals)
        wanted = [_needle(needle) for needle in needles]
        key = (active.guard.language, literals)
        if key not in self._listings:
            self._listings[key] = self._grep(*key)
        for path in filter(active.covers, self._listings[key]):
            if path not in self._texts:
                self._texts[path] = self._read(path)
            folded = self._texts[path].casefold()
            if all(needle.search(folded) for needle in wanted):
                yield path, self._texts[path]

    def _grep(self, language: str | None, literals: tuple[str, ...]) -> list[str]:
        if not literals or not all(map(str.isascii, literals)):  # Git folds the case of ASCII alone.
            literals = ("",)
        endings = endings_of(language)
        pathspecs = [f":(icase)*.{ending}" for ending in endings] if language else []
        # Git cannot see a literal in UTF-16. With no language, the marks would list every image.
        marks = _UTF16_MARKS if language else ()
        patterns = [word for each in literals + marks for word in ("-e", each)]
        options = ("-lziF", "--no-color", "--no-recurse-submodules", self._commit or "--untracked")
        argv = command(self._root, "grep", *patterns, *options, "--", *pathspecs)
        done = subprocess.run(argv, capture_output=True, stdin=subprocess.DEVNULL, env=environment())
        if done.returncode not in (0, 1):  # 1: nothing was found.
            words = " ".join(done.stderr.decode(errors="replace").split())[:400]
            raise GitError(f"`git grep` failed: {words}", "Check the repository with `git status`.")
        return [path.removeprefix(f"{self._commit}:") for path in dict.fromkeys(split_paths(done.stdout))]

    def _read(self, path: str) -> str:
        try:
            if self._commit:
                data = self._blobs.read(f"{self._commit}:{path}", MAX_FILE_BYTES)
            else:
                data = files.read_bytes(os.path.join(self._root, path), MAX_FILE_BYTES)
        except (HardwonError, OSError) as error:
            self.unread[path] = error.problem if isinstance(error, HardwonError) else str(error.strerror)
            return ""
        if data is None:
            self.unread[path] = TOO_LARGE
        return source_text(data or b"") or ""
