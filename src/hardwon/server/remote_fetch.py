"""Fetches one branch's last commit from an allowed remote. Nothing is checked out, and nothing of it runs."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from hardwon.core.errors import GitError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.server.allowed_remotes import allowed_remote
from hardwon.system.git.run import ask, command, environment, git
from hardwon.system.processes import run_limited

MOST_SECONDS, MOST_MEGABYTES = 300, 1024
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "http.followRedirects=false",
    "fetch.unpackLimit=1",  # All arrives as one file, which the size limit then holds for.
)


class Branch:
    def __init__(self, repository: str, name: str, allowed: Iterable[str], folder: str) -> None:
        self._scheme = allowed_remote(repository, allowed).scheme
        self._repository, self._name, self._ref, self.folder = repository, name, f"refs/heads/{name}", folder
        git(folder, "init", "--quiet", "--bare", "--template=")
        if ask(folder, "check-ref-format", "--normalize", self._ref) != self._ref:
            raise GitError(f"`{name}` cannot be a branch's name.", "Attach the branch again.")

    def head(self) -> str:
        listed = self._run("ls-remote", "--", self._repository, self._ref)
        if found := re.search(rf"^([0-9a-f]+)\t{re.escape(self._ref)}$", listed, re.MULTILINE):
            return found[1]
        raise GitError(f"{self._repository} has no branch `{self._name}`.", "Attach one that it has.")

    def fetch(self) -> str:
        """The commit, which `folder` now holds."""
        options = ("--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
        self._run("fetch", *options, "--", self._repository, self._ref)
        return git(self.folder, "rev-parse", "--verify", "FETCH_HEAD^{commit}").decode().strip()

    def _run(self, *args: str) -> str:
        settings = (word for each in _SETTINGS for word in ("-c", each))
        limited = ["sh", "-c", f'ulimit -f {MOST_MEGABYTES * 2048} && exec "$@"', "sh"]  # In half kilobytes.
        env = environment(GIT_ALLOW_PROTOCOL=self._scheme)
        done = run_limited(
            [*limited, *command(self.folder, *settings, *args)], self.folder, MOST_SECONDS, env
        )
        if done.status == 0:
            return done.output
        cause = f"It took more than {MOST_SECONDS} seconds." if done.status is None else done.output
        if any(size >= MOST_MEGABYTES * 1024**2 for size in _sizes(self.folder)):
            cause = f"Its last commit is larger than {MOST_MEGABYTES:,} MB."
        raise GitError(
            f"{self._repository} could not be read: {shorten(redact(cause), 300).rstrip('.')}.",
            "Check the address and the server's access to it, or use `hardwon team push`.",
        )


@contextmanager
def remote_branch(repository: str, name: str, allowed: Iterable[str], scratch: str) -> Iterator[Branch]:
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        yield Branch(repository, name, allowed, folder)


def _sizes(top: str) -> Iterator[int]:
    return (
        os.path.getsize(os.path.join(folder, name)) for folder, _, names in os.walk(top) for name in names
    )
