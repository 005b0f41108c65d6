"""Starts git. The hook imports this."""

from __future__ import annotations

import os
import sys

from hardwon.core.errors import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# Under a git hook, the others point at whichever repository ran it.
_INHERITED = (
    "GIT_CONFIG",
    "GIT_SSH",
    "GIT_SSL",
    "GIT_EXEC_PATH",
    "GIT_ASKPASS",
    "GIT_AUTHOR",
    "GIT_COMMITTER",
)


def environment(**extra: str) -> dict[str, str]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_INHERITED)}
    return inherited | {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"} | extra


def command(root: str, *args: str) -> list[str]:
    return ["git", "-C", root, "-c", "core.quotePath=false", *args]


def git(root: str, *args: str, input: bytes = b"", **env: str) -> bytes:
    """Git's output. A failure is a GitError with git's own words."""
    return _run(root, args, input, env) if input else begin(root, *args, **env)()


def begin(root: str, *args: str, **env: str) -> Callable[[], bytes]:
    """Starts git, so that the caller can work meanwhile. The result waits, and returns what `git` would."""
    collect = _spawn(command(root, *args), environment(**env))

    def output() -> bytes:
        nonlocal collect
        waiting, collect = collect, None  # Asked again, it runs git again.
        quick = waiting() if waiting else None
        return _run(root, args, b"", env) if quick is None else quick

    return output


def _run(root: str, args: tuple[str, ...], input: bytes, env: dict[str, str]) -> bytes:
    import subprocess

    try:
        done = subprocess.run(command(root, *args), input=input, capture_output=True, env=environment(**env))
    except FileNotFoundError:
        raise GitError("git was not found.", "Install it, or put it on PATH.") from None
    if done.returncode:
        words = " ".join(done.stderr.decode(errors="replace").split())[:400]
        raise GitError(f"`git {args[0]}` failed: {words}", "Check the repository with `git status`.")
    return done.stdout


def ask(root: str, *args: str) -> str | None:
    """A one-line answer, or None where git has none."""
    collect = _spawn(command(root, *args), environment())
    try:
        output = collect() if collect else git(root, *args)
    except GitError:
        return None
    return (output or b"").decode(errors="replace").strip() or None


def _spawn(argv: list[str], env: dict[str, str]) -> Callable[[], bytes | None] | None:
    """The result waits for the output, or None on any failure. Importing subprocess outlasts most of git's calls."""
    if sys.platform == "win32":
        return None
    reading, writing = os.pipe()
    actions = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, writing, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    try:
        process = os.posix_spawnp(argv[0], argv, env, file_actions=actions)
    except OSError:
        os.close(reading)
        return lambda: None
    finally:
        os.close(writing)

    def collect() -> bytes | None:
        with open(reading, "rb") as pipe:
            output = pipe.read()
        return None if os.waitpid(process, 0)[1] else output

    return collect


def split_paths(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def listed_files(root: str) -> list[str]:
    """Tracked files, and untracked ones that git does not ignore. Some may be missing from the disk."""
    return split_paths(git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))


def begin_untracked(root: str, passing_over: Sequence[str]) -> Callable[[], list[str]]:
    """Git does not enter the folders that it is to pass over."""
    excluded = (f"--exclude=/{folder}" for folder in passing_over)
    output = begin(root, "ls-files", "-z", "--others", "--exclude-standard", *excluded)
    return lambda: split_paths(output())
