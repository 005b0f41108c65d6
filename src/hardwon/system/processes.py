"""Runs a repository's own commands: in their own process group, and for a limited time."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hardwon.system.programs import APART, located

_TAIL_BYTES = 256 * 1024


@dataclass(frozen=True, slots=True)
class Finished:
    status: int | None  # None when it ran out of time.
    output: str


def run_limited(argv: Sequence[str], folder: str, seconds: float, env: Mapping[str, str]) -> Finished:
    """Whatever the command started ends with it. Raises OSError if it cannot start."""
    with tempfile.TemporaryFile() as log:  # A pipe would stay open as long as any grandchild lives.
        process = subprocess.Popen(
            located(argv, folder),
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=APART,
        )
        try:
            status: int | None = process.wait(seconds)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            end_group(process)
        log.seek(max(0, log.seek(0, os.SEEK_END) - _TAIL_BYTES))
        return Finished(status, log.read().decode(errors="replace"))


def end_group(process: subprocess.Popen[bytes]) -> None:
    """For a process that was started in a new session."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        try:
            os.killpg(process.pid, signal.SIGKILL)
        except (ProcessLookupError, PermissionError):
            pass
    process.wait()
