"""Starts git. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core.errors import GitError

# Under a git hook, the others point at whichever repository ran it.
_KEPT = ("GIT_CONFIG", "GIT_SSH", "GIT_SSL", "GIT_EXEC_PATH", "GIT_ASKPASS", "GIT_AUTHOR", "GIT_COMMITTER")


def environment(**extra: str) -> dict[str, str]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_KEPT)}
    return inherited | {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"} | extra


def command(root: str, *args: str) -> list[str]:
    return ["git", "-C", root, "-c", "core.quotePath=false", *args]


def git(root: str, *args: str, input: bytes = b"", **env: str) -> bytes:
    """Git's output. A failure is a GitError with git's own words."""
    argv = command(root, *args)
    if not input and hasattr(os, "posix_spawnp") and (output := _spawn(argv, environment(**env))) is not None:
        return output
    import subprocess

    try:
        done = subprocess.run(argv, input=input, capture_output=True, env=environment(**env))
    except FileNotFoundError:
        raise GitError("git was not found.", "Install it, or put it on PATH.") from None
    if done.returncode:
        words = " ".join(done.stderr.decode(errors="replace").split())[:400]
        raise GitError(f"`git {args[0]}` failed: {words}", "Check the repository with `git status`.")
    return done.stdout


def ask(root: str, *args: str) -> str | None:
    """A one-line answer, or None where git has none."""
    argv = command(root, *args)
    try:
        output = _spawn(argv, environment()) if hasattr(os, "posix_spawnp") else git(root, *args)
    except GitError:
        return None
    return (output or b"").decode(errors="replace").strip() or None


def _spawn(argv: list[str], env: dict[str, str]) -> bytes | None:
    """The output, or None on any failure. Importing subprocess takes longer than most calls to git."""
    reading, writing = os.pipe()
    actions = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, writing, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    with open(reading, "rb") as pipe:
        try:
            process = os.posix_spawnp(argv[0], argv, env, file_actions=actions)
        except OSError:
            return None
        finally:
            os.close(writing)
        output = pipe.read()
    return None if os.waitpid(process, 0)[1] else output


def split_paths(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def listed_files(root: str) -> list[str]:
    """Tracked files, and untracked ones that git does not ignore. Some may be missing from the disk."""
    return split_paths(git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
