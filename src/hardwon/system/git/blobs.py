"""The contents of git's objects. Every stop that changed a file imports this."""

from __future__ import annotations

import os
import subprocess

from hardwon.core.errors import GitError
from hardwon.system.git.run import command, environment


class Blobs:
    """Reads any number of objects through one git process."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Blobs:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.communicate()

    def read(self, name: str, limit: int) -> bytes | None:
        """`name` is a blob's id or `commit:path`. None if it is larger than the limit."""
        if self._process is None:
            argv = command(self._root, "cat-file", "--batch")
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, env=environment())
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(os.fsencode(name.replace("\n", " ")) + b"\n")
        self._process.stdin.flush()
        last = self._process.stdout.readline().split()[-1:]
        if not last or not last[0].isdigit():
            raise GitError(f"Git does not have the object {name}.", "Fetch it, or run `git fsck`.")
        size = int(last[0])
        if size <= limit:
            return self._process.stdout.read(size + 1)[:-1]
        for start in range(0, size + 1, 1 << 20):
            self._process.stdout.read(min(1 << 20, size + 1 - start))
        return None
