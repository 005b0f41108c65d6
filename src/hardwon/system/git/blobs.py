"""The contents of git's objects. Every stop that changed a file imports this."""

from __future__ import annotations

import os
import sys

from hardwon.core.errors import GitError
from hardwon.system.git.run import command, environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO


class _CatFile:
    """A running `git cat-file --batch`. Importing subprocess outlasts it, so that is only for Windows."""

    def __init__(self, root: str) -> None:
        argv = command(root, "cat-file", "--batch")
        git_reads, we_write = os.pipe()
        we_read, git_writes = os.pipe()
        self.questions: IO[bytes] = os.fdopen(we_write, "wb")
        self.answers: IO[bytes] = os.fdopen(we_read, "rb")
        try:
            self._wait = _start(argv, git_reads, git_writes)
        except OSError:
            self.questions.close()
            self.answers.close()
            raise
        finally:
            os.close(git_reads)
            os.close(git_writes)

    def close(self) -> None:
        self.answers.close()
        try:
            self.questions.close()
        except OSError:  # Git has ended already.
            pass
        self._wait()


def _start(argv: list[str], stdin: int, stdout: int) -> Callable[[], object]:
    """The result waits for the process to end."""
    if sys.platform == "win32":
        import subprocess

        quiet = subprocess.DEVNULL
        return subprocess.Popen(argv, stdin=stdin, stdout=stdout, stderr=quiet, env=environment()).wait
    actions = [
        (os.POSIX_SPAWN_DUP2, stdin, 0),
        (os.POSIX_SPAWN_DUP2, stdout, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    process = os.posix_spawnp(argv[0], argv, environment(), file_actions=actions)
    return lambda: os.waitpid(process, 0)


class Blobs:
    """Reads any number of objects through one git process."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._git: _CatFile | None = None

    def __enter__(self) -> Blobs:
        return self

    def __exit__(self, *_: object) -> None:
        if self._git:
            self._git.close()

    def read(self, name: str, limit: int) -> bytes | None:
        """`name` is a blob's id or `commit:path`. None if it is larger than the limit."""
        if self._git is None:
            self._git = _CatFile(self._root)
        self._git.questions.write(os.fsencode(name.replace("\n", " ")) + b"\n")
        self._git.questions.flush()
        last = self._git.answers.readline().split()[-1:]
        if not last or not last[0].isdigit():
            raise GitError(f"Git does not have the object {name}.", "Fetch it, or run `git fsck`.")
        size = int(last[0])
        if size <= limit:
            return self._git.answers.read(size + 1)[:-1]
        for start in range(0, size + 1, 1 << 20):
            self._git.answers.read(min(1 << 20, size + 1 - start))
        return None
